//! Takes the reviewer's answers into the draft, through the gates.

use std::collections::{HashMap, HashSet};

use reqreview_document::ClauseId;

use super::answers::{DraftAnswer, DraftFinding, filled};
use super::draft::{COMPLETENESS, Claim, Draft, Part, Stage, Standing};
use super::grading::{ANSWERED, REPEAT};
use super::plan::Task;
use super::{Brief, gates, is_worth_repeating};
use crate::{Finding, ModelError, UnmetCriterion, kind, rules};

/// With this many "shall" or "must" clauses, a text is a requirement document whatever a model says.
const BINDING_CLAUSES: usize = 3;

impl Draft {
    /// Returns the tasks whose answers were unusable and are worth asking again.
    pub fn take_in(
        &mut self,
        brief: &Brief,
        tasks: Vec<Task>,
        answers: Vec<Result<DraftAnswer, ModelError>>,
    ) -> Vec<Task> {
        let standing = self.findings.iter().filter(|part| part.stands());
        let mut said: HashSet<String> = standing.map(|part| part.value.key()).collect();
        let mut retries = Vec::new();
        for (task, answer) in tasks.into_iter().zip(answers) {
            match answer {
                Ok(answer) => self.take_answer(brief, &task, answer, &mut said),
                Err(error) => {
                    if !is_worth_repeating(&error) {
                        self.abandon(&task);
                    } else if !task.is_revision {
                        // A failed revision is planned again from what is still rejected.
                        retries.extend(task.halved());
                    }
                    self.drafting_error = Some(error);
                }
            }
        }
        retries
    }

    pub fn abandon(&mut self, task: &Task) {
        if task.is_revision {
            self.revisions_failed = true;
        } else {
            self.abandoned.extend(&task.clauses);
        }
    }

    fn take_answer(
        &mut self,
        brief: &Brief,
        task: &Task,
        answer: DraftAnswer,
        said: &mut HashSet<String>,
    ) {
        self.has_answer = true;
        if let Some(pass) = &task.whole {
            self.owed_passes -= usize::from(!task.is_revision);
            let coverage = &mut self.coverage[pass.window];
            if !task.is_revision || coverage.stage == Stage::Rejected {
                coverage.write(());
            }
        }
        if task.summarises {
            let prose = |text| filled(text).map(|text| brief.citations.spell_out(&text));
            self.take_summary(brief, prose(answer.summary), prose(answer.missing));
        }
        for label in &answer.settled {
            if let (Some(pass), Some(index)) = (&task.whole, self.labelled(label))
                && self.findings[index].is_carried()
            {
                let stage = std::mem::replace(&mut self.findings[index].stage, Stage::Settled);
                self.claims.insert(index, Claim { window: pass.window, stage });
            }
        }
        let lists =
            [(answer.background, Standing::Background), (answer.confirmed, Standing::Confirmed)];
        let cleared: HashMap<ClauseId, Standing> = (lists.iter())
            .flat_map(|(ids, standing)| ids.iter().map(move |id| (id.trim().parse(), *standing)))
            .filter_map(|(id, standing)| Some((id.ok()?, standing)))
            .collect();
        for &index in &task.findings {
            self.findings[index].stage = Stage::Withdrawn;
        }
        let mut faulted = HashSet::new();
        for drafted in answer.findings {
            faulted.extend(self.take_finding(brief, task, drafted, &cleared, said));
        }
        for &index in &task.findings {
            self.check_withdrawal(brief, index);
        }
        for id in task.clauses.iter().filter(|id| !faulted.contains(id)) {
            let part = self.clauses.get_mut(id).expect("a task's clauses come from the draft");
            let is_binding = || rules::is_binding(&brief.request.document.clauses[id.index()]);
            match cleared.get(id) {
                None => part.reject(COMPLETENESS, "A clause was neither faulted nor confirmed."),
                // A model that insists has read more than the pattern has, and the grader checks it.
                Some(Standing::Background) if part.objections.is_empty() && is_binding() => {
                    part.reject(
                        COMPLETENESS,
                        "A clause worded as a requirement was called background.",
                    );
                }
                Some(&standing) => part.write(standing),
            }
        }
    }

    /// The grader found nothing missed while it took this finding as reported. When the reviser
    /// drops it unasked, the grader must look again.
    fn check_withdrawal(&mut self, brief: &Brief, index: usize) {
        let Part { value, stage, objections } = &self.findings[index];
        let is_wrong = |it: &UnmetCriterion| [ANSWERED, REPEAT].contains(&&*it.criterion);
        if *stage == Stage::Withdrawn && !objections.last().is_some_and(is_wrong) {
            let home = value.clauses.first().map(|&id| brief.excerpts.window_of(id));
            for (window, coverage) in self.coverage.iter_mut().enumerate() {
                if coverage.stands() && home.is_none_or(|home| home == window) {
                    coverage.write(());
                }
            }
        }
    }

    fn take_summary(&mut self, brief: &Brief, summary: Option<String>, missing: Option<String>) {
        let clauses = brief.request.document.clauses.iter();
        let binding = clauses.filter(|clause| rules::is_binding(clause)).take(BINDING_CLAUSES);
        let is_small_edit = self.recheck.as_ref().is_some_and(|recheck| !recheck.admits_any_gap);
        match (missing, summary) {
            (Some(_), _) if is_small_edit || binding.count() == BINDING_CLAUSES => {
                self.summary
                    .reject(COMPLETENESS, "The text states requirements, yet was not reviewed.");
            }
            (Some(missing), _) => self.missing = Some(missing),
            (None, Some(summary)) => self.summary.write(summary),
            (None, None) => self.summary.reject(COMPLETENESS, "The summary is empty."),
        }
    }

    /// Returns the clause whose wording the finding faults.
    fn take_finding(
        &mut self,
        brief: &Brief,
        task: &Task,
        drafted: DraftFinding,
        cleared: &HashMap<ClauseId, Standing>,
        said: &mut HashSet<String>,
    ) -> Option<ClauseId> {
        let replaced = drafted.replaces.as_deref().and_then(|label| self.labelled(label));
        let (finding, mut failures) = gates::check(drafted, brief);
        let faulted = finding.clauses.first().copied().filter(|_| finding.is_about_wording());
        if faulted.is_some_and(|id| cleared.contains_key(&id)) {
            let reason = "A clause was both faulted and listed as sound.".to_owned();
            failures.push(UnmetCriterion { criterion: COMPLETENESS.into(), reason });
        }
        // Dropping a repeat, or a finding on text that is not under review, needs no model.
        let is_cited_well = !finding.clauses.is_empty() || finding.kind == kind::GAP;
        if (is_cited_well && !self.is_under_review(&finding))
            || self.was_carried_over(&finding)
            || (failures.is_empty() && !said.insert(finding.key()))
        {
            return faulted;
        }
        let is_free = |index: &usize| {
            task.findings.contains(index) && self.findings[*index].stage == Stage::Withdrawn
        };
        let index = replaced.filter(is_free).unwrap_or(self.findings.len());
        if index == self.findings.len() {
            self.findings.push(Part::new(Finding::default(), Stage::Unwritten));
        }
        let part = &mut self.findings[index];
        part.write(finding);
        for failure in failures {
            part.reject(&failure.criterion, failure.reason);
        }
        faulted
    }

    fn is_under_review(&self, finding: &Finding) -> bool {
        let is_gap = finding.kind == kind::GAP;
        let cites_reviewed_text = finding.clauses.iter().any(|id| self.clauses.contains_key(id));
        let Some(recheck) = &self.recheck else { return is_gap || cites_reviewed_text };
        // A clause that lost its findings is back under review once the grader doubts it.
        let is_news = |id: &ClauseId| {
            recheck.changed.contains(id)
                || (!is_gap && !finding.is_about_wording() && recheck.may_conflict(id))
                || self.clauses.get(id).is_some_and(|part| !part.objections.is_empty())
        };
        let faulted = if finding.is_about_wording() { 1 } else { usize::MAX };
        let was_asked_for = self.coverage.iter().any(|part| !part.objections.is_empty());
        (is_gap && (recheck.admits_any_gap || was_asked_for))
            || ((is_gap || cites_reviewed_text)
                && finding.clauses.iter().take(faulted).any(is_news))
    }
}
