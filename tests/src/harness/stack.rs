//! The whole system: the deployed functions, with a fake for each outside service.

use std::ops::Deref;

use reqreview_settings::Setting;

use super::{Deployment, Options};
use crate::fakes::atlassian::{FakeAtlassian, SPACE};
use crate::fakes::model::FakeModel;
use crate::fakes::server::Network;
use crate::fakes::slack::FakeSlack;

/// Dereferences to its [`Deployment`], for `press_page`, `send_slack`, `drain` and the rest.
pub struct Stack {
    deployment: Deployment,
    pub atlassian: FakeAtlassian,
    pub slack: FakeSlack,
    pub model: FakeModel,
    /// The calls to the three fakes.
    pub network: Network,
}

impl Stack {
    pub async fn start() -> Self {
        Self::with(Options::default()).await
    }

    /// `options` win over the fakes' own settings. The fake's default space is quotable.
    pub async fn with(options: Options) -> Self {
        let network = Network::default();
        let atlassian = FakeAtlassian::start(&network).await;
        let slack = FakeSlack::start(&network).await;
        let model = FakeModel::start(&network).await;
        let options = options
            .defaults(atlassian.settings())
            .defaults(slack.settings())
            .defaults(model.settings())
            .defaults([(Setting::QUOTABLE_SPACES.name, SPACE.to_owned())]);
        Self { deployment: Deployment::start(options).await, atlassian, slack, model, network }
    }
}

impl Deref for Stack {
    type Target = Deployment;

    fn deref(&self) -> &Deployment {
        &self.deployment
    }
}
