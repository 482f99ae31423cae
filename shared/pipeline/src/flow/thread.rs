//! A Slack mention or direct message.

use futures::future::{join, try_join};
use reqreview_connectors::slack::Message;
use reqreview_connectors::{Error, Slack};
use reqreview_document::{Document, read_slack};
use reqreview_triggers::SlackMessage;

use super::chat::{asks_for_review, is_command, is_pleasantry, opens_with_request};
use super::choice::{Choice, choose, is_caption};
use super::{Found, place_of};
use crate::content::Publication;
use crate::destination::thread;
use crate::history::History;
use crate::plan;
use crate::produce::{hash, produce};
use crate::reference::Stamp;
use crate::report::Ending;
use crate::run::Run;
use crate::source::Source;
use crate::target::{Target, all_answered};
use crate::work::Note;

const HELP: &str = "I found nothing to review. Send me requirements as text, as a file (Markdown, \
                    text, Word, PDF or HTML) or as a link to a Confluence page or Jira ticket, or \
                    mention me in the thread under them.";
const UNCHANGED: &str = "I checked again: the text is unchanged, so my review above stands. Send \
                         a new version to have it reviewed.";
const NO_COMMANDS: &str = "Findings cannot be dismissed or reopened in Slack. For a Confluence \
                           page, reply to the review on the page; for a Jira ticket, comment on \
                           the ticket. Then ask for the review again.";
const NOT_ASKED: &str = "I took that as a remark, and reviewed nothing. Send me requirements, or \
                         say \u{201c}review\u{201d} to have this thread's first message reviewed.";
const PARENT_NOT_REVIEWED: &str = "The message that starts this thread was not reviewed. To have \
                                   it reviewed, mention me with no other words.";
const MERE_TITLE: &str = "The message that starts this thread states no requirement. If the \
                          document is in a reply, send it again and mention me in that message.";

/// The messages around a request, as far as they could be read.
struct Conversation<'a> {
    request: &'a SlackMessage,
    messages: Vec<Message>,
    /// How a message mentions us.
    mention: Option<String>,
    /// Whether we posted in the thread before this request.
    have_we_spoken: bool,
}

pub async fn open(
    run: &Run<'_>,
    request: &SlackMessage,
    targets: &mut [Target],
) -> Result<Found, Error> {
    let slack = run.services.connectors.slack(run.schedule.review_by)?;
    let root_ts = request.thread_ts.as_ref().unwrap_or(&request.ts);
    let message = Message { json: request.message.clone() };
    let mut notes = Vec::new();
    let (read, choice) = join(
        thread::read(&slack, &request.channel, root_ts, &request.ts),
        choose(run, &slack, &message, &mut notes),
    )
    .await;
    let conversation = Conversation::new(run, request, read, &mut targets[0], &mut notes)?;
    if all_answered(run, targets) {
        return Ok(Found::Answered);
    }

    if is_command(&message) {
        return Ok(Found::Nothing(NO_COMMANDS.into()));
    }
    let is_remark =
        request.thread_ts.is_some() && !asks_for_review(&message, conversation.have_we_spoken);
    let chosen = match choice? {
        Some(choice) => Some((choice, request.ts.as_str())),
        None if is_remark => None,
        None => conversation
            .parent_choice(run, &slack, &mut notes)
            .await?
            .map(|it| (it, root_ts.as_str())),
    };
    let home = &mut targets[0];
    home.to.notes.extend(notes.into_iter().map(Note::from));
    let Some((choice, chosen_ts)) = chosen else {
        return Ok(Found::Nothing(if is_remark { NOT_ASKED } else { HELP }.into()));
    };
    let (label, document) = match choice {
        Choice::File { name, document } => (format!("the file {name}"), document),
        Choice::Text(document) if chosen_ts == request.ts => {
            let may_mean_parent = request.thread_ts.is_some() && opens_with_request(&document);
            home.to.notes.extend(may_mean_parent.then(|| PARENT_NOT_REVIEWED.to_owned().into()));
            ("your message".into(), document)
        }
        Choice::Text(document) => ("the message that starts this thread".into(), document),
        Choice::Link(link) => {
            let subject = place_of(run, &link).await?;
            acknowledge(run, &subject.to_string(), home).await?;
            return Ok(Found::Link { subject, requesters: vec![home.to.clone()] });
        }
    };
    let source =
        Source { context: conversation.context(chosen_ts), ..Source::new(label, document) };
    let standing =
        home.history.as_ref().and_then(|it| it.standing_review(Stamp::HERE, &hash(run, &source)));
    Ok(match standing {
        Some(answer) if answer.is_complete() => Found::Nothing(UNCHANGED.into()),
        _ => Found::Document(source.into()),
    })
}

/// The acknowledgement does not hold the model up. Its refusal stops it: nobody could be answered.
pub async fn acknowledge_and_produce(
    run: &Run<'_>,
    source: &Source,
    targets: &[Target],
) -> Result<(Publication, Ending), Error> {
    let mut thread = Target::new(run, targets[0].to.clone());
    thread.history.clone_from(&targets[0].history);
    let acknowledged = acknowledge(run, &source.label, &mut thread);
    // A failed review waits for the acknowledgement, lest the retry should post it again.
    let produced = async { Ok(produce(run, source, targets, None).await) };
    try_join(acknowledged, produced).await?.1
}

async fn acknowledge(run: &Run<'_>, label: &str, thread: &mut Target) -> Result<(), Error> {
    let text = format!("Reviewing {label}. The result will follow in this thread.");
    match thread.write(run, plan::Message::Acknowledgement(&text)).await {
        Err(refusal) if !refusal.is_passing() => Err(refusal),
        _ => Ok(()),
    }
}

impl<'a> Conversation<'a> {
    /// Also gives the thread its history. When Slack would not list it, the mention is all we have.
    fn new(
        run: &Run<'_>,
        request: &'a SlackMessage,
        read: Result<thread::Seen, Error>,
        home: &mut Target,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        match read {
            Ok(thread::Seen { history, thread, us }) => {
                home.history = Some(history);
                if !thread.is_complete {
                    notes.push("This thread is too long to read in full.".into());
                }
                let have_we_spoken = (thread.messages.iter())
                    .any(|it| it.ts() < request.ts.as_str() && thread::is_ours(us.as_ref(), it));
                let mention = us.map(|us| format!("<@{}", us.user_id));
                Ok(Self { request, messages: thread.messages, mention, have_we_spoken })
            }
            Err(failure @ Error::Credentials(_)) => Err(failure),
            Err(failure) if home.may_post_unseen(run, &failure) => {
                run.note_failure(&failure);
                home.history = Some(History::unseen(run));
                if request.thread_ts.is_some() {
                    notes.push(format!(
                        "The thread could not be read, so only your message was used. {failure}"
                    ));
                }
                Ok(Self { request, messages: Vec::new(), mention: None, have_we_spoken: false })
            }
            Err(failure) => Err(failure),
        }
    }

    fn mentions_us(&self, message: &Message) -> bool {
        self.mention.as_ref().is_some_and(|mention| message.text().contains(mention))
    }

    /// What the thread's first message offers, when a person wrote it.
    async fn parent_choice(
        &self,
        run: &Run<'_>,
        slack: &Slack,
        notes: &mut Vec<String>,
    ) -> Result<Option<Choice>, Error> {
        let is_parent =
            |message: &&Message| Some(message.ts()) == self.request.thread_ts.as_deref();
        let parent = self.messages.iter().find(is_parent).filter(|it| it.is_from_person());
        let Some(parent) = parent else { return Ok(None) };
        if let Some(choice) = choose(run, slack, parent, notes).await? {
            return Ok(Some(choice));
        }
        // Someone points at this text, so it need not look like a requirement. But words to us, or
        // beside a file that we could not open, are not the document.
        let is_to_us = self.request.channel.starts_with('D') || self.mentions_us(parent);
        let is_meant = !is_to_us && parent.files().is_empty();
        let document = read_slack(&parent.json).ok().filter(Document::has_prose);
        let document = document.filter(|_| is_meant);
        if document.as_ref().is_some_and(is_caption) {
            notes.push(MERE_TITLE.into());
            return Ok(None);
        }
        Ok(document.map(Choice::Text))
    }

    /// What people said about the document, other than to ask for a review.
    fn context(&self, document_ts: &str) -> Vec<String> {
        let is_context = |message: &&Message| {
            message.is_from_person()
                && ![document_ts, &self.request.ts].contains(&message.ts())
                && !self.mentions_us(message)
                && !is_pleasantry(message)
        };
        let text = |message: &Message| {
            let clauses = read_slack(&message.json).ok()?.clauses.into_iter();
            Some(clauses.map(|clause| clause.text).collect::<Vec<_>>().join(" "))
        };
        self.messages
            .iter()
            .filter(is_context)
            .filter_map(text)
            .filter(|it| !it.is_empty())
            .collect()
    }
}
