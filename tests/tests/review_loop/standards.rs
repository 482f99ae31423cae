use reqreview_review::{Purpose, Request, Standards, Status};
use reqreview_tests::fakes::reviewer::{Grading, Reviewer};

use crate::script::{REFUNDS, Script, read, spans};

const VERSION_1: &str = r#"version = 1
guidance = "We sell to hospitals."
skip_sections = ["Out of scope"]

[criteria]
privacy = "Each finding about patient data names the data."

[glossary]
PSP = "Payment service provider"

[rules]
escape_clause = false

[terms]
vague_term = ["snazzy"]

[budget]
revisions = 0
calls = 50
tokens = 200000
"#;

#[tokio::test]
async fn a_version_1_file_steers_the_reviewer_the_grader_and_the_rules() {
    let standards = Standards::parse(VERSION_1).unwrap();
    let text = format!(
        "{REFUNDS}\nThe page must be snazzy.\n\n## 4. Out of Scope\n\nExports must be fast."
    );
    let document = read(&text);
    let script = Script::new(Reviewer::graded(Grading::RejectsFirstDraft));
    let review = script.try_review(Request::new("", &document, &standards)).await.unwrap();
    assert_eq!((review.status, review.revisions), (Status::Unverified, 0));
    assert_eq!(spans(&review), ["user-friendly", "snazzy"]);
    let (draft, grade) = (&script.calls(Purpose::Draft)[0], &script.calls(Purpose::Grade)[0]);
    assert!(
        draft.system.contains("We sell to hospitals.") && draft.system.contains("- PSP: Payment")
    );
    assert!(grade.system.contains("- privacy: Each finding"));
    assert!(grade.schema["properties"]["criteria"]["properties"]["privacy"].is_object());
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let saved = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(Standards::parse(&saved), Standards::parse(VERSION_1));
}

#[test]
fn each_mistake_names_its_line() {
    for (right, wrong, line, words) in [
        ("guidance", "guidence", 2, "guidence"),
        ("escape_clause", "escape_claws", 12, "escape_claws"),
        ("vague_term", "vague", 15, "vague_term"),
        ("calls =", "call =", 19, "call"),
        ("revisions = 0", "revisions = 9", 18, "0 to 2"),
        ("privacy", "depth", 6, "built-in"),
        ("version = 1", "version = 2", 1, "upgrade"),
        ("version = 1", "", 1, "version = 1"),
    ] {
        let error = Standards::parse(&VERSION_1.replace(right, wrong)).unwrap_err();
        assert_eq!(error.line, line, "{error}");
        assert!(error.message.contains(words), "{error}");
    }
}
