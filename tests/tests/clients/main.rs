//! The Confluence, Jira and Slack clients against the fakes, over real HTTP.

mod confluence;
mod jira;
mod slack;
mod transport;

use std::time::Duration;

use reqreview_connectors::{Confluence, Connectors, Error, Jira, Slack};
use reqreview_settings::Settings;
use reqreview_tests::fakes::atlassian::FakeAtlassian;
use reqreview_tests::fakes::server::Network;
use reqreview_tests::fakes::slack::FakeSlack;
use tokio::time::Instant;

fn connectors(settings: &[(&str, String)]) -> Connectors {
    let pairs = settings.iter().map(|(name, value)| (*name, value.as_str()));
    Connectors::new(&Settings::from_pairs(pairs)).unwrap()
}

fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(300)
}

async fn confluence() -> (Confluence, FakeAtlassian, Network) {
    let network = Network::default();
    let site = FakeAtlassian::start(&network).await;
    (connectors(&site.settings()).confluence(deadline()).unwrap(), site, network)
}

async fn jira() -> (Jira, FakeAtlassian, Network) {
    let network = Network::default();
    let site = FakeAtlassian::start(&network).await;
    site.add_ticket("PAY-7", "Refunds", "Refunds are paid promptly.");
    (connectors(&site.settings()).jira(deadline()).unwrap(), site, network)
}

async fn slack() -> (Slack, FakeSlack, Network) {
    let network = Network::default();
    let workspace = FakeSlack::start(&network).await;
    (connectors(&workspace.settings()).slack(deadline()).unwrap(), workspace, network)
}

/// Asserts the error's variant and a phrase of its message.
#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, Error>, variant: &str, phrase: &str) {
    let error = result.unwrap_err();
    assert!(format!("{error:?}").starts_with(variant), "not {variant}: {error:?}");
    assert!(error.to_string().contains(phrase), "no {phrase:?} in: {error}");
}
