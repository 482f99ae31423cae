//! The review after an unverified one.

use std::sync::Arc;

use reqreview_review::{Call, ModelError, Purpose, Review, Status, Usage};
use reqreview_tests::fakes::reviewer::{Grading, Reviewer, section};
use serde_json::json;

use crate::convergence::{again, counts, restless, restless_reviewer};
use crate::script::{REFUNDS, Script, is_clause_pass, spans};

fn failing(fails: fn(&Call) -> bool) -> Arc<Script> {
    Script::editing(restless_reviewer(), move |call, _| {
        if fails(call) { Err(ModelError::Refused(Usage::default())) } else { Ok(()) }
    })
}

fn without_grader() -> Arc<Script> {
    failing(|call| call.purpose == Purpose::Grade)
}

fn never_passing() -> Arc<Script> {
    Script::new(Reviewer { grading: Grading::NeverPasses, ..restless_reviewer() })
}

/// The lines under a heading in each call of a kind.
fn asked(script: &Script, purpose: Purpose, title: &str) -> Vec<String> {
    let calls = script.calls(purpose);
    calls.iter().flat_map(|call| section(&call.user, title)).map(str::to_owned).collect()
}

fn saved(review: &Review) -> Review {
    Review::from_json(&json!(review).to_string()).unwrap()
}

#[tokio::test]
async fn what_no_grader_saw_is_graded_and_not_written_again() {
    let first = saved(&without_grader().review(REFUNDS).await);
    assert_eq!(again(&without_grader(), &first, REFUNDS, &[]).await.status, Status::Unverified);
    let script = restless();
    let second = again(&script, &first, REFUNDS, &[]).await;
    assert_eq!((second.status, &second.findings), (Status::Verified, &first.findings));
    assert!(asked(&script, Purpose::Draft, "Judge").is_empty());
    assert_eq!(asked(&script, Purpose::Grade, "Findings").len(), 3);
    assert_eq!(asked(&script, Purpose::Grade, "Confirmed"), ["c3 c5"]);
}

#[tokio::test]
async fn what_passed_stands_and_only_the_rejected_finding_is_made_again() {
    let text = REFUNDS.replace("promptly", "promptly and quickly");
    let reviewer = Reviewer { gaps: Vec::new(), ..restless_reviewer() };
    let first = Script::new(Reviewer { grading: Grading::NeverPasses, ..reviewer });
    let first = saved(&first.review(&text).await);
    assert_eq!(spans(&first), ["quickly", "user-friendly"]);
    let script = Script::new(Reviewer { gaps: Vec::new(), ..restless_reviewer() });
    let second = again(&script, &first, &text, &[]).await;
    assert_eq!((second.status, counts(&second)), (Status::Verified, [0, 2, 1, 0]));
    assert_eq!(second.findings[1..], first.findings);
    assert_eq!(asked(&script, Purpose::Draft, "Judge"), ["c2"]);
    assert_eq!(asked(&script, Purpose::Grade, "Findings").len(), 1);
}

#[tokio::test]
async fn the_rules_findings_for_a_failed_call_are_not_carried_over() {
    let first = failing(is_clause_pass).review(REFUNDS).await;
    assert_eq!(spans(&first).len(), 2);
    let second = again(&restless(), &first, REFUNDS, &[]).await;
    assert_eq!((second.status, counts(&second)), (Status::Verified, [0, 3, 0, 0]));
    assert!(second.findings.iter().all(|finding| finding.reason.starts_with("Wording")));
}

#[tokio::test]
async fn a_search_for_gaps_that_failed_is_made_up_for() {
    let first = failing(|call| call.purpose == Purpose::Draft && !is_clause_pass(call));
    let second = again(&restless(), &first.review(REFUNDS).await, REFUNDS, &[]).await;
    assert_eq!((second.status, counts(&second)), (Status::Verified, [0, 2, 1, 0]));
}

#[tokio::test]
async fn fixes_and_ids_wait_for_the_next_verified_review() {
    let first = restless().review(REFUNDS).await;
    let text = REFUNDS.replace("are paid", "go out").replace("user-friendly", "in English");
    let second = saved(&again(&never_passing(), &first, &text, &[]).await);
    assert_eq!((second.status, counts(&second)), (Status::Unverified, [0, 1, 0, 0]));
    let third = again(&restless(), &second, &text, &[]).await;
    assert_eq!((third.status, counts(&third)), (Status::Verified, [1, 2, 0, 0]));
    assert_eq!(third.findings[0].id, first.findings[0].id);
}

#[tokio::test]
async fn an_ungraded_finding_is_graded_when_it_turns_out_not_to_be_settled() {
    let first = without_grader().review(REFUNDS).await;
    let text = format!("{REFUNDS}\nA retried payment must be charged once.");
    assert_eq!(counts(&again(&restless(), &first, &text, &[]).await), [1, 2, 0, 0]);

    let doubter = Script::editing(restless_reviewer(), |call, answer| {
        if let Some((label, _)) = section(&call.user, "Settled").concat().split_once(' ') {
            answer["objections"] =
                json!([{"target": label, "criterion": "depth", "reason": "No."}]);
        }
        Ok(())
    });
    assert_eq!(counts(&again(&doubter, &first, &text, &[]).await), [0, 3, 0, 0]);
    assert!(asked(&doubter, Purpose::Grade, "Findings").concat().contains("double charge"));
}

#[tokio::test]
async fn an_ungraded_finding_that_was_wrong_is_no_fix() {
    let first = without_grader().review(REFUNDS).await;
    let script = Script::editing(restless_reviewer(), |call, answer| {
        let findings = section(&call.user, "Findings");
        if call.purpose == Purpose::Revise {
            answer["findings"] = json!([]);
        } else if let Some(line) = findings.iter().find(|line| line.contains("promptly")) {
            let label = line.split(' ').next();
            answer["objections"] =
                json!([{"target": label, "criterion": "answered", "reason": "See c3."}]);
        }
        Ok(())
    });
    let second = again(&script, &first, REFUNDS, &[]).await;
    assert_eq!((second.status, counts(&second)), (Status::Verified, [0, 2, 0, 0]));
}
