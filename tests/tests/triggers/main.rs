//! Jira, Confluence and Slack from the request to the comment, through the built binaries.

mod confluence;
mod convergence;
mod corpus;
mod jira;
mod slack_chat;
mod slack_delivery;
mod slack_documents;
mod team;
mod visibility;
