//! One review as Markdown, ADF, Confluence storage, Slack blocks, HTML or SARIF.
