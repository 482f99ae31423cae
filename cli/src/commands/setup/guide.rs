//! The steps that connect Slack, Confluence and Jira to the routes.

use reqreview_triggers::{Route, SECRET_HEADER};
use serde_json::Value;

const MODEL_SETTINGS: &str = "
     REVIEW_MODEL          openai:ID or anthropic:ID";
const SITE_SETTINGS: &str = "
     ATLASSIAN_SITE_URL    such as https://acme.atlassian.net
     QUOTABLE_SPACES       the spaces whose pages may be quoted on tickets
     ATLASSIAN_WEBHOOK_SECRET  a new secret, such as one from `openssl rand -hex 24`";

/// Where the routes are, and so where their secrets are kept.
pub struct Target {
    /// The address that each route's path follows.
    pub base_url: String,
    /// `None` for a URL that the user gave.
    pub stack: Option<String>,
}

impl Target {
    fn url(&self, route: Route) -> String {
        format!("{}{}", self.base_url, route.path())
    }

    pub fn slack_manifest(&self) -> String {
        let mut manifest: Value = serde_json::from_str(include_str!("slack-manifest.json"))
            .expect("the manifest is JSON");
        manifest["settings"]["event_subscriptions"]["request_url"] = self.url(Route::Slack).into();
        format!("{manifest:#}")
    }

    pub fn steps(&self) -> String {
        let (store, secret, doctor) = match &self.stack {
            Some(stack) => (
                format!("Run `reqreview setup --stack {stack} --store` and give it:"),
                format!("what `reqreview setup --stack {stack} --show-webhook-secret` prints"),
                format!("reqreview doctor --stack {stack}"),
            ),
            None => (
                "Put in .env, then restart `reqreview serve`:".to_owned(),
                "the ATLASSIAN_WEBHOOK_SECRET in .env".to_owned(),
                "reqreview doctor".to_owned(),
            ),
        };
        // A stack has these already, as parameters or generated.
        let without_stack = |lines| if self.stack.is_some() { "" } else { lines };
        let request = |route, body| {
            format!(
                "\
3. Add the action \"Send web request\":
     Web request URL   {url}
     HTTP method       POST
     Web request body  Custom data
     Custom data       {body}
     Header            {SECRET_HEADER}, marked Hidden
     Header's value    {secret}
   Tick \"Delay execution of subsequent rule actions until we've received a response\", so that a
   refusal shows in the audit log.
4. Name the rule \"Review requirements\" and turn it on.",
                url = self.url(route)
            )
        };
        format!(
            include_str!("steps.txt"),
            store = store,
            doctor = doctor,
            model_settings = without_stack(MODEL_SETTINGS),
            site_settings = without_stack(SITE_SETTINGS),
            manifest = self.slack_manifest(),
            confluence_request = request(Route::Confluence, r#"{"pageId":"{{page.id}}"}"#),
            jira_request = request(Route::Jira, r#"{"issueKey":"{{issue.key}}"}"#),
            confluence_again = r#"{"pageId":"{{page.id}}","force":true}"#,
            jira_again = r#"{"issueKey":"{{issue.key}}","force":true}"#,
        )
    }
}
