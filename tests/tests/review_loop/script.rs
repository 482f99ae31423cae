use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use reqreview_document::{Document, Format};
use reqreview_review::{
    Answer, Call, Model, ModelError, Models, Purpose, Request, Review, Standards, Usage,
};
use reqreview_tests::fakes::reviewer::Reviewer;
use serde_json::Value;

pub const REFUNDS: &str = "# Refunds

Refunds are paid promptly.

The service must retry a failed payment 3 times.

The portal must be user-friendly.

Each refund must be logged with its amount.
";

type Edit = dyn Fn(&Call, &mut Value) -> Result<(), ModelError> + Send + Sync;

/// The fake reviewer, with a chance to spoil each answer.
pub struct Script {
    reviewer: Reviewer,
    edit: Box<Edit>,
    calls: Mutex<Vec<(Call, Usage)>>,
}

impl Script {
    pub fn new(reviewer: Reviewer) -> Arc<Self> {
        Self::editing(reviewer, |_, _| Ok(()))
    }

    pub fn editing(
        reviewer: Reviewer,
        edit: impl Fn(&Call, &mut Value) -> Result<(), ModelError> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self { reviewer, edit: Box::new(edit), calls: Mutex::default() })
    }

    pub fn calls(&self, purpose: Purpose) -> Vec<Call> {
        let calls = self.calls.lock().unwrap();
        calls.iter().map(|(call, _)| call.clone()).filter(|call| call.purpose == purpose).collect()
    }

    pub async fn try_review(self: &Arc<Self>, request: Request<'_>) -> Result<Review, ModelError> {
        let models = Models { reviewer: self.clone(), grader: self.clone() };
        reqreview_review::review(Request { models: Some(&models), ..request }).await
    }

    pub async fn review(self: &Arc<Self>, markdown: &str) -> Review {
        let (document, standards) = (read(markdown), Standards::default());
        self.try_review(Request::new("spec.md", &document, &standards)).await.unwrap()
    }
}

#[async_trait]
impl Model for Script {
    fn name(&self) -> &str {
        "openai:scripted"
    }

    async fn answer(&self, call: &Call) -> Result<Answer, ModelError> {
        let mut answer =
            serde_json::from_str(&self.reviewer.answer(&call.user, &call.schema)).unwrap();
        let outcome = (self.edit)(call, &mut answer);
        let text = answer.to_string();
        let sent = call.system.len() + call.user.len() + call.schema.to_string().len();
        let usage = Usage { input_tokens: sent as u64 / 4, output_tokens: text.len() as u64 / 4 };
        self.calls.lock().unwrap().push((call.clone(), usage));
        outcome.map(|()| Answer { text, usage })
    }
}

pub fn read(markdown: &str) -> Document {
    reqreview_document::read(markdown.as_bytes(), Format::Markdown).unwrap()
}

pub fn is_clause_pass(call: &Call) -> bool {
    call.purpose == Purpose::Draft && call.user.contains("\n# Judge\n")
}

pub fn spans(review: &Review) -> Vec<&str> {
    review.findings.iter().filter_map(|finding| finding.span.as_deref()).collect()
}

pub fn unmet(review: &Review) -> Vec<&str> {
    review.unmet_criteria.iter().map(|unmet| unmet.criterion.as_str()).collect()
}

/// Sentences that differ in more than a number, so that no rule pairs them.
pub fn numbered_clauses(count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut word = move || -> String { (0..8).map(|_| random.lowercase()).collect() };
    (0..count)
        .map(|_| format!("The {} service must send the {} to the {}.", word(), word(), word()))
        .collect()
}
