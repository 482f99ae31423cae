//! Which Slack events get an answer, and how it arrives.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqreview_tests::fakes::server::{Answer, Fault};
use reqreview_tests::fakes::slack::{BOT, BOT_USER, CHANNEL, DM, Said};
use reqreview_tests::harness::{Options, SIGNING_SECRET, events};
use serde_json::{Value, json};

use crate::team::*;

fn mention(team: &Team, marker: &str) -> Said {
    team.slack.say(CHANNEL, format!("{BOT} {}", requirement(marker)))
}

fn retry(said: &Said, number: u8) -> Value {
    let mut request = events::signed(SIGNING_SECRET, &said.event().to_string());
    request["headers"]["x-slack-retry-num"] = json!(number.to_string());
    request
}

#[tokio::test]
async fn a_mention_and_its_edit_get_one_review() {
    let team = Team::start().await;
    let said = mention(&team, "gift");
    team.ask(&said).await;
    let mut edit = said.event();
    edit["event_id"] = json!("EvEDIT");
    edit["event"]["edited"] = json!({ "user": "U0ADA", "ts": "1798900009.000000" });
    assert_eq!(team.send_slack(&edit).await.status, 200);
    assert_eq!(team.settle().await, 0);
    assert_thread_reviews(&team.answers(&said), "gift");
}

#[tokio::test]
async fn an_event_delivered_three_times_gets_one_review() {
    let team = Team::start().await;
    let said = mention(&team, "gift");
    team.send(&said).await;
    assert_eq!(team.request(&retry(&said, 1)).await.status, 200);
    assert_eq!(team.settle().await, 1);
    team.prompts();

    // Six minutes on, SQS has forgotten the first. A second deployment's queue knows as little.
    let settings = [team.slack.settings(), team.model.settings()].concat();
    let later = Team::with(Options::default().defaults(settings)).await;
    assert_eq!(later.request(&retry(&said, 3)).await.status, 200);
    assert_eq!(later.settle().await, 1);
    assert_thread_reviews(&team.answers(&said), "gift");
    assert_eq!((team.prompts().as_str(), team.slack.uploads(&said).len()), ("", 1));
}

#[tokio::test]
async fn slacks_retry_after_a_failed_enqueue_gets_the_review() {
    let team = Team::start().await;
    let said = mention(&team, "gift");
    team.aws.on_call(|call| {
        (call.headers["x-amz-target"] == "AmazonSQS.SendMessage").then(|| Fault::status(500))
    });
    assert_eq!(team.send_slack(&said.event()).await.status, 503);
    team.aws.clear_faults();
    assert_eq!(team.request(&retry(&said, 1)).await.status, 200);
    team.settle().await;
    assert_thread_reviews(&team.answers(&said), "gift");
}

#[tokio::test]
async fn a_base64_body_with_headers_in_any_case_is_accepted() {
    let team = Team::start().await;
    let said = mention(&team, "café");
    let body = said.event().to_string();
    let mut request = events::signed(SIGNING_SECRET, &body);
    let headers = request["headers"].as_object().unwrap().iter();
    request["headers"] =
        headers.map(|(name, value)| (name.to_uppercase(), value.clone())).collect();
    request["body"] = json!(STANDARD.encode(body));
    request["isBase64Encoded"] = json!(true);
    assert_eq!(team.request(&request).await.status, 200);
    team.settle().await;
    assert_thread_reviews(&team.answers(&said), "café");
}

#[tokio::test]
async fn bots_outsiders_and_unlisted_channels_cost_no_job() {
    let team = Team::with(Options::default().set("SLACK_CHANNELS", CHANNEL)).await;
    let text = format!("{BOT} {}", requirement("gift"));
    for (channel, message) in [
        (CHANNEL, json!({ "text": text, "bot_id": "B0OTHER" })),
        (DM, json!({ "text": text, "user": BOT_USER })),
        (CHANNEL, json!({ "text": text, "user_team": "T0PARTNER" })),
        ("C0RANDOM", json!({ "text": text })),
    ] {
        team.send(&team.slack.say(channel, message)).await;
    }
    assert_eq!(team.settle().await, 0);
    for channel in [CHANNEL, DM] {
        assert_thread_reviews(&team.ask(&team.slack.say(channel, text.clone())).await, "gift");
    }
}

#[tokio::test]
async fn the_markdown_is_attached_and_a_failure_there_fails_nothing_else() {
    let team = Team::start().await;
    let said = mention(&team, "gift");
    team.ask(&said).await;
    let upload = &team.slack.uploads(&said)[0];
    assert!(upload.name.ends_with(".md"));
    assert_says(&String::from_utf8_lossy(&upload.bytes), &["refund gift orders"]);

    team.network.fail_always("POST", "/files.completeUploadExternal", Fault::status(500));
    assert_thread_reviews(&team.ask(&mention(&team, "outage")).await, "outage");
    team.slack.remove_scope("files:write");
    assert_thread_reviews(&team.ask(&mention(&team, "unscoped")).await, "unscoped");
}

#[tokio::test]
async fn a_long_review_arrives_whole_in_several_posts_and_pings_nobody() {
    let team = Team::start().await;
    let words: Vec<String> = (10..50).map(|number| format!("term{number}")).collect();
    team.model.set_reviewer(faulting(words.iter().map(String::as_str)));
    let lines =
        words.iter().map(|word| format!("The bot shall tell <!channel> and @here of {word}.\n"));
    let text = String::from_iter(lines).replace('<', "&lt;").replace('>', "&gt;");
    let said = team.slack.say(DM, text);
    let answers = team.ask(&said).await;
    assert!(answers.len() > 2, "{answers:#?}");
    assert_says(&answers.concat(), &Vec::from_iter(words.iter().map(String::as_str)));
    for post in team.slack.posts(&said) {
        assert_omits(&post.message.to_string(), &["<!channel>"]);
    }
}

#[tokio::test]
async fn our_posts_are_known_by_their_metadata_when_slack_will_not_say_who_we_are() {
    let team = Team::start().await;
    let refusal = Answer::new(200).body(json!({ "ok": false, "error": "access_denied" }));
    team.network.fail_always("POST", "/auth.test", Fault::Answer(refusal));
    let said = mention(&team, "gift");
    team.ask(&said).await;
    let settings = [team.slack.settings(), team.model.settings()].concat();
    let later = Team::with(Options::default().defaults(settings)).await;
    assert_eq!(later.request(&retry(&said, 3)).await.status, 200);
    assert_eq!(later.settle().await, 1);
    assert_thread_reviews(&team.answers(&said), "gift");
}
