//! A team with the reviewer deployed, and what its people do.

use reqreview_review::Severity;
use reqreview_tests::fakes::atlassian::{Comment, FakeAtlassian, SPACE, Token};
use reqreview_tests::fakes::model::FakeModel;
use reqreview_tests::fakes::reviewer::Reviewer;
use reqreview_tests::fakes::server::Network;
use reqreview_tests::fakes::slack::{FakeSlack, Said};
use reqreview_tests::harness::{Deployment, Options};

/// How the review of a [`requirement`] opens.
pub const VERDICT: &str = "(automated): verified, not ready. 1 finding: 1 high.";

/// A sentence with one fault. Its `marker` shows where it has been quoted.
pub fn requirement(marker: &str) -> String {
    format!("The service shall refund {marker} orders promptly.")
}

pub fn storage(marker: &str) -> String {
    format!("<p>{}</p>", requirement(marker))
}

pub struct Team {
    pub atlassian: FakeAtlassian,
    pub slack: FakeSlack,
    pub model: FakeModel,
    pub network: Network,
    pub deployment: Deployment,
}

impl Team {
    pub async fn start() -> Self {
        Self::with(Token::Classic, Options::default()).await
    }

    pub async fn with(token: Token, options: Options) -> Self {
        let network = Network::default();
        let atlassian = FakeAtlassian::start(&network).await;
        atlassian.site().token = token;
        let slack = FakeSlack::start(&network).await;
        let model = FakeModel::start(&network).await;
        model.set_reviewer(faulting(["promptly"]));
        let options = options
            .defaults([("QUOTABLE_SPACES", SPACE.to_owned())])
            .defaults([atlassian.settings(), slack.settings(), model.settings()].concat());
        Self { atlassian, slack, model, network, deployment: Deployment::start(options).await }
    }

    /// Works off the queue, where no job may fail. Returns how many there were.
    pub async fn settle(&self) -> usize {
        let deliveries = self.deployment.drain().await;
        assert!(deliveries.iter().all(|delivery| delivery.succeeded), "{deliveries:#?}");
        deliveries.len()
    }

    /// Presses the button on a page, by its id, or on a ticket, by its key.
    pub async fn press(&self, place: &str) {
        if place.contains('-') {
            self.deployment.press_ticket(place).await;
        } else {
            self.deployment.press_page(place).await;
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
        assert_eq!(self.deployment.send_slack(&said.event()).await.status, 200);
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
