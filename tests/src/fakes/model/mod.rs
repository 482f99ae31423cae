//! A model service that speaks OpenAI's, Ollama's, Anthropic's and Bedrock's protocols.

mod anthropic;
mod bedrock;
mod openai;
mod schema;
mod wire;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Router;
use axum::routing::post;
use serde_json::Value;

use super::reviewer::Reviewer;
use super::server::{Network, Server, round_trips};
use wire::serve;

/// The name of this fake's calls in the network's log.
pub const SERVICE: &str = "model";
pub const API_KEY: &str = "sk-fake-model-key-5e1f";
/// The one model id that the service does not have.
pub const UNKNOWN_MODEL: &str = "no-such-model";

const CHARACTERS_PER_TOKEN: usize = 4;
const PACED_CALL: Duration = Duration::from_millis(600);
const PACED_TOKENS_PER_SECOND: u32 = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    /// Chat Completions with no key and no `max_completion_tokens`; it cuts long prompts silently.
    Ollama,
    Anthropic,
    Bedrock,
}

/// A request that the protocol accepted.
#[derive(Debug, Clone)]
pub struct Prompt {
    pub model: String,
    pub system: String,
    pub user: String,
    pub schema: Value,
    pub max_output_tokens: Option<usize>,
}

/// What the service does with a prompt. Each protocol has its own words for these.
#[derive(Debug, Clone)]
pub enum Reply {
    /// Cut off if it is longer than the request allows.
    Text(String),
    /// The text, with this stop reason in place of the usual one.
    Stopped(String, &'static str),
    Refusal,
    Fail(Failure),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    BadKey,
    Forbidden,
    UnknownModel,
    Invalid(String),
    TooLong,
    /// A 429 that no retry cures.
    OutOfCredit,
    Throttled {
        retry_after_seconds: u64,
    },
    Overloaded,
}

/// A prompt that reached the model, and what the model wrote.
#[derive(Debug, Clone)]
pub struct Exchange {
    pub prompt: Prompt,
    pub answer: String,
    pub input_tokens: usize,
    pub output_tokens: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Totals {
    /// Every request, failed ones too.
    pub calls: usize,
    pub bytes_sent: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// Calls one after another. Pace the model or set a latency, or few calls will overlap.
    pub rounds: usize,
}

type Script = Arc<dyn Fn(&Prompt) -> Reply + Send + Sync>;

struct State {
    script: Script,
    key: String,
    is_paced: bool,
    context_tokens: usize,
    exchanges: Vec<Exchange>,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("nothing panics under the lock")
    }
}

pub struct FakeModel {
    state: Shared,
    network: Network,
    server: Server,
}

impl FakeModel {
    /// Answers with `Reviewer::default()` until told otherwise.
    pub async fn start(network: &Network) -> Self {
        let state = Shared(Arc::new(Mutex::new(State {
            script: script_of(Reviewer::default()),
            key: API_KEY.into(),
            is_paced: false,
            context_tokens: 1_000_000,
            exchanges: Vec::new(),
        })));
        let router = Router::new()
            .route("/v1/chat/completions", post(serve::<openai::OpenAi>))
            .route("/ollama/v1/chat/completions", post(serve::<openai::Ollama>))
            .route("/v1/messages", post(serve::<anthropic::Anthropic>))
            .route("/model/{id}/converse", post(serve::<bedrock::Bedrock>))
            .with_state(state.clone());
        let server = Server::start(SERVICE, router, network).await;
        Self { state, network: network.clone(), server }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// The settings that choose this service as OpenAI, the secret one too.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        self.settings_for(Provider::OpenAi)
    }

    /// Bedrock's endpoint is the AWS SDK's variable, and the SDK needs credentials besides.
    pub fn settings_for(&self, provider: Provider) -> Vec<(&'static str, String)> {
        let (url, key) = (self.url(), self.state.lock().key.clone());
        let model = |name: &str| ("REVIEW_MODEL", name.to_owned());
        match provider {
            Provider::OpenAi => vec![
                model("openai:gpt-5.5"),
                ("OPENAI_BASE_URL", format!("{url}/v1")),
                ("OPENAI_API_KEY", key),
            ],
            Provider::Ollama => {
                vec![model("openai:llama3.3:70b"), ("OPENAI_BASE_URL", format!("{url}/ollama/v1"))]
            }
            Provider::Anthropic => vec![
                model("anthropic:claude-sonnet-5-6"),
                ("ANTHROPIC_BASE_URL", url),
                ("ANTHROPIC_API_KEY", key),
            ],
            Provider::Bedrock => vec![
                model("bedrock:us.anthropic.claude-sonnet-4-6"),
                ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", url),
            ],
        }
    }

    pub fn set_reviewer(&self, reviewer: Reviewer) {
        self.state.lock().script = script_of(reviewer);
    }

    pub fn script(&self, script: impl Fn(&Prompt) -> Reply + Send + Sync + 'static) {
        self.state.lock().script = Arc::new(script);
    }

    pub fn always(&self, reply: Reply) {
        self.script(move |_| reply.clone());
    }

    /// From now on, only this key is accepted.
    pub fn rotate_key(&self, key: &str) {
        self.state.lock().key = key.into();
    }

    /// A paced model takes 0.6 s a call plus 80 tokens a second, at 4 characters a token.
    pub fn set_paced(&self, is_paced: bool) {
        self.state.lock().is_paced = is_paced;
    }

    pub fn set_context_tokens(&self, tokens: usize) {
        self.state.lock().context_tokens = tokens;
    }

    pub fn exchanges(&self) -> Vec<Exchange> {
        self.state.lock().exchanges.clone()
    }

    pub fn take_exchanges(&self) -> Vec<Exchange> {
        std::mem::take(&mut self.state.lock().exchanges)
    }

    /// Over the network's log and the exchanges; take both to count from zero.
    pub fn totals(&self) -> Totals {
        let calls = self.network.calls_to(SERVICE);
        let state = self.state.lock();
        Totals {
            calls: calls.len(),
            bytes_sent: calls.iter().map(|call| call.body.len()).sum(),
            input_tokens: state.exchanges.iter().map(|exchange| exchange.input_tokens).sum(),
            output_tokens: state.exchanges.iter().map(|exchange| exchange.output_tokens).sum(),
            rounds: round_trips(&calls),
        }
    }
}

fn script_of(reviewer: Reviewer) -> Script {
    Arc::new(move |prompt| Reply::Text(reviewer.answer(&prompt.user, &prompt.schema)))
}
