//! A seeded walk of edits, moves, commands and presses with a failing model. After each press, the
//! comment is compared with what the author knows to be true.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use reqreview_review::Severity;
use reqreview_tests::fakes::atlassian::Person;
use reqreview_tests::fakes::model::{Failure, Reply};
use reqreview_tests::fakes::reviewer::{Gap, Grading, OUT_OF_SCOPE, Reviewer, section};

use crate::posts::{CHECKED_AGAIN, VERIFIED, assert_says, dismissed_id, open_id};
use crate::world::World;

const WALKS: u64 = 10;
const WORDS: [&str; 4] = ["robust", "scalable", "adequate", "user-friendly"];
const GAP: &str = "double refunds";
const SECTIONS: [&str; 3] = ["Free plan", "Paid plan", OUT_OF_SCOPE];

/// The one sentence that can hold a vague word.
#[derive(Clone, PartialEq)]
struct Sentence {
    word: &'static str,
    subject: String,
    edits: usize,
    is_vague: bool,
    section: usize,
}

impl Sentence {
    fn text(&self) -> String {
        let quality = if self.is_vague { self.word } else { "green" };
        format!("The {} must be {quality} in zone {}.", self.subject, self.edits)
    }
}

/// Faults are named by their vague word, or by the gap's topic.
struct Author {
    world: World,
    page: String,
    random: Rng,
    sentences: Vec<Sentence>,
    settles_gap: bool,
    /// As they stood at the last press.
    pressed: Vec<Sentence>,
    dismissals: BTreeSet<String>,
    reopened: BTreeSet<String>,
    /// The id of each fault that a model has shown since the last verified review, or in it.
    known: BTreeMap<&'static str, String>,
    /// A review of the whole text counts fewer fixes, and the next one makes up for none.
    was_forced: bool,
}

impl Author {
    async fn new(seed: u64) -> Self {
        let (world, mut random) = (World::start().await, Rng::with_seed(seed));
        let sentences = Vec::from(WORDS.map(|word| {
            let subject = (0..60).map(|_| random.lowercase()).collect();
            Sentence { word, subject, edits: 0, is_vague: true, section: random.usize(..3) }
        }));
        Self {
            page: world.atlassian.add_page(""),
            world,
            random,
            pressed: sentences.clone(),
            sentences,
            settles_gap: false,
            dismissals: BTreeSet::new(),
            reopened: BTreeSet::new(),
            known: BTreeMap::new(),
            was_forced: false,
        }
    }

    fn storage(&self) -> String {
        let mut storage = "<p>Cards are taken.</p>".to_owned();
        if self.settles_gap {
            storage += "<p>An order is refunded only once.</p>";
        }
        for (section, title) in SECTIONS.iter().enumerate() {
            let here = self.sentences.iter().filter(|it| it.section == section);
            storage += &format!("<h1>{title}</h1>");
            storage.extend(here.map(|it| format!("<p>{}</p>", it.text())));
        }
        storage
    }

    fn faults(&self) -> BTreeSet<&'static str> {
        let in_scope = self.sentences.iter().filter(|it| SECTIONS[it.section] != OUT_OF_SCOPE);
        let vague = in_scope.filter(|it| it.is_vague).map(|it| it.word);
        vague.chain((!self.settles_gap).then_some(GAP)).collect()
    }

    fn act(&mut self) {
        let place = self.random.usize(..WORDS.len());
        let sentence = &mut self.sentences[place];
        match self.random.u8(..8) {
            0 => sentence.edits += 1,
            1 => sentence.is_vague ^= true,
            2 => sentence.section = self.random.usize(..3),
            3 => self.sentences.swap(0, place),
            4 => self.settles_gap ^= true,
            _ => self.command(),
        }
    }

    /// Dismisses or reopens a finding of the newest review.
    fn command(&mut self) {
        let Some(post) = self.world.atlassian.posts(&self.page).pop() else { return };
        let title = title(self.random.choice([&WORDS[..], &[GAP]].concat()).unwrap());
        let command = if let Some(id) = open_id(&post.text(), &title) {
            self.dismissals.insert(id.clone());
            format!("dismiss {id}: agreed")
        } else if let Some(id) = dismissed_id(&post.text(), &title) {
            self.dismissals.remove(&id);
            self.reopened.insert(id.clone());
            format!("reopen {id}")
        } else {
            return;
        };
        self.world.atlassian.say(&post.id, Person::AUTHOR, &command);
    }

    fn choose_model(&mut self) {
        let mood = self.random.u8(..9);
        let reviewer = Reviewer {
            faults: Some(WORDS.map(|word| (word.to_owned(), Severity::High)).to_vec()),
            gaps: vec![Gap { topic: GAP.into(), settled_by: "only once".into() }],
            grading: if mood == 0 { Grading::NeverPasses } else { Grading::Passes },
            ..Reviewer::default()
        };
        self.world.model.script(move |prompt| {
            let fields = &prompt.schema["properties"];
            match mood {
                1 => Reply::Fail(Failure::OutOfCredit),
                2 if fields["criteria"].is_object() => Reply::Refusal,
                3 if fields["summary"].is_object() => Reply::Refusal,
                4 if !section(&prompt.user, "Judge").is_empty() => Reply::Refusal,
                _ => Reply::Text(reviewer.answer(&prompt.user, &prompt.schema)),
            }
        });
    }

    /// Returns the newest review.
    async fn press(&mut self) -> String {
        let before = self.world.texts(&self.page).pop().unwrap_or_default();
        for sentence in &self.sentences {
            if self.pressed.iter().all(|it| it.text() != sentence.text()) {
                let title = title(sentence.word);
                let shown = open_id(&before, &title).or_else(|| dismissed_id(&before, &title));
                for id in shown.iter().chain(self.known.get(sentence.word)) {
                    self.dismissals.remove(id);
                }
            }
        }
        self.pressed = self.sentences.clone();
        self.world.atlassian.edit_page(&self.page, &self.storage());
        self.choose_model();
        if self.random.u8(..8) == 0 {
            self.was_forced = true;
            self.world.force(&self.page).await;
        } else {
            self.world.press(&self.page).await;
        }
        self.world.drain().await;
        self.world.texts(&self.page).pop().unwrap()
    }

    fn check(&mut self, review: &str) {
        let (mut open, mut shown) = (BTreeSet::new(), BTreeMap::new());
        for fault in WORDS.into_iter().chain([GAP]) {
            let ids = [open_id(review, &title(fault)), dismissed_id(review, &title(fault))];
            let id = match ids {
                [Some(id), None] if !self.dismissals.contains(&id) => {
                    open.insert(fault);
                    id
                }
                [None, Some(id)] if self.dismissals.contains(&id) => id,
                [None, None] => continue,
                _ => panic!("{fault} is wrongly open or dismissed:\n{review}"),
            };
            assert!(self.known.get(fault).is_none_or(|known| *known == id), "{fault}:\n{review}");
            shown.insert(fault, id);
        }
        if !review.contains(VERIFIED) {
            assert!(!review.contains("verified, ready"), "{review}");
            self.known.extend(shown.into_iter().filter(|_| review.contains("unverified")));
            return;
        }
        let faults = self.faults();
        // A finding that was dismissed goes out of scope with its clause, and can be reopened there.
        let may_be_open = |fault| faults.contains(fault) || self.reopened.contains(&shown[fault]);
        let is_complete = faults.iter().all(|fault| shown.contains_key(fault));
        assert!(is_complete && open.iter().all(may_be_open), "not {faults:?}:\n{review}");
        assert_eq!(review.contains("verified, ready"), open.is_empty(), "{review}");
        if !self.was_forced && !self.known.is_empty() && !review.contains(CHECKED_AGAIN) {
            let fixed = self.known.keys().filter(|fault| !shown.contains_key(*fault)).count();
            let new = open.iter().filter(|fault| !self.known.contains_key(*fault)).count();
            let (still_open, dismissed) = (open.len() - new, shown.len() - open.len());
            let counts =
                format!("{fixed} fixed, {still_open} still open, {new} new, {dismissed} dismissed");
            assert_says(review, &[&counts]);
        }
        (self.known, self.was_forced) = (shown, false);
    }
}

fn title(fault: &str) -> String {
    if fault == GAP { format!("Gap: {GAP}") } else { format!("“{fault}”") }
}

#[tokio::test(start_paused = true)]
async fn every_review_of_a_changing_page_tells_the_truth() {
    let mut verified = 0;
    for seed in 0..WALKS {
        let mut author = Author::new(seed).await;
        for press in 0..12 {
            for _ in 0..author.random.usize(..4) {
                author.act();
            }
            let review = author.press().await;
            println!("seed {seed}, press {press}: {}", author.storage());
            author.check(&review);
            verified += u64::from(review.contains(VERIFIED));
        }
    }
    assert!((4 * WALKS..9 * WALKS).contains(&verified), "{verified}");
}
