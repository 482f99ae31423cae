use reqreview_document::{Document, read_slack};
use serde_json::{Value, json};

use crate::support::{invariants, texts};

fn message(message: Value) -> Document {
    let read = read_slack(&message).unwrap();
    invariants::check(&read);
    read
}

#[track_caller]
fn assert_shows(text: &str, expected: &[&str]) {
    assert_eq!(texts(&message(json!({ "text": text }))), expected);
}

#[test]
fn tokens_are_resolved_and_then_unescaped_once() {
    assert_shows(
        "Latency &lt; 200 ms, see <https://example.com|the SLA>",
        &["Latency < 200 ms, see the SLA"],
    );
    assert_shows("Show &amp;lt; and &lt;@U1&gt; in <#C1|pay>", &["Show &lt; and <@U1> in #pay"]);
}

#[test]
fn mentions_at_either_end_are_not_the_document() {
    assert_shows(
        "<@U1> <!here>: Refunds go to <@U2> first.\n<@U1>",
        &["Refunds go to @user first."],
    );
    assert_shows("<@U1>", &[]);
}

#[test]
fn styles_are_not_text() {
    assert_shows(
        "*Pay* _within_ ~30~ 14 days, ~5 to ~9 for a_b_c or `*x*` at 2*3*4",
        &["Pay within 14 days, ~5 to ~9 for a_b_c or *x* at 2*3*4"],
    );
    assert!(!message(json!({ "text": "```total &gt; 100```" })).has_prose());
}

#[test]
fn rich_text_is_read_in_place_of_the_text() {
    let section = |text: &str| json!({ "type": "rich_text_section", "elements": [{ "type": "text", "text": text }] });
    let read = message(
        json!({ "text": "the same again", "blocks": [{ "type": "rich_text", "elements": [
        { "type": "rich_text_section", "elements": [
            { "type": "user", "user_id": "U1" },
            { "type": "text", "text": " # Refunds\nPer " },
            { "type": "text", "text": "nothing ", "style": { "strike": true } },
            { "type": "link", "url": "https://a.example", "text": "the SLA" },
            { "type": "text", "text": " it must:\n" },
        ] },
        { "type": "rich_text_list", "style": "bullet", "elements": [section("log"), section("retry")] },
        { "type": "rich_text_list", "style": "bullet", "indent": 1, "elements": [section("twice")] },
        { "type": "rich_text_quote", "elements": [{ "type": "text", "text": "Quoted." }] },
    ] }] }),
    );
    assert_eq!(
        texts(&read),
        ["Refunds", "Per the SLA it must:", "log", "retry", "twice", "Quoted."]
    );
    assert_eq!(read.clauses[4].lead_in, Some(read.clauses[3].id));
    assert!(read.clauses[5].quoted);
}

#[test]
fn a_pasted_table_is_read() {
    let raw = |text: &str| json!({ "type": "raw_text", "text": text });
    let rich = json!({ "type": "rich_text", "elements": [{ "type": "rich_text_section", "elements": [{ "type": "text", "text": "Gold" }] }] });
    let table = json!({ "type": "table", "rows": [[raw("Tier"), raw("Retries")], [rich, { "type": "raw_number", "value": 5 }]] });
    for holder in [
        json!({ "text": "<@U1> review", "attachments": [{ "blocks": [table] }] }),
        json!({ "text": "<@U1> review", "blocks": [table] }),
    ] {
        assert_eq!(texts(&message(holder)), ["review", "Tier: Gold; Retries: 5"]);
    }
}

#[test]
fn a_document_pasted_into_a_code_block_is_prose_and_code_is_not() {
    let prose = |text: &str| -> Vec<String> {
        let clauses = reqreview_document::read_slack(&json!({"text": text})).unwrap().clauses;
        clauses.into_iter().filter(|it| it.kind.is_prose()).map(|it| it.text).collect()
    };
    assert_eq!(
        prose("<@U1> review ```Refunds must be fast.\n- Email the customer```"),
        ["review", "Refunds must be fast.", "Email the customer"]
    );
    assert_eq!(prose("<@U1> review ```if (refund.is_fast) { retries = 3; }```"), ["review"]);
}

#[test]
fn a_sentence_in_backticks_is_prose_and_a_name_is_not() {
    let is_masked = |text: &str| {
        !reqreview_document::read_slack(&json!({"text": text})).unwrap().clauses[0]
            .masked
            .is_empty()
    };
    assert!(!is_masked("<@U1> `Refunds must be fast`"));
    assert!(is_masked("<@U1> Set `fast-forward-only`"));
    assert!(is_masked("<@U1> Run `retry --fast --limit=3`"));
}
