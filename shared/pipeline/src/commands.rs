//! `dismiss` and `reopen`, read from people's replies where the document lives.

use std::collections::HashMap;

use futures::{StreamExt, TryStreamExt, stream};
use reqreview_connectors::confluence::Comment;
use reqreview_connectors::{Confluence, Error, jira, limits};
use reqreview_document::{Document, Format, ReadError, read, read_adf};
use reqreview_review::Command;

use crate::history::History;
use crate::reference::{Reference, Stamp};
use crate::run::{Run, passing};

/// Our posts on a page and the replies under them. Each costs a call to list its own replies.
const MAX_COMMENTS: usize = 5_000;
const UNNAMED: &str = "someone";

pub enum Commands {
    Read(Vec<Command>),
    /// The ids of our comments on a page, whose replies are still to be fetched.
    Under(Vec<String>),
}

impl Default for Commands {
    fn default() -> Self {
        Self::Read(Vec::new())
    }
}

impl Commands {
    pub fn on_page(history: &History) -> Self {
        let posts = history.reviews(Stamp::HERE).flat_map(|(answer, _)| &answer.posts);
        Self::Under(posts.map(|post| post.id.clone()).collect())
    }

    pub fn on_ticket(issue: &jira::Issue, replies: &[jira::Comment]) -> Self {
        let commands =
            replies.iter().filter(|reply| reply.is_from_staff(issue)).flat_map(|reply| {
                let by = reply.author.display_name.as_deref().unwrap_or(UNNAMED);
                let commands = typed(read_adf(&reply.body), by, &reply.id).into_iter();
                // The review has more readers than such a comment.
                commands.filter_map(|it| if reply.is_restricted { it.withheld() } else { Some(it) })
            });
        Self::Read(commands.collect())
    }

    /// Oldest first.
    pub async fn fetch(&self, run: &Run<'_>) -> Result<Vec<Command>, Error> {
        let posts = match self {
            Self::Read(commands) => return Ok(commands.clone()),
            Self::Under(posts) => posts.clone(),
        };
        let confluence = run.services.connectors.confluence(run.schedule.review_by)?;
        let replies = as_first_written(replies_under(&confluence, posts).await?);
        let in_reply = |reply: &Comment| {
            typed(read(reply.storage.as_bytes(), Format::Storage), &reply.author_id, &reply.id)
        };
        let mut commands: Vec<Command> = replies.iter().flat_map(in_reply).collect();

        let mut authors: Vec<&str> = commands.iter().map(|command| command.by.as_str()).collect();
        authors.sort_unstable();
        authors.dedup();
        // A dismissal counts even when the token may not read names.
        let names = confluence.display_names(&authors).await.unwrap_or_default();
        for command in &mut commands {
            command.by = names.get(&command.by).map_or(UNNAMED, String::as_str).to_owned();
        }
        Ok(commands)
    }
}

/// Each with its parent's id, level by level.
async fn replies_under(
    confluence: &Confluence,
    mut parents: Vec<String>,
) -> Result<Vec<(String, Comment)>, Error> {
    let (mut all, posts) = (Vec::new(), parents.len());
    while !parents.is_empty() {
        // Any one of them may hold a command, and a review that skips it would be wrong.
        if posts + all.len() > MAX_COMMENTS {
            return Err(Error::TooLarge(format!(
                "The page's reviews and their replies are more than the limit of {MAX_COMMENTS} \
                 comments. Delete old ones that hold no dismissal, then ask again."
            )));
        }
        let listings = stream::iter(parents).map(|id| async move {
            match confluence.replies(&id).await {
                // Deleted since it was listed, or a glitch. Going on could reopen dismissed
                // findings, and the next attempt lists the comments afresh.
                Err(Error::NotFound(_)) => {
                    let why = "Confluence did not give the replies to an earlier review, which \
                               may dismiss findings.";
                    Err(passing(why.into(), None))
                }
                other => Ok(Vec::from_iter(other?.into_iter().map(|reply| (id.clone(), reply)))),
            }
        });
        let replies: Vec<(String, Comment)> =
            listings.buffer_unordered(limits::CONCURRENT_CALLS).try_concat().await?;
        parents = replies.iter().map(|(_, reply)| reply.id.clone()).collect();
        all.extend(replies);
    }
    Ok(all)
}

/// The commands that a person typed. A reply that ends in a reference is a copy of our own post.
fn typed(reply: Result<Document, ReadError>, by: &str, id: &str) -> Vec<Command> {
    let lines = reply.map(|reply| reply.typed_lines()).unwrap_or_default();
    if lines.last().is_some_and(|line| Reference::parse(line).is_some()) {
        return Vec::new();
    }
    lines.iter().flat_map(|line| Command::all_in(line, by, id)).collect()
}

/// Confluence dates a reply by its last edit, and mending a typo must not make a command the newest.
/// A reply was first written before those listed after it, and before the replies to it.
fn as_first_written(replies: Vec<(String, Comment)>) -> Vec<Comment> {
    let mut earliest_under: HashMap<String, String> = HashMap::new();
    let redate = |(parent, mut reply): (String, Comment)| {
        let later = [&parent, &reply.id].into_iter().filter_map(|id| earliest_under.get(id));
        reply.written_at = later.fold(&reply.written_at, Ord::min).clone();
        earliest_under.insert(parent, reply.written_at.clone());
        reply
    };
    let mut replies: Vec<Comment> = replies.into_iter().rev().map(redate).collect();
    replies.sort_by_cached_key(|it| (it.written_at.clone(), it.id.len(), it.id.clone()));
    replies
}
