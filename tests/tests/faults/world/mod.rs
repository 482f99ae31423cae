//! The real pipeline in this process, with the fakes and an in-memory queue, on a virtual clock.
//! Tests that use it start with tokio's time paused.

mod documents;
mod saboteur;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use reqreview_pipeline::{Ending, Handled, Lease, MemoryQueue, Outcome, Pipeline, Received};
use reqreview_review::Standards;
use reqreview_settings::Settings;
use reqreview_tests::fakes::atlassian::{FakeAtlassian, SPACE};
use reqreview_tests::fakes::model::FakeModel;
use reqreview_tests::fakes::server::Network;
use reqreview_tests::fakes::slack::{FakeSlack, Said};
use reqreview_triggers::{Job, Queue, QueueMessage, Trigger};
use tokio::time::{Instant, advance};

pub use documents::*;
pub use saboteur::{Mishap, Step};

use saboteur::Saboteur;

pub const FUNCTION_TIME: Duration = Duration::from_secs(300);

pub struct World {
    pub atlassian: FakeAtlassian,
    pub slack: FakeSlack,
    pub model: FakeModel,
    pub network: Network,
    pub queue: Arc<MemoryQueue>,
    pub pipeline: Pipeline,
    pub function_time: Duration,
    saboteur: Arc<Saboteur>,
    handled: Mutex<Vec<Handled>>,
}

impl World {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// `overrides` win over the fakes' own settings. An empty value unsets.
    pub async fn with(overrides: &[(&str, &str)]) -> Self {
        let network = Network::default();
        let atlassian = FakeAtlassian::start(&network).await;
        let slack = FakeSlack::start(&network).await;
        let model = FakeModel::start(&network).await;
        model.set_reviewer(reviewer());
        let queue = Arc::new(MemoryQueue::new(FUNCTION_TIME + Duration::from_secs(60)));
        let saboteur = Saboteur::start(&network, Arc::clone(&queue));

        let fakes = [atlassian.settings(), slack.settings(), model.settings()].concat();
        let pairs = fakes.iter().map(|(name, value)| (*name, value.as_str()));
        let pairs = pairs.chain([("QUOTABLE_SPACES", SPACE)]).chain(overrides.iter().copied());
        let pipeline =
            Pipeline::new(Settings::from_pairs(pairs), Standards::default(), saboteur.clone())
                .await;
        let (function_time, handled) = (FUNCTION_TIME, Mutex::default());
        Self { atlassian, slack, model, network, queue, pipeline, function_time, saboteur, handled }
    }

    /// Replaces the plan of what goes wrong.
    pub fn sabotage(&self, plan: impl FnMut(Step) -> Option<Mishap> + Send + 'static) {
        self.saboteur.follow(Box::new(plan));
    }

    pub fn fail_always(&self, is_hit: fn(Step) -> bool, mishap: Mishap) {
        self.sabotage(move |step| is_hit(step).then_some(mishap));
    }

    /// Counts from 1.
    pub fn fail_nth(&self, nth: usize, is_hit: fn(Step) -> bool, mishap: Mishap) {
        let mut seen = 0;
        self.sabotage(move |step| {
            seen += usize::from(is_hit(step));
            (is_hit(step) && seen == nth).then_some(mishap)
        });
    }

    pub fn heal(&self) {
        self.sabotage(|_| None);
    }

    /// A page with a ticket that links it.
    pub fn linked_page(&self, key: &str, storage: &str) -> String {
        let page = self.atlassian.add_page(storage);
        self.link_ticket(key, &page);
        page
    }

    pub fn link_ticket(&self, key: &str, page: &str) {
        self.atlassian.add_ticket(key, "Refunds", "");
        self.atlassian.link(key, page);
    }

    /// `place` is a page's id or a ticket's key.
    pub async fn press(&self, place: &str) -> Job {
        self.accept(button(place), false).await
    }

    pub async fn force(&self, place: &str) -> Job {
        self.accept(button(place), true).await
    }

    pub async fn mention(&self, said: &Said) -> Job {
        self.accept(Trigger::Slack(said.queued()), false).await
    }

    async fn accept(&self, trigger: Trigger, force: bool) -> Job {
        let job = Job::new(trigger, force, SystemTime::UNIX_EPOCH.elapsed().unwrap());
        self.queue
            .send(QueueMessage::new(job.trigger.group(), job.id.clone(), &job))
            .await
            .unwrap();
        job
    }

    /// The same job once more, past the queue's deduplication, as Slack's last retry is.
    pub async fn redeliver(&self, job: &Job) {
        let mut job = job.clone();
        if let Trigger::Slack(message) = &mut job.trigger {
            message.is_retry = true;
        }
        self.resend(QueueMessage::new(job.trigger.group(), String::new(), &job)).await;
    }

    pub async fn resend(&self, message: QueueMessage) {
        let deduplication_id = fastrand::u64(..).to_string();
        self.queue.send(QueueMessage { deduplication_id, ..message }).await.unwrap();
    }

    pub async fn press_and_drain(&self, place: &str) {
        self.press(place).await;
        self.drain().await;
    }

    /// Waits for the next message and handles it. `None` when the worker crashed, or none is left.
    pub async fn receive_one(&self) -> Option<Handled> {
        self.handle(self.next_lease().await?).await
    }

    pub async fn drain(&self) {
        while let Some(lease) = self.next_lease().await {
            self.handle(lease).await;
        }
    }

    /// [`Self::drain`] with several workers, all of which die in a crash.
    pub async fn drain_with(&self, workers: usize) {
        while let Some(first) = self.next_lease().await {
            let work = async |mut lease: Option<Lease>| {
                while let Some(held) = lease.take().or_else(|| self.queue.try_receive().ok()) {
                    self.handle(held).await;
                }
            };
            let leases = [Some(first)].into_iter().chain(std::iter::repeat(None)).take(workers);
            futures::future::join_all(leases.map(work)).await;
        }
    }

    async fn next_lease(&self) -> Option<Lease> {
        self.saboteur.note_that_nothing_hangs();
        loop {
            match self.queue.try_receive() {
                Ok(lease) => return Some(lease),
                Err(due) => advance(due?.saturating_duration_since(Instant::now())).await,
            }
        }
    }

    async fn handle(&self, lease: Lease) -> Option<Handled> {
        let mut crashes = self.saboteur.crashes();
        let deadline = Instant::now() + self.function_time;
        let received =
            Received { body: &lease.message.body, receive_count: lease.receive_count, deadline };
        let handled = tokio::select! {
            biased;
            _ = crashes.changed() => return None,
            handled = self.pipeline.handle(received) => handled,
        };
        assert!(Instant::now() < deadline, "the job outran its deadline: {:?}", handled.report);
        let is_lost = handled.outcome == Outcome::Done
            && self.saboteur.judge(Step::Delete).is_some_and(|mishap| !mishap.takes_effect());
        if !is_lost {
            self.queue.settle(&lease, handled.outcome);
        }
        self.handled().push(handled.clone());
        Some(handled)
    }

    /// Every receive that ran to its end.
    pub fn handled(&self) -> MutexGuard<'_, Vec<Handled>> {
        self.handled.lock().unwrap()
    }

    pub fn endings(&self) -> Vec<Ending> {
        self.handled().iter().map(|handled| handled.report.ending).collect()
    }

    /// How many reviews the model was paid for, where each is graded once.
    pub fn model_reviews(&self) -> usize {
        self.network.calls().iter().filter(|call| Step::Http(call).asks_grader()).count()
    }

    /// What a reader sees of each of our comments on a page or a ticket.
    pub fn texts(&self, place: &str) -> Vec<String> {
        self.atlassian.posts(place).iter().map(|post| post.text()).collect()
    }

    #[track_caller]
    pub fn only_text(&self, place: &str) -> String {
        let mut texts = self.texts(place);
        assert_eq!(texts.len(), 1, "{texts:#?}");
        texts.remove(0)
    }

    pub fn replies(&self, said: &Said) -> Vec<String> {
        self.slack.posts(said).iter().map(|post| post.text()).collect()
    }
}

fn button(place: &str) -> Trigger {
    if place.contains('-') {
        Trigger::Jira { issue_key: place.into() }
    } else {
        Trigger::Confluence { page_id: place.into() }
    }
}
