//! Inputs, standards and exit codes, with the rules as the reviewer.

use std::fs::File;

use reqreview_tests::harness::repository;
use serde_json::json;

use crate::shell::{CLEAN, Run, Shell, VAGUE, finding_on, findings};

#[tokio::test]
async fn json_keeps_to_the_contract() {
    let run = Shell::new().json("spec.md").await;
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let review = run.review();
    let head = ["version", "source", "status", "ready", "confirmed_facts"].map(|it| &review[it]);
    assert_eq!(json!(head), json!([1, "spec.md", "rules_only", false, []]));
    assert!(review["summary"].is_string());
    let clause = ["id", "text", "line"].map(|field| &review["clauses"][1][field]);
    assert_eq!(json!(clause), json!(["c2", "Refunds must be paid promptly.", 3]));

    let finding = finding_on(&review, "promptly");
    assert_eq!((&finding["clauses"], &finding["quote"]), (&json!(["c2"]), clause[1]));
    for field in ["id", "kind", "severity", "reason", "resolved_by"] {
        assert_ne!(finding[field].as_str().unwrap(), "");
    }
    for field in ["edge_case", "question", "assumption", "rewrite"] {
        assert!(finding.get(field).is_some());
    }
}

#[tokio::test]
async fn an_unreadable_input_gets_its_line_and_the_rest_are_reviewed() {
    let shell = Shell::new();
    shell.write("latin.md", b"Caf\xe9 orders must ship.");
    shell.write("slides.pptx", "x");
    shell.write("empty.md", "");
    shell.write("huge.md", "word ".repeat(1_000_000));
    let names = ["absent.md", "latin.md", "slides.pptx", "huge.md", "empty.md", "spec.md"];
    let run = shell.json(&format!("--fail-on low {}", names.join(" "))).await;

    assert_eq!(run.code, 2);
    assert_eq!(run.each("source"), names);
    assert_eq!(run.each("status")[..5], ["not_reviewable"; 5]);
    assert_eq!(run.each("status")[5], "rules_only");
    for (missing, cause) in
        run.each("missing").iter().zip(["cannot open", "UTF-8", "type", "large"])
    {
        let missing = missing.as_str().unwrap();
        assert!(missing.contains(cause) && run.stderr.contains(missing), "{missing}");
    }
}

#[tokio::test]
async fn fail_on_is_met_by_that_severity_or_worse() {
    let shell = Shell::new();
    shell.write("clean.md", CLEAN);
    assert_eq!(shell.run("review spec.md").await.code, 0);
    assert_eq!(shell.run("review spec.md clean.md --fail-on low").await.code, 1);
    assert_eq!(shell.run("review spec.md --fail-on MEDIUM").await.code, 1);
    assert_eq!(shell.run("review clean.md --fail-on low").await.code, 0);
    assert_eq!(shell.run("review spec.md --fail-on grave").await.code, 2);
}

#[tokio::test]
async fn standard_input_is_markdown_unless_it_is_named() {
    let shell = Shell::new();
    let review = Run::of(shell.command("review - --format json"), VAGUE).await.review();
    assert_eq!(review["source"], "-");
    assert_eq!(review["findings"], shell.json("spec.md").await.review()["findings"]);

    let named = shell.command("review - --format json --stdin-name page.html");
    let review = Run::of(named, "<p>Pay <b>promptly</b>.</p>").await.review();
    assert_eq!(review["clauses"][0]["text"], "Pay promptly.");
}

#[tokio::test]
async fn a_folder_gives_its_documents_in_order() {
    let shell = Shell::new();
    for name in ["b.md", "a/z.txt", ".git/x.md", "node_modules/x.md", "~$lock.docx", "logo.png"] {
        shell.write(&format!("docs/{name}"), CLEAN);
    }
    shell.write("docs/package.json", r#"{"name": "shop"}"#);
    let run = shell.json("docs").await;
    assert_eq!(run.each("source"), ["docs/a/z.txt", "docs/b.md"]);
    assert_eq!(run.code, 0);

    shell.write("docs/cut-off.json", r#"{"type": "doc", "content": ["#);
    assert_eq!(shell.json("docs").await.code, 2);

    shell.write("art/logo.png", "x");
    assert_eq!(shell.json("art").await.code, 2);
}

#[tokio::test]
async fn a_report_written_into_the_folder_is_not_reviewed() {
    let shell = Shell::new();
    let mut command = shell.command("review . --format html");
    command.stdout(File::create(shell.path("report.html")).unwrap());
    assert_eq!(Run::of(command, "").await.code, 0);
}

#[tokio::test]
async fn standards_come_from_the_folder_or_from_config() {
    let shell = Shell::new();
    let count = async |arguments| findings(&shell.json(arguments).await.review()).len();
    let all = count("spec.md").await;
    shell.write("reqreview.toml", "\u{feff}version = 1\r\n[rules]\r\nplaceholder = false\r\n");
    shell.write("plain.toml", "version = 1\n");
    assert_eq!(count("spec.md").await, all - 1);
    assert_eq!(count("spec.md --config plain.toml").await, all);

    shell.write("typo.toml", "version = 1\nguidence = 'x'\n");
    let run = shell.json("spec.md --config typo.toml").await;
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("typo.toml") && run.stderr.contains("line 2"), "{run:?}");
}

#[tokio::test]
async fn a_closed_pipe_is_no_error_and_hides_no_failure() {
    let shell = Shell::new();
    shell.write("clean.md", CLEAN);
    for (arguments, code) in [
        ("review spec.md", 0),
        ("review clean.md spec.md --fail-on low", 1),
        ("completions zsh", 0),
    ] {
        let (_, unread) = std::io::pipe().unwrap();
        let mut command = shell.command(arguments);
        command.stdout(unread);
        let run = Run::of(command, "").await;
        assert_eq!((run.code, run.stderr.as_str()), (code, ""));
    }
}

#[tokio::test]
async fn the_example_document_has_faults_of_several_kinds() {
    let shell = Shell::new();
    shell.write(
        "example.md",
        std::fs::read(repository().join("examples/refund-policy.md")).unwrap(),
    );
    let review = shell.json("example.md").await.review();
    for span in ["promptly", "TBD", "etc"] {
        finding_on(&review, span);
    }
}

#[tokio::test]
#[ignore = "needs CORPUS_DIR"]
async fn every_public_document_is_reviewed() {
    let corpus = std::env::var("CORPUS_DIR").unwrap();
    let mut command = Shell::new().command("review --format json documents");
    command.current_dir(corpus);
    let run = Run::of(command, "").await;
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert!(run.reviews().len() >= 8);
    for review in run.reviews() {
        for finding in findings(&review) {
            let [quote, span] =
                ["quote", "span"].map(|field| finding[field].as_str().unwrap_or(""));
            assert!(quote.contains(span), "{finding}");
        }
    }
}

#[tokio::test]
async fn a_binary_file_on_standard_input_is_asked_for_its_name() {
    let shell = Shell::new();
    let run = Run::of(shell.command("review -"), "%PDF-1.7\n\0").await;
    assert!(run.code == 2 && run.stderr.contains("--stdin-name spec.pdf"), "{run:?}");
}

#[tokio::test]
async fn a_pdf_that_takes_too_much_memory_is_refused_and_the_next_file_is_reviewed() {
    let shell = Shell::new();
    shell.write("greedy.pdf", reqreview_tests::files::greedy_pdf());
    let run = shell.json("greedy.pdf spec.md").await;
    assert_eq!(run.each("status"), ["not_reviewable", "rules_only"]);
    assert!(run.code == 2 && run.stderr.contains("MB of memory"), "{run:?}");
}
