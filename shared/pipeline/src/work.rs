//! What waits in the queue: ingress's jobs, and our own hops and deliveries. A stored format.

use reqreview_connectors::Site;
use reqreview_render::Link;
use reqreview_triggers::{Job, Trigger, group};
use serde::{Deserialize, Serialize};

use crate::reference::Stamp;
use crate::state::Packed;

/// Ingress's [`Job`] reads as one of these too.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Work {
    version: u32,
    #[serde(flatten)]
    pub request: Request,
    #[serde(flatten)]
    pub task: Task,
}

/// What stays the same on every hop.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub accepted_at: u64,
    #[serde(default)]
    pub force: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Trigger(Trigger),
    /// A request that resolved to a page or a ticket, and goes on under that one's group.
    Hop {
        subject: Place,
        requesters: Vec<Recipient>,
    },
    Delivery(Delivery),
}

/// A finished review that one destination still lacks.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Delivery {
    pub subject: Place,
    pub to: Recipient,
    pub read_at: u64,
    /// From `Retry-After`: a FIFO queue cannot delay one message.
    pub not_before: u64,
    pub edition: Packed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Place {
    Page { id: String },
    Ticket { key: String },
    Thread { channel: String, root_ts: String, request_ts: String },
}

/// A place to answer, with what is to be said there and nowhere else.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recipient {
    pub place: Place,
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    pub url: Option<String>,
}

/// Says why without quoting the body, which may hold document text.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("the message is not a job")]
    Malformed,
    #[error("the job has version {0}, and this release reads only version {ours}", ours = Job::VERSION)]
    OtherVersion(u32),
}

impl Work {
    pub fn new(request: Request, task: Task) -> Self {
        Self { version: Job::VERSION, request, task }
    }

    pub fn parse(body: &str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let Versioned { version } =
            serde_json::from_str(body).map_err(|_| Unreadable::Malformed)?;
        if version != Job::VERSION {
            return Err(Unreadable::OtherVersion(version));
        }
        let work: Self = serde_json::from_str(body).map_err(|_| Unreadable::Malformed)?;
        // An id that could not be read back from a reference would be answered again and again.
        let id = &work.request.id;
        let is_plain =
            (1..=32).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric());
        is_plain.then_some(work).ok_or(Unreadable::Malformed)
    }
}

impl Task {
    /// Where the document lives, as far as is known yet. The job runs under this place's group.
    pub fn subject(&self) -> Place {
        match self {
            Self::Trigger(Trigger::Confluence { page_id }) => Place::Page { id: page_id.clone() },
            Self::Trigger(Trigger::Jira { issue_key }) => Place::Ticket { key: issue_key.clone() },
            Self::Trigger(Trigger::Slack(message)) => Place::Thread {
                channel: message.channel.clone(),
                root_ts: message.thread_ts.as_ref().unwrap_or(&message.ts).clone(),
                request_ts: message.ts.clone(),
            },
            Self::Hop { subject, .. } | Self::Delivery(Delivery { subject, .. }) => subject.clone(),
        }
    }

    /// Whether no earlier message can have carried this request. Slack's last retry, and a hop
    /// sent again after a crash, come too late for the queue to drop them.
    pub fn is_new(&self) -> bool {
        match self {
            Self::Trigger(Trigger::Slack(message)) => !message.is_retry,
            Self::Trigger(_) => true,
            Self::Hop { .. } | Self::Delivery(_) => false,
        }
    }

    /// Everyone who is owed an answer. The subject comes first, except in a delivery.
    pub fn recipients(&self) -> Vec<Recipient> {
        let home = Recipient::from(self.subject());
        match self {
            Self::Trigger(_) => vec![home],
            Self::Hop { requesters, .. } => [home].into_iter().chain(requesters.clone()).collect(),
            Self::Delivery(delivery) => vec![delivery.to.clone()],
        }
    }
}

impl Place {
    pub fn group(&self) -> String {
        match self {
            Self::Page { id } => group::page(id),
            Self::Ticket { key } => group::ticket(key),
            Self::Thread { channel, root_ts, .. } => group::thread(channel, root_ts),
        }
    }

    /// How the references at `place` name this subject.
    pub fn seen_from(&self, place: &Self) -> String {
        if self == place { Stamp::HERE.into() } else { self.group() }
    }

    pub fn url(&self, site: &Site) -> Option<String> {
        match self {
            Self::Page { id } => Some(site.page_url(id)),
            Self::Ticket { key } => Some(site.ticket_url(key)),
            Self::Thread { .. } => None,
        }
    }

    pub fn is_thread(&self) -> bool {
        matches!(self, Self::Thread { .. })
    }
}

/// By id alone, so that it can be shown to people who may not know the title.
impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Page { id } => write!(formatter, "Confluence page {id}"),
            Self::Ticket { key } => write!(formatter, "Jira ticket {key}"),
            Self::Thread { .. } => formatter.write_str("this thread"),
        }
    }
}

impl From<Place> for Recipient {
    fn from(place: Place) -> Self {
        Self { place, notes: Vec::new() }
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, url: None }
    }
}

impl From<&Note> for Link {
    fn from(note: &Note) -> Self {
        Self { text: note.text.clone(), url: note.url.clone() }
    }
}
