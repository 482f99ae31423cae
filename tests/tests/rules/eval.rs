use reqreview_tests::fakes::model::{Failure, FakeModel, Reply};
use reqreview_tests::fakes::server::Network;
use serde_json::{Value, json};

use crate::run;

const JSON: &[&str] = &["eval", "set.jsonl", "--format", "json", "--mistakes"];

/// Two hits, a false alarm, a miss and two passes.
const WORDS: &str = r#"{"id":"a","text":"Search is fast.","focus":"fast","defects":[{"kind":"weak_word"}]}
{"id":"b","text":"Large files are refused.","focus":"Large","defects":[{"kind":"weak_word"}]}
{"id":"c","text":"Sync is quick.","focus":"quick","defects":[]}
{"id":"d","text":"The theme is tasteful.","focus":"tasteful","defects":[{"kind":"weak_word"}]}
{"id":"e","text":"Agents close tickets quickly.","focus":"close","defects":[]}
{"id":"f","text":"A short circuit trips the fuse.","focus":"short","defects":[]}
"#;

async fn scores(set: &str) -> Value {
    let run = run(JSON, &[("set.jsonl", set)], [].into()).await;
    assert_eq!(run.code, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn counts(measures: &Value) -> [u64; 4] {
    ["true_positives", "false_positives", "false_negatives", "true_negatives"]
        .map(|name| measures[name].as_u64().unwrap())
}

#[tokio::test]
async fn words_are_scored_by_their_focus() {
    let scores = scores(WORDS).await;
    assert_eq!(counts(&scores["overall"]), [2, 1, 1, 2]);
    let mistakes =
        json!([{"id": "c", "flagged_as": ["vague_term"]}, {"id": "d", "flagged_as": []}]);
    assert_eq!(scores["mistakes"], mistakes);

    let text = run(&["eval", "set.jsonl"], &[("set.jsonl", WORDS)], [].into()).await.stdout;
    let overall = text.lines().find(|line| line.starts_with("overall")).unwrap();
    assert!(overall.split_whitespace().eq(["overall", "3", "3", "0.67", "0.67", "0.33"]), "{text}");
}

#[tokio::test]
async fn pronouns_count_only_for_their_own_kind_and_word() {
    let scores = scores(
        r#"{"id":"a","text":"Managers warn staff when they are late.","focus":"they","defects":[{"kind":"anaphora"}]}
{"id":"b","text":"Managers warn staff when they are late, if it is possible.","focus":"it","defects":[]}"#,
    )
    .await;
    assert_eq!((&scores["task"], counts(&scores["overall"])), (&json!("pronouns"), [1, 0, 0, 1]));
}

#[tokio::test]
async fn a_backlog_is_one_document_and_each_label_has_its_score() {
    let scores = scores(
        r#"{"id":"a","group":"x","text":"As a buyer, I want to pay.","defects":[{"kind":"not_unique"}]}
{"id":"b","group":"y","text":"As a buyer, I want to pay.","defects":[]}
{"id":"c","group":"x","text":"As a buyer, I want to rate\nand report.","defects":[{"kind":"not_minimal"}]}
{"id":"d","group":"x","text":"As a buyer, I want to pay.","defects":[{"kind":"not_unique"}]}"#,
    )
    .await;
    assert_eq!(counts(&scores["overall"]), [3, 0, 0, 1]);
    assert_eq!(counts(&scores["labels"]["not_unique"]), [2, 0, 0, 2]);
    assert_eq!(counts(&scores["labels"]["not_minimal"]), [0, 0, 1, 3]);
    assert_eq!(counts(&scores["findings"]["story_not_atomic"]), [1, 0, 2, 1]);
}

#[tokio::test]
async fn conflicts_are_scored_by_pair() {
    let scores = scores(
        r#"{"id":"a","text":"Links expire after 1 day.","conflicts_with":["c"]}
{"id":"b","text":"Guests see prices.","conflicts_with":["d"]}
{"id":"c","text":"Links expire after 2 days.","conflicts_with":["a"]}
{"id":"d","text":"Costs are a secret.","conflicts_with":[]}"#,
    )
    .await;
    assert_eq!(counts(&scores["overall"]), [1, 0, 1, 4]);
}

#[tokio::test]
async fn a_text_counts_with_any_finding_however_the_file_was_saved() {
    let set = "\u{feff}{\"id\":\"a\",\"text\":\"The fee is TBD.\",\"defects\":[{\"kind\":\"incomplete\"}]}\r\n\r\n\
        {\"id\":\"b\",\"text\":\"The fee is 5 EUR.\",\"defects\":[]}\r\n";
    assert_eq!(scores(set).await["labels"]["incomplete"]["mcc"], 1.0);
}

#[tokio::test]
async fn a_bad_file_is_refused_by_line() {
    let good = r#"{"id":"a","text":"It works.","defects":[]}"#;
    for (second_line, problem) in [
        (r#"{"id":"b","text":"x""#, "does not end on this line"),
        (r#"["b","x"]"#, "no JSON object"),
        (r#"{"id":"b","defects":[]}"#, "missing field `text`"),
        (r#"{"id":"b","text":" ","defects":[]}"#, "`text` is empty"),
        (r#"{"id":"b","text":"x","defect":[]}"#, "either `defects` or `conflicts_with`"),
        (r#"{"id":"b","text":"x","focus":"y","defects":[]}"#, "`focus` does not occur"),
        (r#"{"id":"b","text":"x","focus":"x","defects":[]}"#, "on every line or on none"),
        (good, "line 1 has the same `id`"),
    ] {
        let run = run(JSON, &[("set.jsonl", &format!("{good}\n{second_line}"))], [].into()).await;
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(
            run.stderr.contains("set.jsonl: line 2: ") && run.stderr.contains(problem),
            "{}",
            run.stderr
        );
    }
}

#[tokio::test]
async fn an_item_that_would_hide_the_others_is_refused() {
    for text in ["# Examples", "```sql"] {
        let set = [("a", "Links expire."), ("b", text), ("c", "Links never expire.")]
            .map(|(id, text)| json!({"id": id, "text": text, "conflicts_with": []}).to_string());
        let run = run(JSON, &[("set.jsonl", &set.join("\n"))], [].into()).await;
        assert!(run.stderr.contains("line 2: `text` reads as a heading or code"), "{}", run.stderr);
    }
}

#[tokio::test]
async fn a_document_that_was_not_reviewed_is_counted_as_such() {
    let set = r##"{"id":"a","text":"# The fee is TBD","defects":[{"kind":"placeholder"}]}"##;
    assert_eq!(scores(set).await["not_reviewable"], 1);
    let text = run(&["eval", "set.jsonl"], &[("set.jsonl", set)], [].into()).await.stdout;
    assert!(text.contains("1 of 1 documents were called not reviewable"), "{text}");
}

#[tokio::test]
async fn a_model_is_scored_and_its_failure_is_no_score() {
    let model = FakeModel::start(&Network::default()).await;
    let (_, name) = model.settings().into_iter().find(|(key, _)| *key == "REVIEW_MODEL").unwrap();
    let arguments = [JSON, &["--model", &name]].concat();
    let scored = run(&arguments, &[("set.jsonl", WORDS)], model.settings()).await;
    let scores: Value = serde_json::from_str(&scored.stdout).unwrap();
    assert_eq!(counts(&scores["overall"]).iter().sum::<u64>(), 6);
    assert!(scores["usage"]["output_tokens"].as_u64() > Some(0) && model.exchanges().len() >= 12);

    model.always(Reply::Fail(Failure::OutOfCredit));
    let failed = run(&arguments, &[("set.jsonl", WORDS)], model.settings()).await;
    assert_eq!((failed.code, failed.stdout.as_str()), (2, ""));
}

#[tokio::test]
#[ignore = "needs CORPUS_DIR"]
async fn the_rules_reach_their_targets_on_the_public_sets() {
    let folder = std::path::PathBuf::from(std::env::var_os("CORPUS_DIR").unwrap()).join("labelled");
    for (name, target) in
        [("stories", 0.8), ("weak-words", 0.4), ("pronouns", 0.3), ("conflicts", 0.85)]
    {
        let set = std::fs::read_to_string(folder.join(format!("{name}.jsonl"))).unwrap();
        let mcc = scores(&set).await["overall"]["mcc"].as_f64().unwrap();
        assert!(mcc >= target, "{name}: {mcc}");
    }
}
