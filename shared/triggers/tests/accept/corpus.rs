//! Slack's own sample events.

use std::path::PathBuf;

use serde_json::json;

use super::*;

fn samples(folder: &str) -> Vec<(String, Value)> {
    let folder = PathBuf::from(std::env::var("CORPUS_DIR").unwrap()).join("slack").join(folder);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    let read = |path: PathBuf| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        (name, serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
    };
    paths.into_iter().map(read).collect()
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn every_sample_event_gets_200_and_only_requests_are_queued() {
    let mut queued = Vec::new();
    for (name, mut body) in samples("slack-events") {
        if name.ends_with("inner-event") {
            body = json!({"type": "event_callback", "team_id": "T111", "event": body});
        }
        if name.starts_with("connect_") {
            body["event"]["ts"] = json!("1.1"); // Trimmed from these samples.
        }
        let outcome = send(signed(body));
        assert_eq!(outcome.status, 200, "{name}");
        queued.extend(outcome.queued.map(|_| name));
    }
    assert_eq!(
        queued,
        [
            "app_mention_plain",
            "app_mention_rich_text",
            "connect_app_mention_envelope_other_team",
            "connect_app_mention_local_user",
            "message_im.inner-event",
        ]
    );
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn events_with_every_field_blank_are_ignored() {
    for (name, body) in samples("slack-event-shapes") {
        let outcome = send(signed(body));
        assert_eq!((outcome.status, outcome.queued), (200, None), "{name}");
    }
}
