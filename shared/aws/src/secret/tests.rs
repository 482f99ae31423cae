use std::sync::{Arc, Mutex};

use tokio::time::advance;

use super::*;

const TIME_TO_LIVE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
enum Behaviour {
    Holds(&'static str),
    Fails,
    Hangs,
}

struct FakeStore {
    behaviour: Mutex<Behaviour>,
    reads: Mutex<u32>,
}

impl FakeStore {
    fn set(&self, behaviour: Behaviour) {
        *self.behaviour.lock().unwrap() = behaviour;
    }

    fn reads(&self) -> u32 {
        *self.reads.lock().unwrap()
    }
}

#[async_trait]
impl Store for Arc<FakeStore> {
    async fn read(&self, _id: &str) -> Result<String, SecretError> {
        *self.reads.lock().unwrap() += 1;
        let behaviour = *self.behaviour.lock().unwrap();
        match behaviour {
            Behaviour::Holds(json) => Ok(json.to_owned()),
            Behaviour::Fails => Err(SecretError("InternalServiceError".into())),
            Behaviour::Hangs => std::future::pending().await,
        }
    }
}

const OLD: Behaviour = Behaviour::Holds(r#"{"SLACK_BOT_TOKEN":"old"}"#);
const NEW: Behaviour = Behaviour::Holds(r#"{"SLACK_BOT_TOKEN":"new"}"#);

fn secret(behaviour: Behaviour) -> (CachedSecret, Arc<FakeStore>) {
    let store = Arc::new(FakeStore { behaviour: Mutex::new(behaviour), reads: Mutex::new(0) });
    let environment = Settings::from_pairs([("SECRET_ID", "worker")]);
    (CachedSecret::over(Box::new(store.clone()), environment, TIME_TO_LIVE).unwrap(), store)
}

async fn token(secret: &mut CachedSecret) -> String {
    secret.settings().await.unwrap().require(Setting::SLACK_BOT_TOKEN).unwrap().to_owned()
}

#[tokio::test(start_paused = true)]
async fn a_rotation_is_seen_when_the_cache_expires() {
    let (mut secret, store) = secret(OLD);
    token(&mut secret).await;
    store.set(NEW);

    assert_eq!(token(&mut secret).await, "old");
    advance(TIME_TO_LIVE).await;
    assert_eq!(token(&mut secret).await, "new");
    assert_eq!(store.reads(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_refusals_causes_one_read_for_each_pause() {
    let (mut secret, store) = secret(OLD);
    token(&mut secret).await;
    for _ in 0..100 {
        assert!(secret.after_refusal().await.is_none());
    }
    assert_eq!(store.reads(), 2);

    store.set(NEW);
    advance(PAUSE).await;
    assert_eq!(secret.after_refusal().await.unwrap().get(Setting::SLACK_BOT_TOKEN), Some("new"));
}

#[tokio::test(start_paused = true)]
async fn the_cached_value_serves_through_an_outage_or_a_bad_edit() {
    for trouble in [Behaviour::Fails, Behaviour::Hangs, Behaviour::Holds("{\"SLACK_BOT")] {
        let (mut secret, store) = secret(OLD);
        token(&mut secret).await;
        store.set(trouble);
        advance(TIME_TO_LIVE).await;

        let start = Instant::now();
        for _ in 0..10 {
            assert_eq!(token(&mut secret).await, "old");
        }
        assert!(start.elapsed() <= REFRESH_TIMEOUT);
        assert_eq!(store.reads(), 2);

        store.set(NEW);
        advance(PAUSE).await;
        assert_eq!(token(&mut secret).await, "new");
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_was_never_read_is_an_error_until_it_is() {
    let (mut secret, store) = secret(Behaviour::Fails);
    assert!(secret.settings().await.is_err());

    store.set(OLD);
    assert_eq!(token(&mut secret).await, "old");
}
