//! The figure in docs/accuracy.md that no command gives. `--nocapture` prints it.

use reqreview_document::read_slack;
use reqreview_review::eval::Confusion;
use reqreview_review::rules::states_requirement;
use serde_json::Value;

#[test]
fn slack_messages_are_told_apart_as_well_as_documented() {
    let lines = include_str!("blind/slack.jsonl").lines();
    let messages: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let answers = messages.iter().map(|message| {
        (states_requirement(&read_slack(message).unwrap()), message["is_requirement"] == true)
    });
    let counts = Confusion::of(answers, messages.len() as u64);
    println!("{counts:?}");
    assert!(counts.false_negatives == 0 && counts.false_positives <= 5, "{counts:?}");
}
