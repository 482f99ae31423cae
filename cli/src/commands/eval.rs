//! `reqreview eval`: score the rules or a model on labelled files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use reqreview_models::{Providers, RULES};
use reqreview_render::printable;
use reqreview_review::eval::{Case, Confusion, Scores, Set};
use reqreview_review::{Request, Review, Standards, Status, Usage, review};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::local;

const TIME_FOR_A_CASE: Duration = Duration::from_secs(15 * 60);
const CASES_AT_ONCE: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Labelled files, one JSON object a line (docs/accuracy.md has the format)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// openai:ID, anthropic:ID, bedrock:ID or rules. A model reviews every item, at its price
    #[arg(long, default_value = RULES, value_parser = reqreview_models::reviewer_name)]
    model: String,
    /// The model that grades the drafts [default: the same]
    #[arg(long, value_name = "MODEL", value_parser = reqreview_models::grader_name)]
    grader: Option<String>,
    /// The team's standards [default: ./reqreview.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also list each item that was missed or wrongly flagged
    #[arg(long)]
    mistakes: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// One object a line, a line for each file
    Json,
}

/// One file's result.
struct Report<'a> {
    file: &'a Path,
    model: &'a str,
    set: &'a Set,
    scores: Scores,
    unverified: usize,
    not_reviewable: usize,
    usage: Usage,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let standards = local::standards(args.config.as_deref())?;
    // Every file is read before a model is paid for the first.
    let sets: Vec<Set> = args.files.iter().map(|file| read(file)).collect::<Result<_>>()?;
    let providers =
        Providers::named(&args.model, args.grader.as_deref(), &local::settings()).await?;
    for (file, set) in args.files.iter().zip(&sets) {
        let reviews = review_all(set, &standards, providers.as_ref()).await?;
        let [unverified, not_reviewable] = [Status::Unverified, Status::NotReviewable]
            .map(|status| reviews.iter().filter(|review| review.status == status).count());
        let mut usage = Usage::default();
        reviews.iter().for_each(|review| usage += review.usage);
        let findings: Vec<_> = reviews.into_iter().map(|review| review.findings).collect();
        let mut scores = set.score(&findings);
        scores.mistakes.retain(|_| args.mistakes);
        let report =
            Report { file, model: &args.model, set, scores, unverified, not_reviewable, usage };
        let output = match args.format {
            Format::Text => {
                report.lines().iter().map(|line| format!("{}\n", printable(line))).collect()
            }
            Format::Json => format!("{}\n", report.json()),
        };
        if !local::print(output.as_bytes())? {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn read(file: &Path) -> Result<Set> {
    Set::parse(&local::read_text(file)?).with_context(|| format!("cannot use {}", file.display()))
}

/// A failed call ends the run: counting its item as clean would bend the score.
async fn review_all(
    set: &Set,
    standards: &Standards,
    providers: Option<&Providers>,
) -> Result<Vec<Review>> {
    let progress =
        providers.map_or_else(ProgressBar::hidden, |_| ProgressBar::new(set.cases.len() as u64));
    let review_one = async |case: &Case| {
        let models = providers.map(|providers| providers.until(Instant::now() + TIME_FOR_A_CASE));
        let request = Request::new(&case.name, &case.document, standards);
        let outcome = review(Request { models: models.as_ref(), ..request }).await;
        progress.inc(1);
        outcome.with_context(|| format!("cannot review {:?}", case.name))
    };
    stream::iter(&set.cases).map(review_one).buffered(CASES_AT_ONCE).try_collect().await
}

impl Report<'_> {
    fn lines(&self) -> Vec<String> {
        let Self { file, model, set, scores, unverified, not_reviewable, usage } = self;
        let mut lines = vec![
            format!("{}: {} items, reviewed by {model}", file.display(), set.item_count()),
            format!("Flagged when {}.", set.task.criterion()),
            String::new(),
            format!("{:32} defective  flagged  precision  recall    MCC", ""),
            row("overall", &scores.overall),
        ];
        for (prefix, counts) in [("label", &scores.by_label), ("finding", &scores.by_kind)] {
            lines.extend(
                counts.iter().map(|(name, counts)| row(&format!("{prefix} {name}"), counts)),
            );
        }
        let reviews = set.cases.len();
        if *not_reviewable > 0 {
            lines.push(format!(
                "{not_reviewable} of {reviews} documents were called not reviewable, and count as not flagged."
            ));
        }
        if *usage != Usage::default() {
            let Usage { input_tokens, output_tokens } = usage;
            lines.push(format!(
                "{unverified} of {reviews} reviews unverified; {input_tokens} tokens in, {output_tokens} out."
            ));
        }
        lines.extend(scores.mistakes.iter().map(|mistake| match &mistake.flagged_as[..] {
            [] => format!("missed {}: {}", mistake.id, mistake.text),
            kinds => {
                format!("wrongly flagged {} ({}): {}", mistake.id, kinds.join(", "), mistake.text)
            }
        }));
        lines.push(String::new());
        lines
    }

    fn json(&self) -> Value {
        let each = |counts: &BTreeMap<String, Confusion>| -> Value {
            counts.iter().map(|(name, counts)| (name.clone(), measures(counts))).collect()
        };
        let mistakes = self.scores.mistakes.iter();
        json!({
            "version": 1,
            "file": self.file.to_string_lossy(),
            "model": self.model,
            "task": self.set.task.name(),
            "items": self.set.item_count(),
            "overall": measures(&self.scores.overall),
            "labels": each(&self.scores.by_label),
            "findings": each(&self.scores.by_kind),
            "unverified": self.unverified,
            "not_reviewable": self.not_reviewable,
            "usage": self.usage,
            "mistakes": Value::from_iter(mistakes.map(|it| json!({"id": it.id, "flagged_as": it.flagged_as}))),
        })
    }
}

fn row(name: &str, counts: &Confusion) -> String {
    let share = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{share:.2}"));
    let (precision, recall) = (share(counts.precision()), share(counts.recall()));
    let (defective, flagged, mcc) = (counts.defective(), counts.flagged(), counts.mcc());
    format!("{name:32} {defective:9}  {flagged:7}  {precision:>9}  {recall:>6}  {mcc:5.2}")
}

fn measures(counts: &Confusion) -> Value {
    json!({
        "precision": counts.precision(),
        "recall": counts.recall(),
        "mcc": counts.mcc(),
        "true_positives": counts.true_positives,
        "false_positives": counts.false_positives,
        "false_negatives": counts.false_negatives,
        "true_negatives": counts.true_negatives,
    })
}
