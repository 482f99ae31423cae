//! What people do. Each story has a document, and places, of its own.

use fastrand::Rng;
use reqreview_tests::fakes::model::Reply;
use reqreview_tests::fakes::reviewer::{Grading, Reviewer};
use reqreview_tests::fakes::slack::{BOT, CHANNEL, DM, Said};
use reqreview_triggers::Job;
use serde_json::json;

use crate::world::{World, faulty_sentences, paragraphs, reviewer};

/// In a document whose review the grader never passes.
pub const HOPELESS: &str = "hopeless";
/// In a document whose review the grader passes only once it is revised.
pub const TRICKY: &str = "tricky";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    DoubleClick,
    Forced,
    LongPage,
    EmptyPage,
    TicketItself,
    LinkedPage,
    RestrictedPage,
    Mention,
    Upload,
    LongMessage,
    SlackLink,
}

impl Kind {
    pub fn random(rng: &mut Rng) -> Self {
        use Kind::*;
        let usual = [
            DoubleClick,
            Forced,
            TicketItself,
            LinkedPage,
            RestrictedPage,
            Mention,
            Upload,
            SlackLink,
        ];
        let rare = [LongPage, LongMessage, EmptyPage];
        rng.choice([&usual[..], &usual, &usual, &rare].concat()).unwrap()
    }

    pub fn is_split(self) -> bool {
        matches!(self, Self::LongPage | Self::LongMessage)
    }

    pub fn ends_in_notice(self) -> bool {
        self == Self::EmptyPage
    }
}

#[derive(Debug, Clone)]
pub enum Place {
    /// A page's id or a ticket's key.
    Atlassian(String),
    Thread(Said),
}

pub struct Story {
    pub kind: Kind,
    /// In the document, and in no other story's.
    pub marker: String,
    pub difficulty: &'static str,
    /// The document's home comes first.
    pub places: Vec<Place>,
    /// Each with the place where it was made.
    pub requests: Vec<(Job, usize)>,
    edits: usize,
}

/// A world whose grader is as hard to please as each document says.
pub async fn world() -> World {
    let world = World::start().await;
    let graded = |grading| Reviewer { grading, ..reviewer() };
    let reviewers = [
        (HOPELESS, graded(Grading::NeverPasses)),
        (TRICKY, graded(Grading::RejectsFirstDraft)),
        ("", reviewer()),
    ];
    world.model.script(move |prompt| {
        let (_, reviewer) = reviewers.iter().find(|(word, _)| prompt.user.contains(word)).unwrap();
        Reply::Text(reviewer.answer(&prompt.user, &prompt.schema))
    });
    world
}

impl Story {
    pub async fn begin(world: &World, kind: Kind, number: usize) -> Self {
        let difficulty = match number % 7 {
            0 if !kind.is_split() => HOPELESS,
            1 if !kind.is_split() => TRICKY,
            _ => "plain",
        };
        let marker = format!("story{number}x");
        let mut story =
            Self { kind, marker, difficulty, places: Vec::new(), requests: Vec::new(), edits: 0 };
        let (sentences, key) = (story.sentences(), format!("PAY-{number}"));
        let (storage, text) = (paragraphs(&sentences), sentences.join("\n"));
        let (atlassian, slack) = (&world.atlassian, &world.slack);
        let linked = |storage: &str| {
            [world.linked_page(&key, storage), key.clone()].map(Place::Atlassian).to_vec()
        };
        story.places = match kind {
            Kind::DoubleClick | Kind::Forced | Kind::LongPage => {
                vec![Place::Atlassian(atlassian.add_page(&storage))]
            }
            Kind::EmptyPage => linked(""),
            Kind::LinkedPage | Kind::RestrictedPage => linked(&storage),
            Kind::TicketItself => {
                atlassian.add_ticket(&key, "Refunds", &text);
                vec![Place::Atlassian(key.clone())]
            }
            Kind::Mention => vec![Place::Thread(slack.reply(&slack.say(CHANNEL, text), BOT))],
            Kind::LongMessage => vec![Place::Thread(slack.say(DM, text))],
            Kind::Upload => {
                let message = json!({ "text": "", "files": [slack.add_file("spec.md", text)] });
                vec![Place::Thread(slack.say(DM, message))]
            }
            Kind::SlackLink => {
                let said = slack.say(CHANNEL, format!("{BOT} <{}/browse/{key}>", atlassian.url()));
                [linked(&storage), vec![Place::Thread(said)]].concat()
            }
        };
        if let (Kind::RestrictedPage, Place::Atlassian(page)) = (kind, &story.places[0]) {
            atlassian.change_page(page, |page| page.restricted_to = Some("group"));
        }
        for _ in 0..if kind == Kind::DoubleClick { 2 } else { 1 } {
            story.ask(world, story.places.len() - 1, kind == Kind::Forced).await;
        }
        story
    }

    /// Someone presses again, perhaps after an edit, or an old request is delivered once more.
    pub async fn go_on(&mut self, world: &World, rng: &mut Rng) {
        let Place::Atlassian(home) = self.places[0].clone() else {
            // Slack's last retry, which comes too late for the queue to drop.
            return world.redeliver(&self.requests[0].0).await;
        };
        match rng.u8(..8) {
            0 => return self.repeat_requests(world).await,
            1..=3 if self.kind != Kind::EmptyPage => {
                self.edits += 1;
                if self.kind == Kind::TicketItself {
                    world.atlassian.edit_ticket(&home, &self.sentences().join("\n"));
                } else {
                    world.atlassian.edit_page(&home, &paragraphs(&self.sentences()));
                }
            }
            _ => {}
        }
        self.ask(world, rng.usize(..self.places.len().min(2)), rng.u8(..8) == 0).await;
    }

    pub async fn repeat_requests(&self, world: &World) {
        for (job, _) in &self.requests {
            world.redeliver(job).await;
        }
    }

    async fn ask(&mut self, world: &World, at: usize, force: bool) {
        let job = match &self.places[at] {
            Place::Thread(said) => world.mention(said).await,
            Place::Atlassian(place) if force => world.force(place).await,
            Place::Atlassian(place) => world.press(place).await,
        };
        self.requests.push((job, at));
    }

    /// Edits alternate between two texts.
    fn sentences(&self) -> Vec<String> {
        let Self { marker, difficulty, .. } = self;
        let thing = ["Refunds", "Invoices"][self.edits % 2];
        let mut sentences =
            vec![format!("{thing} for {difficulty} {marker} shall be paid promptly.")];
        sentences.extend(faulty_sentences(match self.kind {
            Kind::LongPage => 36,
            Kind::LongMessage => 15,
            _ => 0,
        }));
        sentences
    }
}
