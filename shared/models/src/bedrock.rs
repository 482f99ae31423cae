//! Amazon Bedrock's Converse API, signed with the AWS credentials at hand: on Lambda, the role.

use std::error::Error;

use async_trait::async_trait;
use aws_config::ConfigLoader;
use aws_sdk_bedrockruntime::Client;
use aws_sdk_bedrockruntime::config::retry::RetryConfig;
use aws_sdk_bedrockruntime::config::{Builder, StalledStreamProtectionConfig};
use aws_sdk_bedrockruntime::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_bedrockruntime::operation::converse::{ConverseError, ConverseOutput};
use aws_sdk_bedrockruntime::types::{
    ContentBlock, ConversationRole, InferenceConfiguration, JsonSchemaDefinition, Message,
    OutputConfig, OutputFormat, OutputFormatStructure, OutputFormatType, SystemContentBlock,
};
use reqreview_review::{Answer, Call, ModelError, Usage};

use crate::fault::{self, OPERATOR};
use crate::{Protocol, stop};

const COMPLETE: &str = "every required field is set";

pub struct Bedrock {
    client: Client,
}

impl Bedrock {
    pub async fn new(aws: ConfigLoader) -> Result<Self, ModelError> {
        let aws = aws.load().await;
        if aws.region().is_none() {
            return Err(ModelError::NeedsFix(format!(
                "Bedrock needs a Region; {OPERATOR} must set AWS_REGION"
            )));
        }
        // Retries and time limits are ours. A new schema can take 90 s to compile, in silence.
        let config = Builder::from(&aws)
            .retry_config(RetryConfig::disabled())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
        Ok(Self { client: Client::from_conf(config.build()) })
    }
}

#[async_trait]
impl Protocol for Bedrock {
    async fn attempt(&self, model_id: &str, call: &Call) -> Result<Answer, ModelError> {
        let message = Message::builder()
            .role(ConversationRole::User)
            .content(ContentBlock::Text(call.user.clone()));
        let max_tokens = call.max_output_tokens.try_into().unwrap_or(i32::MAX);
        let request = self
            .client
            .converse()
            .model_id(model_id)
            .system(SystemContentBlock::Text(call.system.clone()))
            .messages(message.build().expect(COMPLETE))
            .inference_config(InferenceConfiguration::builder().max_tokens(max_tokens).build())
            .output_config(output_config(call));
        into_answer(&request.send().await.map_err(|error| explain(&error, model_id))?)
    }
}

fn output_config(call: &Call) -> OutputConfig {
    let schema =
        JsonSchemaDefinition::builder().name(call.purpose.name()).schema(call.schema.to_string());
    let format = OutputFormat::builder()
        .r#type(OutputFormatType::JsonSchema)
        .structure(OutputFormatStructure::JsonSchema(schema.build().expect(COMPLETE)));
    OutputConfig::builder().text_format(format.build().expect(COMPLETE)).build()
}

fn into_answer(output: &ConverseOutput) -> Result<Answer, ModelError> {
    let message = output.output().and_then(|output| output.as_message().ok());
    let blocks = message.map(Message::content).unwrap_or_default();
    let text = blocks.iter().filter_map(|block| block.as_text().ok()).map(String::as_str).collect();
    let count = |tokens: i32| u64::try_from(tokens).unwrap_or_default();
    let usage = output.usage().map_or_else(Usage::default, |usage| Usage {
        input_tokens: count(usage.input_tokens)
            + usage.cache_read_input_tokens.map_or(0, count)
            + usage.cache_write_input_tokens.map_or(0, count),
        output_tokens: count(usage.output_tokens),
    });
    stop::conclude(output.stop_reason().as_str(), text, usage)
}

fn explain(error: &SdkError<ConverseError>, model_id: &str) -> ModelError {
    let Some(response) = error.raw_response() else {
        return if lacks_credentials(error) {
            ModelError::Credentials(format!(
                "no AWS credentials were found for Bedrock; {OPERATOR} must sign in to AWS or \
                 set AWS_PROFILE"
            ))
        } else {
            fault::passing("the model service could not be reached", None)
        };
    };
    let message = error.message().unwrap_or_default();
    let status = response.status().as_u16();
    match status {
        403 if error.code() == Some("AccessDeniedException") => ModelError::Credentials(format!(
            "Bedrock denied access to the model; {OPERATOR} must enable it for the account and \
             allow bedrock:InvokeModel on it (for a profile, on its models in every Region too)"
        )),
        401 | 403 => ModelError::Credentials(format!(
            "Bedrock refused the AWS credentials; {OPERATOR} must renew them"
        )),
        400 if fault::mentions_length(message) => fault::context_too_small(),
        400 if message.contains("model identifier") || message.contains("inference profile") => {
            unknown_model(model_id)
        }
        404 => unknown_model(model_id),
        200..300 => fault::passing("the model service's response holds no answer", None),
        _ => {
            let retry_after =
                response.headers().get("retry-after").and_then(reqreview_http::retry_after);
            fault::passing_status(status, retry_after)
                .unwrap_or_else(|| fault::rejected(model_id, status))
        }
    }
}

fn unknown_model(model_id: &str) -> ModelError {
    ModelError::NeedsFix(format!(
        "Bedrock has no model {model_id} in this Region; {OPERATOR} must correct the model's name \
         (REVIEW_MODEL, GRADER_MODEL), which for most models is an inference profile's id, \
         starting with us., eu. or global."
    ))
}

fn lacks_credentials(error: &(dyn Error + 'static)) -> bool {
    std::iter::successors(Some(error), |&error| error.source())
        .any(<dyn Error>::is::<aws_credential_types::provider::error::CredentialsError>)
}
