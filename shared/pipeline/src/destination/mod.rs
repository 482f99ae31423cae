//! The three places that hold our posts, behind one interface.

pub mod page;
pub mod thread;
pub mod ticket;

use async_trait::async_trait;
use reqreview_connectors::{Connectors, Error};
use reqreview_render::Frame;
use serde_json::Value;
use tokio::time::Instant;

use crate::content::Content;
use crate::history::{History, Post};
use crate::plan::Part;
use crate::state::Properties;
use crate::work::Place;

/// Each call ends by `until`.
#[async_trait]
pub trait Destination: Send + Sync {
    /// One body for each post, in the destination's own markup.
    fn render(&self, content: &Content, frame: &Frame) -> Vec<Value>;

    async fn look(&self, until: Instant) -> Result<History, Error>;

    /// Returns the new post's id.
    async fn create(&self, part: &Part<'_>, until: Instant) -> Result<String, Error>;

    async fn edit(&self, post: &Post, part: &Part<'_>, until: Instant) -> Result<(), Error>;

    async fn load_state(&self, post: &Post, _until: Instant) -> Result<Properties, Error> {
        Ok(post.state.clone())
    }

    /// For a destination that needs a second call.
    async fn keep_state(&self, _id: &str, _: &Properties, _until: Instant) -> Result<(), Error> {
        Ok(())
    }

    /// Offers the review for copying, where the destination can.
    async fn attach(&self, _: &Content, _: &Frame, _until: Instant) -> Result<(), Error> {
        Ok(())
    }
}

pub fn at(place: &Place, connectors: &Connectors) -> Box<dyn Destination> {
    let connectors = connectors.clone();
    match place.clone() {
        Place::Page { id } => Box::new(page::Page::new(connectors, id)),
        Place::Ticket { key } => Box::new(ticket::Ticket { connectors, key }),
        Place::Thread { channel, root_ts, request_ts } => {
            Box::new(thread::Thread { connectors, channel, root_ts, request_ts })
        }
    }
}
