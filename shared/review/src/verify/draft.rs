//! A review in the making, and how far each of its parts has come.

use std::collections::{BTreeMap, HashSet};

use reqreview_document::ClauseId;

use super::Brief;
use super::recheck::Recheck;
use crate::{Finding, ModelError, UnmetCriterion};

/// The criterion that covers anything left undone.
pub(super) const COMPLETENESS: &str = "completeness";

pub(super) struct Draft {
    /// A finding's label is its position: `f1`, `f2`, …
    pub findings: Vec<Part<Finding>>,
    /// How many of `findings`, from the first, came from an earlier review.
    pub carried: usize,
    /// Every clause that must be accounted for.
    pub clauses: BTreeMap<ClauseId, Part<Standing>>,
    pub summary: Part<String>,
    /// For each window of the document: the claim that nothing costly in it was missed.
    pub coverage: Vec<Part<()>>,
    /// The reviewer's reason why this is no requirement document.
    pub missing: Option<String>,
    pub recheck: Option<Recheck>,
    pub has_answer: bool,
    pub drafting_error: Option<ModelError>,
    /// Passes over the whole document that have no usable answer yet.
    pub owed_passes: usize,
    /// Whether the model failed a revision for good, so that asking again would only add waiting.
    pub revisions_failed: bool,
    /// By position, the earlier findings that the reviewer calls answered and no grader disputes.
    pub claims: BTreeMap<usize, Claim>,
    /// Clauses that no call has judged, and none will.
    pub abandoned: HashSet<ClauseId>,
    pub grading_error: Option<String>,
}

pub(super) struct Claim {
    /// Whose text settles the finding.
    pub window: usize,
    /// What the finding returns to when the claim fails.
    pub stage: Stage,
}

pub(super) struct Part<T> {
    pub value: T,
    pub stage: Stage,
    /// Oldest first. A reviser sees them all, so that one fix does not undo another.
    pub objections: Vec<UnmetCriterion>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Unwritten,
    /// Past the gates, waiting for the grader.
    Drafted,
    Accepted,
    Rejected,
    /// An earlier finding that the reviewer calls answered, waiting for the grader.
    Settled,
    Withdrawn,
}

/// What a clause is when no finding cites it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Confirmed,
    Background,
}

impl<T> Part<T> {
    pub fn new(value: T, stage: Stage) -> Self {
        Self { value, stage, objections: Vec::new() }
    }

    pub fn write(&mut self, value: T) {
        self.value = value;
        self.stage = Stage::Drafted;
    }

    pub fn reject(&mut self, criterion: &str, reason: impl Into<String>) {
        self.stage = Stage::Rejected;
        self.objections.push(UnmetCriterion { criterion: criterion.into(), reason: reason.into() });
    }

    /// Whether it would be posted as things stand.
    pub fn stands(&self) -> bool {
        matches!(self.stage, Stage::Drafted | Stage::Accepted)
    }
}

impl Part<Finding> {
    /// Whether it is an earlier review's, and still stands. Only those have an id yet.
    pub fn is_carried(&self) -> bool {
        !self.value.id.is_empty() && self.stands()
    }
}

impl Draft {
    pub fn new(brief: &Brief) -> Self {
        let (document, standards) = (brief.request.document, brief.request.standards);
        let clauses = (document.clauses.iter())
            .filter(|clause| clause.kind.is_prose() && !standards.skips(document, clause))
            .map(|clause| (clause.id, Part::new(Standing::Background, Stage::Unwritten)));
        let windows = brief.excerpts.windows.iter();
        Self {
            findings: Vec::new(),
            carried: 0,
            clauses: clauses.collect(),
            summary: Part::new(String::new(), Stage::Unwritten),
            coverage: windows.map(|_| Part::new((), Stage::Unwritten)).collect(),
            missing: None,
            recheck: None,
            has_answer: false,
            drafting_error: None,
            owed_passes: 0,
            revisions_failed: false,
            claims: BTreeMap::new(),
            abandoned: HashSet::new(),
            grading_error: None,
        }
    }

    /// The positions of the findings at a stage.
    pub fn findings_at(&self, stage: Stage) -> impl Iterator<Item = usize> {
        (0..self.findings.len()).filter(move |&index| self.findings[index].stage == stage)
    }

    /// The clauses that no standing finding cites. Only their own standing accounts for them.
    pub fn unfaulted(&self) -> impl Iterator<Item = (ClauseId, &Part<Standing>)> {
        let standing = self.findings.iter().filter(|part| part.stands());
        let faulted: HashSet<ClauseId> =
            standing.flat_map(|part| part.value.clauses.iter().copied()).collect();
        self.clauses
            .iter()
            .map(|(&id, part)| (id, part))
            .filter(move |(id, _)| !faulted.contains(id))
    }

    /// Whether another finding still stands on one of this one's clauses, and is no less severe.
    pub fn has_neighbour(&self, index: usize) -> bool {
        let finding = &self.findings[index].value;
        self.findings.iter().enumerate().any(|(other, part)| {
            other != index
                && part.stands()
                && part.value.severity >= finding.severity
                && part.value.clauses.iter().any(|id| finding.clauses.contains(id))
        })
    }

    /// Keeps open an earlier finding that the reviewer called answered.
    pub fn unsettle(&mut self, index: usize) {
        if let Some(claim) = self.claims.remove(&index) {
            self.findings[index].stage = claim.stage;
        }
    }

    /// Whether an earlier review's finding stands on the same words.
    pub fn was_carried_over(&self, finding: &Finding) -> bool {
        finding.is_about_wording()
            && self.findings[..self.carried].iter().any(|part| {
                part.is_carried()
                    && part.value.clauses.first() == finding.clauses.first()
                    && part.value.is_about_wording()
                    && part.value.faults_same_words(finding)
            })
    }

    /// The position of the finding with this label.
    pub fn labelled(&self, label: &str) -> Option<usize> {
        let index = label.trim().strip_prefix('f')?.parse::<usize>().ok()?.checked_sub(1)?;
        (index < self.findings.len()).then_some(index)
    }
}

pub(super) fn label(index: usize) -> String {
    format!("f{}", index + 1)
}
