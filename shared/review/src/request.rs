//! The one call that reviews a document, whatever the trigger.

use std::collections::HashSet;

use reqreview_document::Document;

use crate::digest::digest;
use crate::history::History;
use crate::review::parent;
use crate::{
    Command, ModelError, Models, ReadClause, Record, Review, Standards, Status, rules, verify,
};

/// What stands for the model in a review that used none.
const RULES: &str = "rules";

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub source: &'a str,
    pub document: &'a Document,
    pub standards: &'a Standards,
    /// Without models, the rules are the whole review.
    pub models: Option<&'a Models>,
    pub previous: Option<&'a Record>,
    /// The newest review, when it is a [stopgap](Review::is_stopgap) that came after `previous`.
    /// People may have dismissed its findings, so it lends its ids.
    pub stopgap: Option<&'a Record>,
    /// Review every clause again. The previous review then only lends its ids.
    pub afresh: bool,
    /// What people said about the document, such as replies in a thread.
    pub context: &'a [String],
    /// Oldest first.
    pub commands: &'a [Command],
}

/// Fails only when the model gave no draft at all; [`fall_back`] then has something to post.
pub async fn review(request: Request<'_>) -> Result<Review, ModelError> {
    let history = History::new(&request);
    let (review, settled) = match request.models {
        Some(models) if request.has_text_to_review() => {
            verify::run(&request, models, history.as_ref()).await?
        }
        _ => (request.by_rules(), HashSet::new()),
    };
    Ok(request.complete(review, history.as_ref(), &settled))
}

/// The rules' findings, labelled with why the model was not used.
pub fn fall_back(request: Request<'_>, reason: String) -> Review {
    let mut review = request.by_rules();
    review.fallback = (review.status == Status::RulesOnly).then_some(reason);
    request.complete(review, History::new(&request).as_ref(), &HashSet::new())
}

impl<'a> Request<'a> {
    /// A first review, by the rules.
    pub fn new(source: &'a str, document: &'a Document, standards: &'a Standards) -> Self {
        Self {
            source,
            document,
            standards,
            models: None,
            previous: None,
            stopgap: None,
            afresh: false,
            context: &[],
            commands: &[],
        }
    }

    /// Equal for two requests that would get the same review.
    pub fn content_hash(&self) -> String {
        let settings = self.settings_hash();
        let text = self.document.clauses.iter().map(|clause| clause.text.as_str());
        let unread = self.document.unread.iter().map(String::as_str);
        let places = self.document.clauses.iter().map(|it| (it.kind, parent(self.document, it)));
        let structure = serde_json::to_string(&Vec::from_iter(places)).expect("it is plain data");
        digest(
            [settings.as_str(), &structure].into_iter().chain(text).chain([""]).chain(unread),
            16,
        )
    }

    pub(crate) fn settings_hash(&self) -> String {
        let (reviewer, grader) = self
            .models
            .map_or((RULES, ""), |models| (models.reviewer.name(), models.grader.name()));
        let standards = serde_json::to_string(self.standards).expect("standards have string keys");
        digest([reviewer, grader, &standards], 12)
    }

    fn has_text_to_review(&self) -> bool {
        let mut clauses = self.document.clauses.iter();
        clauses.any(|clause| clause.kind.is_prose() && !self.standards.skips(self.document, clause))
    }

    fn by_rules(&self) -> Review {
        let blank = Review { model: RULES.to_owned(), ..Review::default() };
        if !self.has_text_to_review() {
            let missing = if self.document.clauses.iter().any(|clause| clause.kind.is_prose()) {
                "All of the text stands in sections that `skip_sections` leaves out."
            } else {
                "There is no sentence, list item or table row to review."
            };
            return Review {
                status: Status::NotReviewable,
                missing: Some(missing.into()),
                ..blank
            };
        }
        let checked = rules::check(self.document, self.standards);
        Review {
            status: Status::RulesOnly,
            summary: "Pattern rules checked the wording. They cannot see what the document leaves \
                      out, so they never call it ready."
                .to_owned(),
            findings: checked.findings,
            notes: checked.notes,
            ..blank
        }
    }

    /// Adds what every review has, whoever wrote its findings.
    fn complete(
        &self,
        mut review: Review,
        history: Option<&History>,
        settled: &HashSet<String>,
    ) -> Review {
        review.version = Review::VERSION;
        review.source = self.source.to_owned();
        review.settings = self.settings_hash();
        review.unread = self.document.unread.clone();
        review.clauses = ReadClause::all_of(self.document);
        match history {
            Some(history) => history.compare(&mut review, settled, self.commands),
            None => crate::finding_id::assign(&mut review.findings, self.document, []),
        }
        let earlier =
            history.filter(|_| !review.is_final()).into_iter().flat_map(History::findings);
        review.follow_awaiting(self.commands, &earlier.map(|finding| &*finding.id).collect());
        review
    }
}
