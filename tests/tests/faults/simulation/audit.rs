//! Checks what stands at a story's places against the promise. It shares no code with the pipeline.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex};

use regex::Regex;
use reqreview_tests::fakes::reviewer::REVISED;
use reqreview_tests::fakes::slack;

use super::story::{HOPELESS, Kind, Place, Story, TRICKY};
use crate::posts::VERIFIED;
use crate::world::{Mishap, Step, World};

static MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"story[0-9]+x").unwrap());

/// The markers of the documents on which a grader's verdict got through.
#[derive(Clone, Default)]
pub struct Graded(Arc<Mutex<HashSet<String>>>);

impl Graded {
    /// Passes the mishap on.
    pub fn note(&self, step: Step, mishap: Option<Mishap>) -> Option<Mishap> {
        if let (Step::Http(call), None) = (step, mishap)
            && step.asks_grader()
        {
            self.0
                .lock()
                .unwrap()
                .extend(MARKER.find(&call.text()).map(|it| it.as_str().to_owned()));
        }
        mishap
    }

    /// Ends all mishaps, and goes on watching the grader.
    pub fn watch(&self, world: &World) {
        let witness = self.clone();
        world.sabotage(move |step| witness.note(step, None));
    }
}

#[derive(Default)]
pub struct Tally {
    pub faults: Vec<String>,
    pub reviews: usize,
    pub notices: usize,
    pub later_parts: usize,
}

struct Post {
    text: String,
    /// The reference's words after the version.
    words: Vec<String>,
}

impl Post {
    fn new(text: String, reference: &str) -> Self {
        Self { words: reference.split(' ').skip(1).map(str::to_owned).collect(), text }
    }

    fn created_for(&self) -> &str {
        self.words[0].split('+').next().unwrap()
    }

    fn role(&self) -> &str {
        &self.words[1]
    }

    /// Its text's hash, its edition and when it was read. `None` unless it is part of a review.
    fn review(&self) -> Option<(&str, &str, u64)> {
        let [_, _, _, hash, edition, read_at, _, _] = &self.words[..] else { return None };
        Some((hash, edition, read_at.parse().unwrap()))
    }
}

fn posts(world: &World, place: &Place) -> Vec<Post> {
    let in_comment = |text: String| Post::new(text.clone(), text.lines().last().unwrap());
    let in_thread = |post: slack::Post| {
        let reference = &post.message["metadata"]["event_payload"]["reference"];
        Post::new(post.text(), reference.as_str().unwrap())
    };
    match place {
        Place::Atlassian(place) => world.texts(place).into_iter().map(in_comment).collect(),
        Place::Thread(said) => world.slack.posts(said).into_iter().map(in_thread).collect(),
    }
}

pub fn audit(world: &World, story: &Story, graded: &Graded) -> Tally {
    let mut tally = Tally::default();
    let all: Vec<Vec<Post>> = story.places.iter().map(|place| posts(world, place)).collect();
    for (at, posts) in all.iter().enumerate() {
        let faults = [
            duplicated(story, posts),
            lost(story, &all, at),
            posts.iter().find_map(|post| wrongly_verified(story, post, graded)),
            posts.iter().find_map(|post| misplaced(story, post, at)),
        ];
        let references: Vec<String> = posts.iter().map(|post| post.words.join(" ")).collect();
        let described =
            |fault| format!("{fault}, at place {at} of {}: {references:?}", story.marker);
        tally.faults.extend(faults.into_iter().flatten().map(described));
        tally.notices += posts.iter().filter(|post| post.role() == "notice").count();
        tally.reviews += first_parts(posts).count();
        tally.later_parts += posts.iter().filter(|post| post.text.contains(": part ")).count();
        if let Place::Thread(said) = &story.places[at]
            && world.slack.uploads(said).len() > 1
        {
            tally.faults.push(described("duplicated: the attachment".into()));
        }
    }
    tally
}

fn first_parts(posts: &[Post]) -> impl Iterator<Item = &Post> {
    posts.iter().filter(|post| post.words.last().unwrap().starts_with("1/"))
}

fn duplicated(story: &Story, posts: &[Post]) -> Option<String> {
    for (job, _) in &story.requests {
        let own =
            posts.iter().filter(|post| post.created_for() == job.id && post.role() != "spare");
        let (acknowledgements, answer): (Vec<_>, Vec<_>) =
            own.partition(|it| it.role() == "started");
        let parts = answer.len();
        let is_one_answer = answer.iter().zip(1..).all(|(post, part)| match post.review() {
            Some(_) => {
                post.words[..7] == answer[0].words[..7.min(answer[0].words.len())]
                    && post.words[7] == format!("{part}/{parts}")
            }
            None => parts == 1,
        });
        if acknowledgements.len() > 1 || !is_one_answer {
            return Some(format!("duplicated, cut off or mixed: {}", job.id));
        }
    }
    let is_forced = |post: &Post| {
        story.requests.iter().any(|(job, _)| job.force && post.words[0].contains(&job.id))
    };
    let reviews: Vec<&Post> = first_parts(posts).collect();
    reviews.windows(2).find_map(|pair| {
        let ((hash, _, read_at), (next_hash, _, next_read_at)) =
            (pair[0].review()?, pair[1].review()?);
        if next_read_at < read_at {
            return Some("an older review stands below a newer one".into());
        }
        let is_repeat = hash == next_hash && pair.iter().all(|post| post.role() == "final");
        (is_repeat && !is_forced(pair[1])).then(|| "duplicated: a review of unchanged text".into())
    })
}

/// A request is answered by a post that names it, or by a review of text read after it was made.
fn lost(story: &Story, all: &[Vec<Post>], at: usize) -> Option<String> {
    story.requests.iter().find_map(|(job, made_at)| {
        let names_it = |post: &&Post| post.words[0].contains(&job.id) && post.role() != "started";
        let is_later =
            |post: &Post| post.review().is_some_and(|(.., read_at)| read_at >= job.accepted_at);
        // A request that failed on its way to the page owes an answer only where it had got to.
        let stopped_short = (at + 1..=*made_at)
            .any(|nearer| all[nearer].iter().filter(names_it).any(|post| post.role() == "notice"));
        let is_owed = at <= *made_at && !stopped_short;
        let is_answered = all[at].iter().any(|post| names_it(&post) || is_later(post));
        (is_owed && !is_answered).then(|| format!("lost: {}", job.id))
    })
}

fn wrongly_verified(story: &Story, post: &Post, graded: &Graded) -> Option<String> {
    let shows_rejected_draft = story.difficulty == TRICKY
        && post.text.contains("Edge case")
        && !post.text.contains(REVISED);
    let is_unearned = story.difficulty == HOPELESS
        || shows_rejected_draft
        || !graded.0.lock().unwrap().contains(&story.marker);
    (post.text.contains(VERIFIED) && is_unearned).then(|| "wrongly called verified".into())
}

fn misplaced(story: &Story, post: &Post, at: usize) -> Option<String> {
    let is_counts_only = at == 2 || (at == 1 && story.kind == Kind::RestrictedPage);
    let mut markers = MARKER.find_iter(&post.text).map(|marker| marker.as_str());
    markers
        .find(|&marker| is_counts_only || marker != story.marker)
        .map(|marker| format!("{marker} is quoted"))
}
