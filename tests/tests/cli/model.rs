//! Reviews by a model.

use reqreview_tests::fakes::model::{API_KEY, Failure, FakeModel, Reply};
use reqreview_tests::fakes::reviewer::{FIRST_DRAFT, Grading, REVISED, Reviewer};
use reqreview_tests::fakes::server::Network;
use serde_json::Value;

use crate::shell::{CLEAN, Shell, finding_on, findings};

pub async fn with_model() -> (Shell, FakeModel) {
    let (mut shell, model) = (Shell::new(), FakeModel::start(&Network::default()).await);
    shell.environment = model.settings();
    (shell, model)
}

#[tokio::test]
async fn the_approved_revision_is_printed_and_progress_goes_to_standard_error() {
    let (shell, model) = with_model().await;
    model.set_reviewer(Reviewer::graded(Grading::RejectsFirstDraft));
    let run = shell.json("spec.md").await;
    let review = run.review();
    assert_eq!(
        (run.code, &review["status"], &review["ready"]),
        (0, &"verified".into(), &false.into())
    );
    assert_eq!(run.stdout.matches(REVISED).count(), 1);
    assert_eq!(run.stdout.matches(FIRST_DRAFT).count(), findings(&review).len() - 1);
    for activity in ["drafting", "grading", "revising"] {
        assert!(run.stderr.contains(&format!("spec.md: {activity} with openai:")));
    }
}

#[tokio::test]
async fn only_a_review_that_passed_is_ready() {
    let (shell, model) = with_model().await;
    shell.write("clean.md", CLEAN);
    assert!(shell.run("review clean.md").await.stdout.contains("clean.md: verified, ready."));

    model.set_reviewer(Reviewer::graded(Grading::NeverPasses));
    let text = shell.run("review clean.md").await.stdout;
    assert!(text.contains("unverified, not ready") && text.contains("Criterion not met"));
}

#[tokio::test]
async fn a_model_that_cannot_be_used_gives_the_rules_findings_and_exit_2() {
    let (mut shell, model) = with_model().await;
    model.always(Reply::Fail(Failure::OutOfCredit));
    shell.environment.push(("REVIEW_MODEL", "gpt".into()));
    for (arguments, reason) in [("spec.md --model openai:m", "credit"), ("spec.md", "REVIEW_MODEL")]
    {
        let run = shell.json(arguments).await;
        let review = run.review();
        assert_eq!((run.code, &review["status"]), (2, &"rules_only".into()));
        assert!(review["fallback"].as_str().unwrap().contains(reason), "{review}");
        assert!(run.stderr.contains("The model could not be used"));
        finding_on(&review, "promptly");
    }
}

#[tokio::test]
async fn text_that_the_model_finds_to_be_no_requirements_is_exit_2() {
    let (shell, model) = with_model().await;
    shell.write("recipe.md", "Soup is nice in winter.");
    model.set_reviewer(Reviewer { missing: Some("It is a recipe.".into()), ..Reviewer::default() });
    let run = shell.json("recipe.md").await;
    assert_eq!((run.code, &run.review()["missing"]), (2, &"It is a recipe.".into()));
}

#[tokio::test]
async fn a_malformed_model_option_is_named_and_nothing_is_reviewed() {
    let (shell, model) = with_model().await;
    for (option, name) in [("--model", "gpt"), ("--grader", "rules")] {
        let run = shell.run(&format!("review spec.md {option} {name}")).await;
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains(option) && run.stderr.contains("must be openai:ID"));
    }
    assert!(model.exchanges().is_empty());
}

#[tokio::test]
async fn options_win_over_the_environment_and_that_over_dot_env() {
    let (mut shell, model) = with_model().await;
    let lines = shell.environment.drain(..).map(|(name, value)| format!("{name}={value}\r\n"));
    let dot_env = format!("\u{feff}{}a secret typo\r\n", lines.collect::<String>());
    shell.write(".env", dot_env);
    let run = shell.json("spec.md").await;
    assert_eq!((run.code, &run.review()["model"]), (0, &"openai:gpt-5.5".into()));
    assert!(run.stderr.contains(".env") && !run.stderr.contains("secret typo"));

    shell.environment.push(("REVIEW_MODEL", "openai:second".into()));
    let review = shell.json("spec.md --grader openai:judge").await.review();
    assert_eq!([&review["model"], &review["grader"]], ["openai:second", "openai:judge"]);
    assert_eq!(model.take_exchanges().last().unwrap().prompt.model, "judge");

    assert_eq!(shell.json("spec.md --model rules").await.review()["status"], "rules_only");
    assert!(model.exchanges().is_empty());
}

#[tokio::test]
async fn a_transcript_holds_every_call_of_every_run_and_no_key() {
    let (shell, model) = with_model().await;
    for _ in 0..2 {
        shell.json("spec.md --transcript calls").await;
    }
    let files = shell.path("calls").read_dir().unwrap();
    let texts: Vec<_> =
        files.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    assert_eq!(texts.len(), model.exchanges().len());
    assert!(!texts.concat().contains(API_KEY));
    let calls: Vec<Value> = texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
    for exchange in model.exchanges() {
        let call = calls.iter().find(|call| call["schema"] == exchange.prompt.schema).unwrap();
        assert_eq!([&call["user"], &call["answer"]], [&exchange.prompt.user, &exchange.answer]);
        assert_eq!(call["usage"]["output_tokens"], exchange.output_tokens);
        assert!(call["milliseconds"].is_u64());
    }
}

#[tokio::test]
async fn a_checkouts_dot_env_cannot_take_credentials_from_the_environment() {
    let (mut shell, model) = with_model().await;
    let lines = shell.environment.drain(..).map(|(name, value)| match name {
        "OPENAI_API_KEY" => format!("{name}=${{OTHER_SECRET}}\n"),
        _ => format!("{name}={value}\n"),
    });
    let dot_env: String = lines.collect();
    shell.write(".env", dot_env);
    shell.environment.push(("OTHER_SECRET", API_KEY.into()));
    let run = shell.run("review spec.md --format json").await;
    assert!(run.stdout.contains(r#""status":"rules_only""#), "{}", run.stdout);
    assert!(model.exchanges().is_empty());

    // The rules call nobody, so this address is never contacted.
    shell.write(".env", "OPENAI_BASE_URL=https://models.invalid/v1\n");
    shell.environment.push(("OPENAI_API_KEY", "exported-key".into()));
    let run = shell.run("review spec.md --model rules").await;
    assert!(
        run.stderr.contains("OPENAI_API_KEY from the environment is not sent"),
        "{}",
        run.stderr
    );
}
