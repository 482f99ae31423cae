//! Model providers behind the review loop's [`Model`](reqreview_review::Model) trait.

mod anthropic;
mod bedrock;
mod endpoint;
mod fault;
mod openai;
mod retry;
mod stop;

use std::sync::Arc;

use async_trait::async_trait;
use aws_config::ConfigLoader;
use reqreview_review::{Answer, Call, ModelError, Models};
use reqreview_settings::{Setting, Settings};
use tokio::time::Instant;

use anthropic::Anthropic;
use bedrock::Bedrock;
use openai::OpenAi;
use retry::Bounded;

/// The name that asks for no model.
pub const RULES: &str = "rules";
const REVIEWER_FORMS: &str = "openai:ID, anthropic:ID, bedrock:ID or rules";
const GRADER_FORMS: &str = "openai:ID, anthropic:ID or bedrock:ID";

/// `name`, if it can name a reviewer.
pub fn reviewer_name(name: &str) -> Result<String, String> {
    let is_valid = name.eq_ignore_ascii_case(RULES) || Choice::parse(name).is_some();
    is_valid.then(|| name.to_owned()).ok_or_else(|| format!("must be {REVIEWER_FORMS}"))
}

/// `name`, if it can name a grader.
pub fn grader_name(name: &str) -> Result<String, String> {
    Choice::parse(name).map(|_| name.to_owned()).ok_or_else(|| format!("must be {GRADER_FORMS}"))
}

/// One provider's protocol: a single attempt, with no retry and no time limit.
#[async_trait]
trait Protocol: Send + Sync {
    async fn attempt(&self, model_id: &str, call: &Call) -> Result<Answer, ModelError>;
}

/// The reviewer and the grader. Clones share their connections.
#[derive(Clone)]
pub struct Providers {
    reviewer: Provider,
    grader: Provider,
}

#[derive(Clone)]
struct Provider {
    choice: Choice,
    protocol: Arc<dyn Protocol>,
}

impl Providers {
    /// The models that `REVIEW_MODEL` and `GRADER_MODEL` name; `None` for `rules` or no name.
    pub async fn from_settings(settings: &Settings) -> Result<Option<Self>, ModelError> {
        let reviewer = settings.get(Setting::REVIEW_MODEL).unwrap_or(RULES);
        Self::named(reviewer, settings.get(Setting::GRADER_MODEL), settings).await
    }

    /// `None` for `rules`. A missing key is not reported here but by the first call.
    pub async fn named(
        reviewer: &str,
        grader: Option<&str>,
        settings: &Settings,
    ) -> Result<Option<Self>, ModelError> {
        Self::named_with_aws(reviewer, grader, settings, &aws_config::from_env).await
    }

    /// As [`Self::named`], with the AWS configuration to load if Bedrock is chosen.
    pub async fn named_with_aws(
        reviewer: &str,
        grader: Option<&str>,
        settings: &Settings,
        aws: &(dyn Fn() -> ConfigLoader + Sync),
    ) -> Result<Option<Self>, ModelError> {
        if reviewer.eq_ignore_ascii_case(RULES) {
            return Ok(None);
        }
        // The name is not repeated: a key pasted into the wrong setting would reach a comment.
        let invalid = |setting: Setting, forms: &str| {
            ModelError::NeedsFix(format!("the model's name ({setting}) must be {forms}"))
        };
        let grader = Choice::parse(grader.unwrap_or(reviewer));
        let reviewer = Choice::parse(reviewer)
            .ok_or_else(|| invalid(Setting::REVIEW_MODEL, REVIEWER_FORMS))?;
        let grader = grader.ok_or_else(|| invalid(Setting::GRADER_MODEL, GRADER_FORMS))?;

        let protocol = reviewer.service.connect(settings, aws).await?;
        let reviewer = Provider { choice: reviewer, protocol };
        let protocol = if grader.service == reviewer.choice.service {
            reviewer.protocol.clone()
        } else {
            grader.service.connect(settings, aws).await?
        };
        Ok(Some(Self { reviewer, grader: Provider { choice: grader, protocol } }))
    }

    /// Models whose every call, retries included, returns by `deadline`.
    pub fn until(&self, deadline: Instant) -> Models {
        Models {
            reviewer: Arc::new(Bounded { provider: self.reviewer.clone(), deadline }),
            grader: Arc::new(Bounded { provider: self.grader.clone(), deadline }),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Service {
    OpenAi,
    Anthropic,
    Bedrock,
}

impl Service {
    async fn connect(
        self,
        settings: &Settings,
        aws: &(dyn Fn() -> ConfigLoader + Sync),
    ) -> Result<Arc<dyn Protocol>, ModelError> {
        Ok(match self {
            Self::OpenAi => Arc::new(OpenAi::new(settings)?),
            Self::Anthropic => Arc::new(Anthropic::new(settings)?),
            Self::Bedrock => Arc::new(Bedrock::new(aws()).await?),
        })
    }
}

/// A model's name, such as `openai:llama3.3:70b`, taken apart.
#[derive(Clone)]
struct Choice {
    name: String,
    service: Service,
    id: String,
}

impl Choice {
    fn parse(name: &str) -> Option<Self> {
        // Only the first colon separates: Ollama tags and Bedrock ARNs hold more.
        let (prefix, id) = name.split_once(':')?;
        let (prefix, id) = (prefix.trim().to_ascii_lowercase(), id.trim());
        let service = match prefix.as_str() {
            _ if id.is_empty() => return None,
            "openai" => Service::OpenAi,
            "anthropic" => Service::Anthropic,
            "bedrock" => Service::Bedrock,
            _ => return None,
        };
        Some(Self { name: format!("{prefix}:{id}"), service, id: id.to_owned() })
    }
}
