//! Counts each model call for the job's report, including those of a review that is never finished.

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use reqreview_review::{Answer, Call, Model, ModelError, Models, Usage};

use crate::Report;

struct Metered {
    model: Arc<dyn Model>,
    report: Arc<Mutex<Report>>,
}

pub fn metered(models: Models, report: &Arc<Mutex<Report>>) -> Models {
    let meter = |model| Arc::new(Metered { model, report: Arc::clone(report) });
    Models { reviewer: meter(models.reviewer), grader: meter(models.grader) }
}

#[async_trait]
impl Model for Metered {
    fn name(&self) -> &str {
        self.model.name()
    }

    async fn answer(&self, call: &Call) -> Result<Answer, ModelError> {
        let answer = self.model.answer(call).await;
        let mut report = self.report.lock().unwrap_or_else(PoisonError::into_inner);
        report.model_calls += 1;
        report.usage += Usage::of(&answer).unwrap_or_default();
        report.credential_refused |= matches!(answer, Err(ModelError::Credentials(_)));
        answer
    }
}
