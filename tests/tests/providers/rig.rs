use std::time::Duration;

use reqreview_models::Providers;
use reqreview_review::{Answer, Call, ModelError, Models, Purpose};
use reqreview_settings::{Setting, Settings};
use reqreview_tests::fakes::model::{FakeModel, Provider, Reply};
use reqreview_tests::fakes::server::Network;
use serde_json::json;
use tokio::time::Instant;

pub const ANSWER: &str = r#"{"verdict":"Größe ✓"}"#;
pub const AMPLE_TIME: Duration = Duration::from_secs(120);

pub fn call() -> Call {
    Call {
        purpose: Purpose::Draft,
        system: "Judge the document.".into(),
        user: "Refunds are paid \"promptly\".".into(),
        schema: json!({
            "type": "object",
            "properties": {"verdict": {"type": "string"}},
            "required": ["verdict"],
            "additionalProperties": false,
        }),
        max_output_tokens: 100,
    }
}

/// The fake service, answering [`ANSWER`], and the settings that choose it.
pub struct Rig {
    pub network: Network,
    pub model: FakeModel,
    settings: Vec<(&'static str, String)>,
}

impl Rig {
    pub async fn new(provider: Provider) -> Self {
        let network = Network::default();
        let model = FakeModel::start(&network).await;
        model.always(Reply::Text(ANSWER.into()));
        Self { settings: model.settings_for(provider), network, model }
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<String>) {
        self.settings.push((name, value.into()));
    }

    pub fn set_model_id(&mut self, id: &str) {
        let name = self.settings().require(Setting::REVIEW_MODEL).unwrap().to_owned();
        self.set("REVIEW_MODEL", format!("{}:{id}", name.split_once(':').unwrap().0));
    }

    fn settings(&self) -> Settings {
        Settings::from_pairs(self.settings.iter().map(|(name, value)| (*name, value.as_str())))
    }

    pub async fn providers(&self) -> Result<Option<Providers>, ModelError> {
        let (settings, url) = (self.settings(), self.model.url());
        let aws =
            || aws_config::from_env().test_credentials().region("us-east-1").endpoint_url(&url);
        let reviewer = settings.require(Setting::REVIEW_MODEL).unwrap();
        Providers::named_with_aws(reviewer, settings.get(Setting::GRADER_MODEL), &settings, &aws)
            .await
    }

    pub async fn models(&self) -> Models {
        self.providers().await.unwrap().unwrap().until(Instant::now() + AMPLE_TIME)
    }

    pub async fn ask(&self, call: &Call) -> Result<Answer, ModelError> {
        self.models().await.reviewer.answer(call).await
    }

    /// The error for the usual call, and how many requests it took.
    pub async fn failure(&self) -> (ModelError, usize) {
        let error = self.ask(&call()).await.unwrap_err();
        (error, self.network.take_calls().len())
    }
}
