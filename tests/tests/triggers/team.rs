//! A team with the reviewer deployed, and what its people do.

use std::ops::Deref;

use reqreview_review::Severity;
use reqreview_tests::fakes::atlassian::{CLOUD_ID, Comment, Token};
use reqreview_tests::fakes::reviewer::Reviewer;
use reqreview_tests::fakes::slack::Said;
use reqreview_tests::harness::{Options, Stack};

/// How the review of a [`requirement`] opens.
pub const VERDICT: &str = "(automated): verified, not ready. 1 finding: 1 high.";

/// A sentence with one fault. Its `marker` shows where it has been quoted.
pub fn requirement(marker: &str) -> String {
    format!("The service shall refund {marker} orders promptly.")
}

pub fn storage(marker: &str) -> String {
    format!("<p>{}</p>", requirement(marker))
}

pub struct Team(Stack);

impl Deref for Team {
    type Target = Stack;

    fn deref(&self) -> &Stack {
        &self.0
    }
}

impl Team {
    pub async fn start() -> Self {
        Self::with(Options::default()).await
    }

    pub async fn with(options: Options) -> Self {
        let stack = Stack::with(options).await;
        stack.model.set_reviewer(faulting(["promptly"]));
        Self(stack)
    }

    pub async fn with_token(token: Token) -> Self {
        let cloud_id = if token == Token::Classic { "" } else { CLOUD_ID };
        let team = Self::with(Options::default().set("ATLASSIAN_CLOUD_ID", cloud_id)).await;
        team.atlassian.site().token = token;
        team
    }

    /// Works off the queue, where no job may fail. Returns how many there were.
    pub async fn settle(&self) -> usize {
        let deliveries = self.drain().await;
        assert!(deliveries.iter().all(|delivery| delivery.succeeded), "{deliveries:#?}");
        deliveries.len()
    }

    /// Presses the button on a page, by its id, or on a ticket, by its key, and waits.
    pub async fn review(&self, place: &str) {
        if place.contains('-') {
            self.press_ticket(place).await;
        } else {
            self.press_page(place).await;
        }
        self.settle().await;
    }

    /// Adds a ticket with no text of its own that links the page.
    pub fn ticket_for(&self, page: &str) -> String {
        let key = format!("PAY-{page}");
        self.atlassian.add_ticket(&key, "Refunds", "");
        self.atlassian.link(&key, page);
        key
    }

    #[track_caller]
    pub fn only_post(&self, place: &str) -> Comment {
        let mut posts = self.atlassian.posts(place);
        assert_eq!(
            posts.len(),
            1,
            "at {place}: {:#?}",
            Vec::from_iter(posts.iter().map(Comment::text))
        );
        posts.remove(0)
    }

    pub async fn send(&self, said: &Said) {
        assert_eq!(self.send_slack(&said.event()).await.status, 200);
    }

    /// Sends the message's event and returns the text of the bot's new posts in its thread.
    pub async fn ask(&self, said: &Said) -> Vec<String> {
        self.send(said).await;
        self.settle().await;
        self.answers(said)
    }

    pub fn answers(&self, said: &Said) -> Vec<String> {
        let posts = self.slack.posts(said).into_iter().filter(|post| post.ts > said.ts);
        posts.map(|post| post.text()).collect()
    }

    /// All that the model was sent since this was last asked.
    pub fn prompts(&self) -> String {
        self.model.take_exchanges().into_iter().map(|exchange| exchange.prompt.user).collect()
    }
}

pub fn faulting<'a>(words: impl IntoIterator<Item = &'a str>) -> Reviewer {
    let faults = words.into_iter().map(|word| (word.to_owned(), Severity::High)).collect();
    Reviewer { faults: Some(faults), ..Reviewer::default() }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

#[track_caller]
pub fn assert_omits(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!text.contains(phrase), "{phrase:?} in:\n{text}");
    }
}

/// The text is the full review of `requirement(marker)`.
#[track_caller]
pub fn assert_reviews(text: &str, marker: &str) {
    assert_says(text, &[VERDICT, &format!("refund {marker} orders"), "Resolved by"]);
}

/// The bot said what it is reviewing, then posted that review as a new reply.
#[track_caller]
pub fn assert_thread_reviews(answers: &[String], marker: &str) {
    assert_eq!(answers.len(), 2, "{answers:#?}");
    assert_says(&answers[0], &["Reviewing"]);
    assert_reviews(&answers[1], marker);
}

/// The bot posted one line, which is no review.
#[track_caller]
pub fn assert_thread_hears(answers: &[String], phrases: &[&str]) {
    let notices: Vec<_> = answers.iter().filter(|answer| !answer.contains("Reviewing")).collect();
    assert_eq!(notices.len(), 1, "{answers:#?}");
    assert_says(notices[0], phrases);
    assert_omits(notices[0], &["verified"]);
}
