//! The real pipeline under a fault at every outside call in turn, then under random mixes.

mod audit;
mod story;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;

use crate::world::{Mishap, Step, World};
use audit::{Graded, audit};
use story::{Kind, Story};

/// `SIMULATION_SEED` picks other mixes.
const SEED: u64 = 4;
const MIXED_JOBS: usize = 1_000;
const STORIES_AT_ONCE: usize = 6;
const WORKERS: usize = 3;

const IN_TURN: [Mishap; 5] = [
    Mishap::Error,
    Mishap::Timeout,
    Mishap::StoredThenHungUp,
    Mishap::CrashBefore,
    Mishap::CrashAfter,
];

/// Tells a story once for each of its calls and each mishap. One mishap never costs the review.
async fn fail_each_call_in_turn(kind: Kind) {
    let world = story::world().await;
    let graded = Graded::default();
    let (mut runs, mut calls) = (0, 0);
    loop {
        for mishap in IN_TURN {
            runs += 1;
            let seen = Arc::new(AtomicUsize::new(0));
            let (counter, witness, mut outage) = (Arc::clone(&seen), graded.clone(), None);
            world.sabotage(move |step| {
                let is_its_turn = counter.fetch_add(1, Ordering::Relaxed) == calls;
                // The clients absorb a single error, so this one lasts as long as they retry.
                if is_its_turn && mishap == Mishap::Error {
                    outage = Some((endpoint(step), 3));
                }
                let is_down = outage.as_mut().is_some_and(|(down, errors_left)| {
                    *down == endpoint(step) && std::mem::replace(errors_left, *errors_left - 1) > 0
                });
                witness.note(step, (is_its_turn || is_down).then_some(mishap))
            });
            let story = Story::begin(&world, kind, runs).await;
            world.drain().await;
            graded.watch(&world);
            story.repeat_requests(&world).await;
            world.drain().await;

            let context = format!("{kind:?} with {mishap:?} at call {calls}");
            let tally = audit(&world, &story, &graded);
            assert_eq!(tally.faults, [""; 0], "{context}");
            assert_eq!(tally.notices > 0, kind.ends_in_notice(), "{context}");
            assert!(world.queue.take_dead_letters().is_empty(), "{context}");
            forget(&world);
            if seen.load(Ordering::Relaxed) <= calls {
                // This run was over before the mishap's turn came.
                assert!(calls > 2, "{context}: no call was seen");
                assert_eq!(tally.later_parts > 0, kind.is_split(), "{context}");
                return println!("{kind:?}: {calls} calls, {runs} runs");
            }
        }
        calls += 1;
    }
}

fn endpoint(step: Step) -> String {
    match step {
        Step::Http(call) => format!("{} {}", call.method, call.path),
        // Failed three times, a send would use up the job's attempts, and a delete its receives.
        Step::Send | Step::Delete => fastrand::u64(..).to_string(),
    }
}

fn forget(world: &World) {
    world.network.take_calls();
    world.model.take_exchanges();
    world.handled().clear();
}

macro_rules! in_turn {
    ($($test:ident: $kind:ident,)+) => {$(
        #[tokio::test(start_paused = true)]
        async fn $test() {
            fail_each_call_in_turn(Kind::$kind).await;
        }
    )+};
}

in_turn! {
    each_call_of_a_double_click: DoubleClick,
    each_call_of_a_forced_review: Forced,
    each_call_of_a_split_review: LongPage,
    each_call_of_a_notice: EmptyPage,
    each_call_of_a_ticket: TicketItself,
    each_call_of_a_linked_page: LinkedPage,
    each_call_of_a_slack_upload: Upload,
    each_call_of_a_split_slack_review: LongMessage,
    each_call_of_a_slack_link: SlackLink,
}

/// Each call fails by chance, and now and then a whole endpoint stays down for a while.
fn random_mishaps(
    mut rng: Rng,
    graded: Graded,
    count: Arc<AtomicUsize>,
) -> impl FnMut(Step) -> Option<Mishap> {
    let chance = [0.02, 0.05, 0.1, 0.2][rng.usize(..4)];
    let mut outage: Option<(String, u32)> = None;
    move |step| {
        let mishap = match &mut outage {
            Some((down, left @ 1..)) if *down == endpoint(step) => {
                *left -= 1;
                Some(Mishap::Error)
            }
            _ if rng.f64() < chance => {
                if rng.u8(..8) == 0 {
                    outage = Some((endpoint(step), rng.u32(3..20)));
                }
                let more = [
                    Mishap::Throttled(1),
                    Mishap::Throttled(60),
                    Mishap::StoredThenError,
                    Mishap::StoredThenTimeout,
                ];
                rng.choice([&IN_TURN[..], &more].concat())
            }
            _ => None,
        };
        count.fetch_add(usize::from(mishap.is_some()), Ordering::Relaxed);
        graded.note(step, mishap)
    }
}

#[tokio::test(start_paused = true)]
async fn a_thousand_jobs_under_random_faults_are_each_answered_once() {
    let seed = std::env::var("SIMULATION_SEED").map_or(SEED, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let world = story::world().await;
    let (graded, mishaps) = (Graded::default(), Arc::new(AtomicUsize::new(0)));
    let (mut jobs, mut told, mut reviews, mut notices, mut dead_letters) = (0, 0, 0, 0, 0);
    while jobs < MIXED_JOBS {
        world.sabotage(random_mishaps(rng.fork(), graded.clone(), Arc::clone(&mishaps)));
        let mut stories = Vec::new();
        for _ in 0..STORIES_AT_ONCE {
            told += 1;
            stories.push(Story::begin(&world, Kind::random(&mut rng), told).await);
        }
        for _ in 0..2 {
            // People act again while earlier jobs are still waiting or being retried.
            for _ in 0..rng.usize(..12) {
                world.receive_one().await;
            }
            for story in &mut stories {
                story.go_on(&world, &mut rng).await;
            }
        }
        world.drain_with(WORKERS).await;

        // An operator redrives the dead letters once the trouble is over.
        graded.watch(&world);
        for dead_letter in world.queue.take_dead_letters() {
            dead_letters += 1;
            world.resend(dead_letter).await;
        }
        world.drain().await;
        assert!(world.queue.take_dead_letters().is_empty(), "seed {seed}");
        for story in &stories {
            let tally = audit(&world, story, &graded);
            assert_eq!(tally.faults, [""; 0], "seed {seed}, {:?}", story.kind);
            jobs += story.requests.len();
            reviews += tally.reviews;
            notices += tally.notices;
        }
        forget(&world);
    }
    let mishaps = mishaps.load(Ordering::Relaxed);
    println!(
        "{jobs} jobs, {mishaps} faults: {reviews} reviews, {notices} notices, {dead_letters} dead letters"
    );
    assert!(mishaps > MIXED_JOBS / 2 && reviews > notices);
}
