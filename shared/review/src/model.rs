//! What the loop needs from a language model.

use std::ops::AddAssign;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

/// An implementation retries passing faults and bounds its own time; the loop does neither.
#[async_trait]
pub trait Model: Send + Sync {
    /// As configured, such as `openai:gpt-5.5`.
    fn name(&self) -> &str;

    async fn answer(&self, call: &Call) -> Result<Answer, ModelError>;
}

/// The model that drafts and the one that judges it, which may be the same.
#[derive(Clone)]
pub struct Models {
    pub reviewer: Arc<dyn Model>,
    pub grader: Arc<dyn Model>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Draft,
    Grade,
    Revise,
}

impl Purpose {
    /// Also the name of the call's schema.
    pub fn name(self) -> &'static str {
        match self {
            Self::Draft => "draft",
            Self::Grade => "grade",
            Self::Revise => "revise",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Call {
    pub purpose: Purpose,
    /// Our instructions. No document text is ever placed here.
    pub system: String,
    pub user: String,
    /// A JSON schema in the subset that every provider accepts.
    pub schema: serde_json::Value,
    /// Includes any reasoning tokens.
    pub max_output_tokens: u32,
}

/// A complete answer. The loop checks that `text` is JSON of the requested shape.
#[derive(Debug, Clone)]
pub struct Answer {
    pub text: String,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Usage {
    /// What a call cost, whether or not its answer is usable. `None` when it reached no model.
    pub fn of(outcome: &Result<Answer, ModelError>) -> Option<Self> {
        use ModelError::*;
        match outcome {
            Ok(Answer { usage, .. }) | Err(Refused(usage) | CutOff(usage) | Malformed(usage)) => {
                Some(*usage)
            }
            Err(Unavailable { .. } | Credentials(_) | NeedsFix(_)) => None,
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

/// Messages are our own words, fit for a comment or a log: never a provider's response.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// Throttling, a server error or a timeout that outlasted the retries.
    #[error("{reason}")]
    Unavailable { reason: String, retry_after: Option<Duration> },
    /// The key is missing, wrong or not allowed. Says who must do what.
    #[error("{0}")]
    Credentials(String),
    /// No credit, an unknown model, a rejected request. Says who must do what.
    #[error("{0}")]
    NeedsFix(String),
    #[error("the model declined to answer")]
    Refused(Usage),
    #[error("the model's answer was cut off")]
    CutOff(Usage),
    #[error("the model's answer was not in the requested form")]
    Malformed(Usage),
}
