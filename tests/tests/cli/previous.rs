//! `--previous`, and dismissals in Markdown.

use reqreview_tests::fakes::reviewer::Reviewer;
use serde_json::json;

use crate::model::with_model;
use crate::shell::{Shell, VAGUE, finding_on, id_on};

#[tokio::test]
async fn a_file_converges_through_edits_and_a_dismissal() {
    let shell = Shell::new();
    let first = shell.json("spec.md").await;
    shell.write("last.json", &first.stdout);
    let vague = id_on(&first.review(), "promptly");

    let edited = VAGUE.replace("TBD", "2 EUR") + "\nThe form must accept cards, vouchers, etc.\n";
    shell.write("spec.md", &edited);
    let text = shell.run("review ./spec.md --previous last.json").await.stdout;
    assert!(text.contains("1 fixed, 1 still open, 1 new, 0 dismissed"), "{text}");
    assert!(text.contains(&vague));

    shell.write("last.json", shell.json("spec.md --previous last.json").await.stdout);
    let commands = format!(
        "<!-- reqreview: DISMISS {vague} the SLA sets it -->\n<!-- reqreview: dismiss fffff why -->"
    );
    shell.write("spec.md", format!("{edited}\n{commands}\n"));
    let review = shell.json("spec.md --previous last.json").await.review();
    let dismissal = &review["dismissed"][0];
    assert_eq!([&dismissal["finding"]["id"], &dismissal["reason"]], [&vague, "the SLA sets it"]);
    assert!(review["unfollowed_commands"][0]["command"].as_str().unwrap().contains("fffff"));
}

#[tokio::test]
async fn a_dismissal_needs_no_previous_and_lifts_fail_on() {
    let shell = Shell::new();
    let text = "Refunds must be paid promptly.\n";
    shell.write("spec.md", text);
    let id = id_on(&shell.json("spec.md").await.review(), "promptly");
    shell.write("spec.md", format!("{text}\n<!-- reqreview: dismiss {id} the SLA sets it -->\n"));
    assert_eq!(shell.run("review spec.md --fail-on low").await.code, 0);
}

#[tokio::test]
async fn saved_reviews_are_matched_by_source() {
    let shell = Shell::new();
    shell.write("other.md", "The page must load fast.\n");
    shell.write("third.md", "The list must load fast.\n");
    // As PowerShell's `>` saves it.
    let saved = format!("\u{feff}{}", shell.json("spec.md other.md").await.stdout);
    shell.write("last.json", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    shell.write("other.md", "The page must load within 2 seconds.\n");

    let run = shell.json("./other.md third.md spec.md --previous last.json").await;
    let fixed = run.each("change").into_iter().map(|change| change["fixed"][0]["about"].clone());
    assert_eq!(json!(fixed.collect::<Vec<_>>()), json!(["fast", null, null]));
    assert!(run.stderr.contains("no review of third.md"));
}

#[tokio::test]
async fn unchanged_text_costs_no_call_unless_forced() {
    let (shell, model) = with_model().await;
    model.set_reviewer(Reviewer { varies_wording: true, ..Reviewer::default() });
    let first = shell.json("spec.md").await.review();
    shell.write("last.json", format!("{first:#}"));
    model.take_exchanges();

    let again = shell.json("spec.md --previous last.json").await.review();
    assert_eq!(again["findings"], first["findings"]);
    assert!(model.exchanges().is_empty());

    let forced = shell.json("spec.md --previous last.json --force").await.review();
    assert_ne!(finding_on(&forced, "TBD")["reason"], finding_on(&first, "TBD")["reason"]);
    assert_eq!(id_on(&forced, "TBD"), id_on(&first, "TBD"));
}

#[tokio::test]
async fn a_previous_file_that_cannot_be_used_is_refused_with_its_cause() {
    let shell = Shell::new();
    for (content, cause) in
        [("", "after >"), ("# Review", "--format json"), (r#"{"version": 2}"#, "version 2")]
    {
        shell.write("last.json", content);
        let run = shell.json("spec.md --previous last.json").await;
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[tokio::test]
async fn of_several_saved_reviews_of_a_file_a_newer_unverified_one_counts() {
    let (shell, _model) = with_model().await;
    let verified = shell.json("spec.md").await.stdout;
    shell.write("spec.md", format!("{VAGUE}\nThe form must accept cards, vouchers, etc.\n"));
    let mut unverified = shell.json("spec.md").await.review();
    unverified["status"] = "unverified".into();
    shell.write("last.json", format!("{verified}{unverified}"));

    let review = shell.json("spec.md --previous last.json").await.review();
    assert_eq!(review["change"]["new"], json!([]));
}
