use std::sync::Arc;

use reqreview_review::{ModelError, Purpose, Status, Usage};
use reqreview_tests::fakes::reviewer::{FIRST_DRAFT, Gap, Grading, REVISED, Reviewer, section};
use serde_json::json;

use crate::script::{REFUNDS, Script, is_clause_pass, spans, unmet};

#[tokio::test]
async fn only_the_rejected_finding_is_written_and_graded_again() {
    let script = Script::new(Reviewer::graded(Grading::RejectsFirstDraft));
    let review = script.review(REFUNDS).await;
    assert_eq!((review.status, review.revisions), (Status::Verified, 1));
    assert!(review.findings[0].edge_case.as_ref().unwrap().contains(REVISED));
    assert!(review.findings[1].edge_case.as_ref().unwrap().contains(FIRST_DRAFT));
    let revision = &script.calls(Purpose::Revise)[0].user;
    assert!(!section(revision, "Rejected").concat().contains("user-friendly"));
    assert_eq!(section(&script.calls(Purpose::Grade)[1].user, "Findings").len(), 1);
}

#[tokio::test]
async fn a_grader_that_never_passes_ends_unverified_without_the_rejected_finding() {
    let script = Script::new(Reviewer::graded(Grading::NeverPasses));
    let review = script.review(REFUNDS).await;
    assert_eq!((review.status, review.revisions), (Status::Unverified, 2));
    assert_eq!((unmet(&review), spans(&review)), (vec!["depth"], vec!["user-friendly"]));
    let last_revision = &script.calls(Purpose::Revise)[1].user;
    assert_eq!(
        last_revision.matches("f1 failed depth").count(),
        2,
        "it sees the earlier rejection"
    );
}

#[tokio::test]
async fn a_verdict_that_omits_a_criterion_is_no_pass() {
    let review = Script::new(Reviewer::graded(Grading::OmitsCriterion)).review(REFUNDS).await;
    assert_eq!(review.status, Status::Unverified);
    assert!(review.unmet_criteria[0].reason.contains("left out depth"));
}

#[tokio::test]
async fn a_failed_criterion_with_no_objection_is_no_pass() {
    let script = Script::editing(Reviewer::default(), |call, answer| {
        if call.purpose == Purpose::Grade {
            answer["criteria"]["clarity"] = json!(false);
        }
        Ok(())
    });
    let review = script.review(REFUNDS).await;
    assert_eq!(review.status, Status::Unverified);
    assert!(unmet(&review).contains(&"clarity"));
}

#[tokio::test]
async fn a_grader_that_is_down_leaves_the_draft_unverified() {
    let script = Script::editing(Reviewer::default(), |call, _| match call.purpose {
        Purpose::Grade => {
            Err(ModelError::Unavailable { reason: "it answered 500".into(), retry_after: None })
        }
        _ => Ok(()),
    });
    let review = script.review(REFUNDS).await;
    assert_eq!((review.status, spans(&review).len(), review.calls), (Status::Unverified, 2, 3));
    assert!(review.unmet_criteria[0].reason.contains("it answered 500"));
}

#[tokio::test]
async fn a_finding_that_the_document_answers_is_withdrawn_and_its_clause_graded_as_a_fact() {
    let script = Script::editing(Reviewer::default(), |call, answer| {
        if call.purpose == Purpose::Revise {
            *answer = json!({"findings": [], "confirmed": ["c2"]});
        } else if call.user.contains("\"span\":\"promptly\"") {
            answer["objections"] =
                json!([{"target": "f1", "criterion": "answered", "reason": "See c3."}]);
        }
        Ok(())
    });
    let review = script.review(REFUNDS).await;
    assert_eq!((review.status, spans(&review)), (Status::Verified, vec!["user-friendly"]));
    assert_eq!(json!(review.confirmed_facts), json!(["c2", "c3", "c5"]));
    assert_eq!(section(&script.calls(Purpose::Grade)[1].user, "Confirmed"), ["c2"]);
}

#[tokio::test]
async fn a_gap_that_the_grader_misses_in_the_draft_is_added() {
    let script = Script::editing(Reviewer::default(), |call, answer| {
        if call.purpose == Purpose::Revise {
            answer["findings"] = json!([{
                "kind": "gap", "severity": "high", "clauses": [], "topic": "double charge",
                "reason": "r", "resolved_by": "s", "edge_case": "e", "question": "q", "assumption": "a",
            }]);
        } else if call.purpose == Purpose::Grade && !call.user.contains("double charge") {
            answer["objections"] =
                json!([{"target": "review", "criterion": "completeness", "reason": "Retries."}]);
        }
        Ok(())
    });
    let review = script.review(REFUNDS).await;
    assert_eq!((review.status, review.revisions), (Status::Verified, 1));
    assert_eq!(review.findings[2].topic.as_deref(), Some("double charge"));
}

#[tokio::test]
async fn of_two_findings_that_the_grader_calls_repeats_one_stays() {
    let script = |targets: &'static [&str]| {
        Script::editing(Reviewer::default(), move |call, answer| {
            if call.purpose == Purpose::Draft && answer["summary"].is_string() {
                answer["findings"] = json!([{
                    "kind": "gap", "severity": "high", "clauses": ["c2"], "topic": "refund time",
                    "reason": "r", "resolved_by": "s", "edge_case": "e", "question": "q", "assumption": "a",
                }]);
            } else if call.purpose == Purpose::Grade && call.user.contains("# Summary") {
                let repeat =
                    |target| json!({"target": target, "criterion": "repeat", "reason": "Same."});
                answer["objections"] = targets.iter().map(repeat).collect();
            }
            Ok(())
        })
    };
    for (targets, revisions) in [(&["f1"][..], 0), (&["f1", "f2"], 1)] {
        let review = script(targets).review(REFUNDS).await;
        assert_eq!((review.status, review.revisions), (Status::Verified, revisions));
        assert_eq!((review.findings.len(), spans(&review)), (2, vec!["promptly", "user-friendly"]));
    }
}

/// Drafts a gap on c2 and c3 as f1, which the grader calls a repeat of the finding on c2.
fn with_a_repeat(is_clear: fn(&str) -> bool) -> Arc<Script> {
    Script::editing(Reviewer::default(), move |call, answer| {
        if call.purpose == Purpose::Draft && answer["summary"].is_string() {
            answer["findings"] = json!([{
                "kind": "gap", "severity": "high", "clauses": ["c2", "c3"], "topic": "refund time",
                "reason": "r", "resolved_by": "s", "edge_case": "e", "question": "q", "assumption": "a",
            }]);
        } else if call.purpose == Purpose::Grade {
            answer["criteria"]["clarity"] = json!(is_clear(&call.user));
            if call.user.contains("refund time") {
                answer["objections"] =
                    json!([{"target": "f1", "criterion": "repeat", "reason": "Same."}]);
            }
        }
        Ok(())
    })
}

#[tokio::test]
async fn a_clause_that_only_a_repeat_cited_is_graded_as_a_fact() {
    let script = with_a_repeat(|_| true);
    let review = script.review(REFUNDS).await;
    assert_eq!((review.status, review.revisions), (Status::Verified, 0));
    assert_eq!(section(&script.calls(Purpose::Grade)[1].user, "Confirmed"), ["c3"]);
}

#[tokio::test]
async fn a_repeat_excuses_a_failed_criterion_only_if_the_review_passes_without_it() {
    let text = REFUNDS.replace("3 times", "promptly");
    let review = with_a_repeat(|prompt| !prompt.contains("refund time")).review(&text).await;
    assert_eq!((review.status, review.revisions), (Status::Verified, 0));
    let review = with_a_repeat(|_| false).review(&text).await;
    assert_eq!(review.status, Status::Unverified);
    assert!(unmet(&review).contains(&"clarity"));
}

#[tokio::test]
async fn a_gap_that_the_reviser_drops_unasked_is_missed_by_the_grader() {
    let gaps = vec![Gap { topic: "double charge".into(), settled_by: "charged once".into() }];
    let reviewer = Reviewer { gaps, ..Reviewer::graded(Grading::RejectsFirstDraft) };
    let script = Script::editing(reviewer, |call, answer| {
        if call.purpose == Purpose::Revise {
            answer["findings"] = json!([]);
        } else if call.purpose == Purpose::Grade && !call.user.contains("double charge") {
            answer["objections"] =
                json!([{"target": "review", "criterion": "completeness", "reason": "Retries."}]);
        }
        Ok(())
    });
    let review = script.review("The service must retry a failed payment 3 times.").await;
    assert_eq!((review.status, unmet(&review)), (Status::Unverified, vec!["completeness"]));
}

#[tokio::test]
async fn a_gap_that_cites_a_clause_does_not_stand_in_for_its_review() {
    for error in [ModelError::Refused(Usage::default()), ModelError::Malformed(Usage::default())] {
        let gaps = vec![Gap { topic: "currency".into(), settled_by: "in euros".into() }];
        let script =
            Script::editing(Reviewer { gaps, ..Reviewer::default() }, move |call, answer| {
                if is_clause_pass(call) {
                    return Err(error.clone());
                } else if call.purpose == Purpose::Draft {
                    answer["findings"][0]["clauses"] = json!(["c1"]);
                }
                Ok(())
            });
        let review = script.review("Refunds must be paid promptly.").await;
        assert_eq!((review.status, spans(&review)), (Status::Unverified, vec!["promptly"]));
    }
}
