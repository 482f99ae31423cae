//! Jira, Confluence and Slack clients.
