//! Faults at any outside call, and the virtual clock that makes waiting for them free.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use reqreview_pipeline::MemoryQueue;
use reqreview_tests::fakes::server::{Answer, Call, Fault, Network};
use reqreview_triggers::{Queue, QueueError, QueueMessage};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use super::FUNCTION_TIME;

/// What can go wrong with one outside call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mishap {
    Error,
    Throttled(u64),
    Timeout,
    StoredThenError,
    StoredThenHungUp,
    StoredThenTimeout,
    CrashBefore,
    CrashAfter,
}

/// An outside call: to a fake, or to the queue.
#[derive(Debug, Clone, Copy)]
pub enum Step<'a> {
    Http(&'a Call),
    Send,
    /// Deleting the handled message. Whatever goes wrong before it, the message comes back.
    Delete,
}

impl Step<'_> {
    pub fn is(self, method: &str, path_end: &str) -> bool {
        matches!(self, Self::Http(call) if call.is(method, path_end))
    }

    pub fn posts_on_page(self) -> bool {
        self.is("POST", "/footer-comments")
    }

    pub fn posts_on_ticket(self) -> bool {
        self.is("POST", "/comment")
    }

    pub fn asks_model(self) -> bool {
        self.is("POST", "/chat/completions")
    }

    pub fn asks_grader(self) -> bool {
        matches!(self, Self::Http(call) if self.asks_model() && call.text().contains("\"objections\""))
    }
}

type Plan = Box<dyn FnMut(Step) -> Option<Mishap> + Send>;

/// Stands between the pipeline and everything outside it.
pub struct Saboteur {
    plan: Mutex<Plan>,
    crashes: watch::Sender<()>,
    /// When a call was last made, and until when one may be hanging.
    traffic: Mutex<(Instant, Instant)>,
    queue: Arc<MemoryQueue>,
}

impl Saboteur {
    pub fn start(network: &Network, queue: Arc<MemoryQueue>) -> Arc<Self> {
        let saboteur = Arc::new(Self {
            plan: Mutex::new(Box::new(|_| None)),
            crashes: watch::Sender::new(()),
            traffic: Mutex::new((Instant::now(), Instant::now())),
            queue,
        });
        let judge = Arc::clone(&saboteur);
        network.on_call(move |call| judge.judge(Step::Http(call)).map(Fault::from));
        tokio::spawn(Arc::clone(&saboteur).keep_time());
        saboteur
    }

    pub fn follow(&self, plan: Plan) {
        *self.plan.lock().unwrap() = plan;
    }

    /// Changes at the next crash.
    pub fn crashes(&self) -> watch::Receiver<()> {
        self.crashes.subscribe()
    }

    pub fn note_that_nothing_hangs(&self) {
        self.traffic.lock().unwrap().1 = Instant::now();
    }

    pub fn judge(&self, step: Step) -> Option<Mishap> {
        let mishap = self.plan.lock().unwrap()(step);
        let mut traffic = self.traffic.lock().unwrap();
        traffic.0 = Instant::now();
        match (mishap, step) {
            (_, Step::Delete) => {}
            (Some(Mishap::Timeout | Mishap::StoredThenTimeout), _) => {
                traffic.1 = traffic.0 + FUNCTION_TIME
            }
            (Some(Mishap::CrashBefore | Mishap::CrashAfter), _) => self.crashes.send_replace(()),
            _ => {}
        }
        mishap
    }

    /// A paused clock jumps to the next timer whenever the runtime waits, even for a socket. Small
    /// steps keep it from timing out a call that is under way. They grow while a call hangs.
    async fn keep_time(self: Arc<Self>) {
        loop {
            let (last_call, hangs_until) = *self.traffic.lock().unwrap();
            let quiet =
                if Instant::now() < hangs_until { last_call.elapsed() } else { Duration::ZERO };
            sleep((quiet / 20).clamp(Duration::from_millis(1), Duration::from_millis(100))).await;
        }
    }
}

impl From<Mishap> for Fault {
    fn from(mishap: Mishap) -> Self {
        match mishap {
            Mishap::Error => Self::status(503),
            Mishap::Throttled(seconds) => Self::throttled(seconds),
            Mishap::Timeout | Mishap::CrashBefore => Self::Hang,
            Mishap::StoredThenError => Self::StoreThenAnswer(Answer::new(502)),
            Mishap::StoredThenHungUp => Self::StoreThenHangUp,
            Mishap::StoredThenTimeout | Mishap::CrashAfter => Self::StoreThenHang,
        }
    }
}

impl Mishap {
    pub fn takes_effect(self) -> bool {
        !matches!(self, Self::Error | Self::Throttled(_) | Self::Timeout | Self::CrashBefore)
    }
}

#[async_trait]
impl Queue for Saboteur {
    async fn send(&self, message: QueueMessage) -> Result<(), QueueError> {
        let Some(mishap) = self.judge(Step::Send) else { return self.queue.send(message).await };
        if mishap.takes_effect() {
            self.queue.send(message).await?;
        }
        match Fault::from(mishap) {
            Fault::Hang | Fault::StoreThenHang => std::future::pending().await,
            _ => Err(QueueError("SQS is failing".into())),
        }
    }
}
