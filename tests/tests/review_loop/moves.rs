//! Edits that change what a clause means and leave its words alone.

use reqreview_review::{Purpose, Request, Standards, Status};
use reqreview_tests::fakes::reviewer::{Reviewer, section};
use serde_json::json;

use crate::convergence::{again, counts, restless, restless_reviewer};
use crate::script::{REFUNDS, Script, read, spans};

const VAGUE: &str = "Refunds are paid promptly.";
const LOGGED: &str = "Each refund must be logged with its amount.";
const ONCE: &str = "A retried payment must be charged once.";

fn text(blocks: &[&str]) -> String {
    blocks.join("\n\n")
}

/// The clauses that the reviewer is asked to judge after the edit. `None` when no call is made.
async fn judged(before: &[&str], after: &[&str]) -> Option<String> {
    let first = restless().review(&text(before)).await;
    let script = restless();
    again(&script, &first, &text(after), &[]).await;
    script.calls(Purpose::Draft).first().map(|call| section(&call.user, "Judge").concat())
}

#[tokio::test]
async fn a_clause_that_moves_into_scope_is_reviewed() {
    let (requirements, excluded) = ("# Requirements", "# Out of scope");
    let (outside, inside) = (
        text(&[requirements, ONCE, LOGGED, excluded, VAGUE]),
        text(&[requirements, ONCE, LOGGED, VAGUE, excluded]),
    );
    let script = restless();
    let first = script.review(&outside).await;
    assert!(first.ready);
    let second = again(&script, &first, &inside, &[]).await;
    assert_eq!((second.ready, counts(&second)), (false, [0, 0, 1, 0]));
    let third = again(&script, &second, &outside, &[]).await;
    assert_eq!((third.ready, counts(&third)), (true, [1, 0, 0, 0]));
}

#[tokio::test]
async fn a_moved_clause_keeps_its_id_and_its_dismissal() {
    let script = restless();
    let first = script.review(&text(&["# Free plan", VAGUE, ONCE, "# Paid plan", LOGGED])).await;
    let moved = text(&["# Free plan", ONCE, "# Paid plan", LOGGED, VAGUE]);
    let id = &first.findings[0].id;
    let open = again(&script, &first, &moved, &[]).await;
    assert_eq!((&open.findings[0].id, counts(&open)), (id, [0, 1, 0, 0]));
    assert_ne!(open.findings[0].reason, first.findings[0].reason);
    let dismissed = again(&script, &first, &moved, &[format!("dismiss {id}: agreed")]).await;
    assert_eq!((dismissed.ready, counts(&dismissed)), (true, [0, 0, 0, 1]));
}

#[tokio::test]
async fn whatever_a_clause_stands_under_is_part_of_it() {
    let (free, paid, limits) = ("# Free plan", "# Paid plan", "## Limits");
    let (must, never) = ("The service must:", "The service must never:");
    let (log, mail) = ("- log cards", "- mail receipts");
    let cases: [(&[&str], &[&str], &str); 4] = [
        (&[free, limits, ONCE, paid, LOGGED], &[free, paid, LOGGED, limits, ONCE], "c5"),
        (&[must, mail, log], &[never, mail, log], "c1 c2 c3"),
        (&[must, mail, never, log], &[must, mail, log, never], "c3"),
        (&["# 1.5 GB", ONCE, "# 2.5 GB", LOGGED], &["# 1.5 GB", "# 2.5 GB", ONCE, LOGGED], "c3"),
    ];
    for (before, after, clauses) in cases {
        assert_eq!(judged(before, after).await.as_deref(), Some(clauses), "{after:?}");
    }
}

#[tokio::test]
async fn moving_renumbering_or_retitling_sections_judges_no_clause() {
    let (free, paid) = ("## 1. Free plan", "## 2. Paid plan");
    let before = ["# Plans", free, VAGUE, ONCE, paid, LOGGED, ONCE];
    assert_eq!(judged(&before, &["# Plans", paid, ONCE, LOGGED, free, ONCE, VAGUE]).await, None);
    for after in [
        &["# Plans", "## 1. Paid plan", LOGGED, ONCE, "## 2. Free plan", VAGUE, ONCE][..],
        &["# Plans, second draft", free, VAGUE, ONCE, paid, LOGGED, ONCE],
        &["# Plans", free, VAGUE, ONCE, paid, LOGGED, ONCE, "# Appendix"],
        &["# Plans", "## 1. The free tier", VAGUE, ONCE, paid, LOGGED, ONCE],
    ] {
        assert_eq!(judged(&before, after).await.as_deref(), Some(""), "{after:?}");
    }
}

#[tokio::test]
async fn a_reworded_heading_keeps_the_findings_under_it_and_may_create_a_contradiction() {
    let (short, long) = ("Sessions expire after 5 minutes.", "Sessions expire after 2 hours.");
    let plans = |second| text(&["# Free plan", short, ONCE, second, long, VAGUE]);
    let first = restless().review(&plans("# Paid plan")).await;
    let script = Script::editing(restless_reviewer(), |call, answer| {
        if call.system.contains("A heading was reworded") {
            let finding = |kind, clauses: &[&str], span| {
                json!({"kind": kind, "severity": "high", "clauses": clauses, "span": span,
                    "topic": "expiry", "reason": "r", "resolved_by": "s", "edge_case": "e"})
            };
            answer["findings"] = json!([
                finding("contradiction", &["c5", "c2"], "2 hours"),
                finding("ambiguity", &["c5"], "expire"),
            ]);
        }
        Ok(())
    });
    let second = again(&script, &first, &plans("# Every plan"), &[]).await;
    assert_eq!((second.status, counts(&second)), (Status::Verified, [0, 1, 1, 0]));
    assert!(second.findings.contains(&first.findings[0]));
    assert_eq!(spans(&second), ["2 hours", "promptly"]);
}

#[tokio::test]
async fn a_heading_that_takes_its_section_out_of_scope_or_back_has_it_reviewed() {
    let under = |heading| text(&["# Payments", ONCE, LOGGED, heading, VAGUE]);
    let script = restless();
    let first = script.review(&under("# Refunds")).await;
    let second = again(&script, &first, &under("# Out of scope"), &[]).await;
    assert_eq!((second.ready, counts(&second)), (true, [1, 0, 0, 0]));
    for heading in ["# Payouts", "# Scope"] {
        let third = again(&script, &second, &under(heading), &[]).await;
        assert_eq!((third.ready, counts(&third)), (false, [0, 0, 1, 0]), "{heading}");
    }
}

#[tokio::test]
async fn background_under_a_reworded_heading_is_judged_again() {
    let under = |heading| text(&["# Zahlungen", ONCE, LOGGED, heading, "Cards last a year."]);
    let first = Script::editing(Reviewer::default(), |call, answer| {
        if section(&call.user, "Judge") == ["c2 c3 c5"] {
            (answer["confirmed"], answer["background"]) = (json!(["c2", "c3"]), json!(["c5"]));
        }
        Ok(())
    });
    let first = first.review(&under("# Hintergrund")).await;
    let second = again(&Script::new(Reviewer::default()), &first, &under("# Karten"), &[]).await;
    assert_eq!((first.confirmed_facts.len(), second.confirmed_facts.len()), (2, 3));
}

#[test]
fn a_change_of_structure_alone_is_a_change_of_content() {
    let standards = Standards::default();
    let hash = |last: &str| {
        let document = read(&text(&["# Out of scope", LOGGED, last]));
        Request::new("", &document, &standards).content_hash()
    };
    assert_ne!(hash("## Refunds\n\nPay promptly."), hash("# Refunds\n\nPay promptly."));
    assert_ne!(hash("```\nPay promptly.\n```"), hash("Pay promptly."));
}

#[tokio::test]
async fn a_deletion_reopens_a_gap_even_when_other_text_is_added() {
    let first = restless().review(&text(&[ONCE, REFUNDS])).await;
    let script = restless();
    let second = again(&script, &first, &text(&[REFUNDS, "Logs must be kept."]), &[]).await;
    assert_eq!(counts(&second), [0, 2, 1, 0]);
    for purpose in [Purpose::Draft, Purpose::Grade] {
        assert!(script.calls(purpose)[0].system.contains("involves no changed clause"));
    }
}

#[tokio::test]
async fn a_deleted_definition_puts_the_clause_that_used_it_in_doubt() {
    let lenient = Script::new(Reviewer { faults: Some(Vec::new()), ..Reviewer::default() });
    let first = lenient.review(&text(&[VAGUE, LOGGED, "Payout takes 2 days at most."])).await;
    assert!(first.ready);
    let script = Script::editing(Reviewer::default(), |call, answer| {
        if call.purpose == Purpose::Revise {
            answer["confirmed"] = json!([]);
            answer["findings"] = json!([{
                "kind": "vague_term", "severity": "high", "clauses": ["c1"], "span": "promptly",
                "reason": "r", "resolved_by": "s", "edge_case": "e",
            }]);
        } else if section(&call.user, "Confirmed") == ["c1"] {
            answer["objections"] =
                json!([{"target": "c1", "criterion": "completeness", "reason": "How soon?"}]);
        }
        Ok(())
    });
    let second = again(&script, &first, &text(&[VAGUE, LOGGED]), &[]).await;
    assert_eq!((second.status, spans(&second)), (Status::Verified, vec!["promptly"]));
}
