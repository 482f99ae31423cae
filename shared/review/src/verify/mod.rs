//! The verification loop: draft, gates, grader, and revision of what failed.

mod answers;
mod batch;
mod citations;
mod draft;
mod drafting;
mod excerpt;
mod gates;
mod grading;
mod intake;
mod message;
mod meter;
mod outcome;
mod plan;
mod recheck;
mod schema;

use std::collections::HashSet;

use citations::Citations;
use draft::{Draft, Stage};
use excerpt::Excerpts;
pub(crate) use grading::is_built_in_criterion;
use message::Context;
use meter::Meter;

use crate::history::History;
use crate::{Finding, ModelError, Models, Request, Review, rules};

/// What every call of one review is built from.
struct Brief<'a> {
    request: &'a Request<'a>,
    excerpts: Excerpts<'a>,
    /// The rules' findings, for the model to confirm or reject.
    candidates: Vec<Finding>,
    context: Context,
    citations: Citations<'a>,
}

/// Also returns the ids of the earlier findings that the grader agrees are answered.
pub(crate) async fn run(
    request: &Request<'_>,
    models: &Models,
    history: Option<&History<'_>>,
) -> Result<(Review, HashSet<String>), ModelError> {
    let brief = Brief {
        request,
        excerpts: Excerpts::new(request.document),
        candidates: rules::check(request.document, request.standards).findings,
        context: Context::new(request),
        citations: Citations::new(request.document),
    };
    let mut draft = Draft::new(&brief);
    match history.filter(|history| history.previous.can_be_built_on()) {
        Some(history) if history.carries_over => recheck::carry_over(&brief, &mut draft, history),
        Some(history) => recheck::keep_dismissed(&mut draft, history),
        None => {}
    }
    let meter = Meter::new(request.standards.budget);
    let mut tasks = plan::first_round(&brief, &draft);
    draft.owed_passes = tasks.iter().filter(|task| task.whole.is_some()).count();
    let mut revisions = 0;
    for round in 0..=request.standards.budget.revisions {
        let calls = tasks.iter().map(|task| drafting::call(&brief, &draft, task));
        let calls = if round == 0 { meter.admit(calls)? } else { calls.collect() };
        revisions += u32::from(round > 0 && !calls.is_empty());
        let answers = meter.ask_all(models.reviewer.as_ref(), &calls).await;
        let retries = draft.take_in(&brief, std::mem::take(&mut tasks), answers);
        if draft.missing.is_some() {
            break;
        }
        let batches = batch::all(&brief, &draft);
        let calls: Vec<_> = batches.iter().map(|batch| batch.call(&brief, &draft)).collect();
        let verdicts = meter.ask_all(models.grader.as_ref(), &calls).await;
        let grades_again = grading::apply(&brief, &mut draft, &batches, verdicts);
        tasks = retries;
        if !draft.revisions_failed {
            tasks.extend(plan::revisions(&brief, &draft, &tasks));
        }
        if tasks.is_empty() && !grades_again {
            break;
        }
    }
    if let (false, Some(error)) = (draft.has_answer, &draft.drafting_error) {
        return Err(error.clone());
    }
    tasks.iter().for_each(|task| draft.abandon(task));
    let claimed = draft.claims.keys().map(|&index| &draft.findings[index]);
    let settled = claimed.filter(|part| part.stage == Stage::Withdrawn);
    let settled = settled.map(|part| part.value.id.clone()).collect();
    let (calls, usage) = meter.spent();
    let review = Review {
        model: models.reviewer.name().to_owned(),
        grader: Some(models.grader.name().to_owned()),
        revisions,
        calls,
        usage,
        ..outcome::review(&brief, draft)
    };
    Ok((review, settled))
}

/// Whether asking again may help. Providers have already retried their passing faults.
fn is_worth_repeating(error: &ModelError) -> bool {
    matches!(error, ModelError::CutOff(_) | ModelError::Malformed(_))
}
