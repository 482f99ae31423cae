//! A Slack thread. The reference is in a message's metadata, and no state is kept.

use async_trait::async_trait;
use futures::future::join;
use reqreview_connectors::slack::{self, Identity, Message, Metadata};
use reqreview_connectors::{Connectors, Error, Slack};
use reqreview_render::{self as render, Frame};
use reqreview_review::Status;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::Destination;
use crate::content::Content;
use crate::history::{History, Post};
use crate::plan::Part;
use crate::reference::Reference;

const EVENT_TYPE: &str = "reqreview_post";

pub struct Thread {
    pub connectors: Connectors,
    pub channel: String,
    pub root_ts: String,
    pub request_ts: String,
}

pub struct Seen {
    pub history: History,
    /// All of it that is within the limit.
    pub thread: slack::Thread,
    /// `None` when Slack would not say who we are.
    pub us: Option<Identity>,
}

pub async fn read(
    slack: &Slack,
    channel: &str,
    root_ts: &str,
    request_ts: &str,
) -> Result<Seen, Error> {
    let (us, thread) = join(slack.identity(), slack.thread(channel, root_ts, None)).await;
    let (us, thread) = (us.ok(), thread?);
    let history = if thread.is_complete {
        history(us.as_ref(), &thread)
    } else {
        // The pages that were left out may hold our answer, which comes after its request.
        history(us.as_ref(), &slack.thread(channel, root_ts, Some(request_ts)).await?)
    };
    Ok(Seen { history, thread, us })
}

/// Without our identity, our metadata has to do. Only an app can attach any.
pub fn is_ours(us: Option<&Identity>, message: &Message) -> bool {
    match us {
        Some(us) => us.wrote(message),
        None => message.metadata().is_some_and(|metadata| metadata.event_type == EVENT_TYPE),
    }
}

fn history(us: Option<&Identity>, thread: &slack::Thread) -> History {
    History::new(thread.messages.iter().filter(|it| is_ours(us, it)).filter_map(|message| {
        let metadata = message.metadata().filter(|metadata| metadata.event_type == EVENT_TYPE)?;
        let reference = Reference::parse(metadata.event_payload["reference"].as_str()?)?;
        Some(Post::new(message.ts().to_owned(), reference))
    }))
}

#[async_trait]
impl Destination for Thread {
    fn render(&self, content: &Content, frame: &Frame) -> Vec<Value> {
        // The metadata holds the reference. Shown as well, it would be half of a one-line notice.
        let reference = frame.reference.filter(|_| !matches!(content, Content::Notice(_)));
        let frame = Frame { reference, ..frame.clone() };
        let messages = content.render::<render::Slack>(&frame).into_iter();
        messages.map(|message| json!({ "text": message.text, "blocks": message.blocks })).collect()
    }

    async fn look(&self, until: Instant) -> Result<History, Error> {
        let slack = self.connectors.slack(until)?;
        Ok(read(&slack, &self.channel, &self.root_ts, &self.request_ts).await?.history)
    }

    async fn create(&self, part: &Part<'_>, until: Instant) -> Result<String, Error> {
        let slack = self.connectors.slack(until)?;
        slack.post(&self.channel, &self.root_ts, &part.body, &metadata(part)).await
    }

    async fn edit(&self, post: &Post, part: &Part<'_>, until: Instant) -> Result<(), Error> {
        let slack = self.connectors.slack(until)?;
        slack.update(&self.channel, &post.id, &part.body, &metadata(part)).await
    }

    async fn attach(&self, content: &Content, frame: &Frame, until: Instant) -> Result<(), Error> {
        let Content::Review(review) = content else { return Ok(()) };
        let slack = self.connectors.slack(until)?;
        if review.status == Status::NotReviewable || slack.identity().await?.lacks("files:write") {
            return Ok(());
        }
        let markdown = render::markdown(review, frame).into_bytes();
        slack.upload(&self.channel, &self.root_ts, "requirements-review.md", markdown).await
    }
}

fn metadata(part: &Part) -> Metadata {
    Metadata {
        event_type: EVENT_TYPE.into(),
        event_payload: json!({ "reference": part.reference.to_string() }),
    }
}
