//! The three addresses that start a review.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Confluence,
    Jira,
    Slack,
}

impl Route {
    pub const ALL: [Self; 3] = [Self::Confluence, Self::Jira, Self::Slack];

    pub fn path(self) -> &'static str {
        match self {
            Self::Confluence => "/confluence/webhook/analyze",
            Self::Jira => "/jira/webhook/analyze",
            Self::Slack => "/slack/events",
        }
    }

    /// Matches the end of the path: a named stage or a custom domain's mapping may come before it.
    pub(crate) fn of(path: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|route| path.trim_end_matches('/').ends_with(route.path()))
    }
}
