//! A FIFO queue in memory that behaves as SQS does, on tokio's clock.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use async_trait::async_trait;
use reqreview_triggers::{Queue, QueueError, QueueMessage};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::{MAX_RECEIVES, Outcome};

const DEDUPLICATION_WINDOW: Duration = Duration::from_secs(300);
const CAPACITY: usize = 10_000;

/// One message in flight for each group, deduplication, visibility, and dead letters.
pub struct MemoryQueue {
    visibility: Duration,
    contents: Mutex<Contents>,
    changed: Notify,
}

/// A received message. Unless it is settled, it comes back when its visibility lapses.
#[derive(Debug, Clone)]
pub struct Lease {
    number: u64,
    pub message: QueueMessage,
    pub receive_count: u32,
}

#[derive(Default)]
struct Contents {
    /// In the order sent, each with the time from which it can be received.
    waiting: Vec<(Lease, Instant)>,
    sent: u64,
    sent_at: HashMap<String, Instant>,
    dead_letters: Vec<QueueMessage>,
}

impl MemoryQueue {
    pub fn new(visibility: Duration) -> Self {
        Self { visibility, contents: Mutex::default(), changed: Notify::new() }
    }

    /// Waits for a message. Dropping the future loses none.
    pub async fn receive(&self) -> Lease {
        loop {
            let changed = self.changed.notified();
            match self.try_receive() {
                Ok(lease) => return lease,
                Err(Some(due)) => drop(timeout_at(due, changed).await),
                Err(None) => changed.await,
            }
        }
    }

    /// The next message, or else when one is due, if any is waiting.
    pub fn try_receive(&self) -> Result<Lease, Option<Instant>> {
        let now = Instant::now();
        let mut contents = self.contents();
        loop {
            let position = contents.next_visible(now)?;
            let (lease, visible_at) = &mut contents.waiting[position];
            if lease.receive_count < MAX_RECEIVES {
                lease.receive_count += 1;
                *visible_at = now + self.visibility;
                return Ok(lease.clone());
            }
            contents.bury(position);
        }
    }

    /// Does what Lambda and the worker do with a handled message.
    pub fn settle(&self, lease: &Lease, outcome: Outcome) {
        let mut contents = self.contents();
        let position = contents.waiting.iter().position(|(it, _)| it.number == lease.number);
        let Some(position) = position else { return };
        match outcome {
            Outcome::Done => drop(contents.waiting.remove(position)),
            Outcome::Retry(delay) if lease.receive_count < MAX_RECEIVES => {
                contents.waiting[position].1 = Instant::now() + delay;
            }
            Outcome::Retry(_) | Outcome::Unreadable => contents.bury(position),
        }
        self.changed.notify_waiters();
    }

    /// Receives and removes every message, in flight or not, in the order sent.
    pub fn take_all(&self) -> Vec<Lease> {
        let receive =
            |(lease, _): (Lease, _)| Lease { receive_count: lease.receive_count + 1, ..lease };
        self.contents().waiting.drain(..).map(receive).collect()
    }

    pub fn take_dead_letters(&self) -> Vec<QueueMessage> {
        std::mem::take(&mut self.contents().dead_letters)
    }

    /// Whether nothing is waiting or in flight.
    pub fn is_empty(&self) -> bool {
        self.contents().waiting.is_empty()
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().expect("nothing panics while it holds the queue")
    }
}

impl Contents {
    /// Only the first message of a group can be received.
    fn next_visible(&self, now: Instant) -> Result<usize, Option<Instant>> {
        let mut groups = HashSet::new();
        let mut due = None;
        for (position, (lease, visible_at)) in self.waiting.iter().enumerate() {
            if groups.insert(&lease.message.group) {
                if *visible_at <= now {
                    return Ok(position);
                }
                due = Some(due.unwrap_or(*visible_at).min(*visible_at));
            }
        }
        Err(due)
    }

    fn bury(&mut self, position: usize) {
        let (lease, _) = self.waiting.remove(position);
        self.dead_letters.push(lease.message);
    }
}

#[async_trait]
impl Queue for MemoryQueue {
    async fn send(&self, message: QueueMessage) -> Result<(), QueueError> {
        let now = Instant::now();
        let mut contents = self.contents();
        if message.body.len() > QueueMessage::MAX_BYTES {
            return Err(QueueError("the message is too large".into()));
        }
        if contents.waiting.len() >= CAPACITY {
            return Err(QueueError(format!("{CAPACITY} jobs are waiting already")));
        }
        contents.sent_at.retain(|_, sent_at| now - *sent_at < DEDUPLICATION_WINDOW);
        if !contents.sent_at.contains_key(&message.deduplication_id) {
            contents.sent_at.insert(message.deduplication_id.clone(), now);
            contents.sent += 1;
            let lease = Lease { number: contents.sent, message, receive_count: 0 };
            contents.waiting.push((lease, now));
            self.changed.notify_waiters();
        }
        Ok(())
    }
}
