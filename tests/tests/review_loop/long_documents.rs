use std::collections::BTreeSet;

use reqreview_review::{Budget, Call, ModelError, Purpose, Request, Standards, Status, Usage};
use reqreview_tests::fakes::reviewer::{Reviewer, section};
use serde_json::json;

use crate::convergence::again;
use crate::script::{Script, is_clause_pass, numbered_clauses, read, spans};

#[tokio::test]
async fn a_hundred_pages_are_reviewed_with_every_clause_accounted_for() {
    // 500 words a page.
    let text = numbered_clauses(5_000).join("\n\n");
    let review = Script::new(Reviewer::default()).review(&text).await;
    assert_eq!(review.status, Status::Verified, "{:?}", review.unmet_criteria);
    let faulted: BTreeSet<_> = review.findings.iter().flat_map(|f| &f.clauses).collect();
    assert_eq!(faulted.len() + review.confirmed_facts.len(), 5_000);
}

#[tokio::test]
async fn tokens_grow_no_faster_than_the_document() {
    let mut spent = Vec::new();
    for count in [6, 60, 600] {
        let review =
            Script::new(Reviewer::reference()).review(&numbered_clauses(count).join(" ")).await;
        assert_eq!(review.status, Status::Verified);
        spent.push(review.usage.input_tokens);
    }
    assert!(
        spent[0] * 4 < 15_489 && spent[1] < spent[0] * 10 && spent[2] < spent[1] * 10,
        "{spent:?}"
    );
}

#[tokio::test]
async fn tokens_grow_no_faster_than_a_long_document_that_is_dense_with_findings() {
    let mut spent = Vec::new();
    for count in [400, 4_000] {
        let text = numbered_clauses(count).join("\n\n");
        let review = Script::new(Reviewer::reference()).review(&text).await;
        assert_eq!(review.status, Status::Verified);
        spent.push(review.usage.input_tokens);
    }
    assert!(spent[1] < spent[0] * 11, "{spent:?}");
}

#[tokio::test]
async fn each_of_many_findings_is_checked_against_all_of_the_text() {
    let mut clauses = numbered_clauses(600);
    clauses[0] = "Only the first line answers it.".into();
    let has_answer = |call: &Call| call.user.contains("c1 Only the first line");
    let text = clauses.join("\n\n");
    let script = Script::editing(Reviewer::reference(), move |call, answer| {
        let asked = ["Findings", "Questions"].map(|title| section(&call.user, title)).concat();
        let last = asked.iter().find(|line| line.contains("c599")).filter(|_| has_answer(call));
        if call.purpose == Purpose::Revise {
            answer["findings"] = json!([]);
            answer["confirmed"] = json!(["c599"]);
        } else if let Some((label, _)) = last.and_then(|line| line.split_once(' ')) {
            answer["objections"] =
                json!([{"target": label, "criterion": "answered", "reason": "See c1."}]);
        }
        Ok(())
    });
    let review = script.review(&text).await;
    assert_eq!((review.status, spans(&review).len()), (Status::Verified, 299));

    // Without the reading of the whole, the next review has every finding still to grade.
    let blind = Script::editing(Reviewer::reference(), |call, _| {
        let reads_all =
            call.purpose == Purpose::Grade && section(&call.user, "Document").len() == 600;
        if reads_all { Err(ModelError::Refused(Usage::default())) } else { Ok(()) }
    });
    let first = blind.review(&text).await;
    let script = Script::new(Reviewer::default());
    again(&script, &first, &text, &[]).await;
    let graded = script.calls(Purpose::Grade);
    let graded = graded.iter().flat_map(|call| section(&call.user, "Findings"));
    assert_eq!(graded.count(), first.findings.len());
}

#[tokio::test]
async fn a_section_that_fails_keeps_the_rest_and_gets_the_rules_findings() {
    let mut clauses = numbered_clauses(100);
    clauses[0] = "Refunds must be paid promptly.".into();
    clauses[99] = "The portal must be user-friendly.".into();
    let script = Script::editing(Reviewer::default(), |call, _| {
        let fails = is_clause_pass(call) && section(&call.user, "Judge")[0].starts_with("c1 ");
        if fails { Err(ModelError::Refused(Usage::default())) } else { Ok(()) }
    });
    let review = script.review(&clauses.join("\n\n")).await;
    assert_eq!(review.status, Status::Unverified);
    assert!(review.unmet_criteria[0].reason.contains("17 of 100 clauses: the model declined"));
    assert_eq!(spans(&review).len(), 2);
    assert_eq!(review.confirmed_facts.len(), 82);
}

#[tokio::test]
async fn an_answer_that_is_cut_off_is_asked_for_in_halves() {
    let script = Script::editing(Reviewer::default(), |call, _| {
        let is_long =
            is_clause_pass(call) && section(&call.user, "Judge")[0].split(' ').count() > 4;
        if is_long { Err(ModelError::CutOff(Usage::default())) } else { Ok(()) }
    });
    let review = script.review(&numbered_clauses(8).join(" ")).await;
    assert_eq!((review.status, review.confirmed_facts.len()), (Status::Verified, 8));
}

#[tokio::test]
async fn a_section_is_shown_the_definitions_that_it_uses() {
    let text = format!(
        "# Terms\n\nA settlement day means a day on which the bank is open.\n\n# Rules\n\n{}\n\n\
         Refunds must be paid on the next settlement day.",
        numbered_clauses(300).join("\n\n")
    );
    let script = Script::new(Reviewer::default());
    script.review(&text).await;
    let mut calls = script.calls(Purpose::Draft).into_iter().filter(is_clause_pass);
    let last = calls.find(|call| call.user.contains("Refunds must")).unwrap();
    assert!(last.user.contains("the bank is open") && last.user.len() < text.len() / 3);
}

#[tokio::test]
async fn replies_that_do_not_fit_are_counted() {
    let (document, standards) = (read("Logs must be kept."), Standards::default());
    let context = ["Seven years.".to_owned(), "word ".repeat(2_000), "In Europe.".to_owned()];
    let script = Script::new(Reviewer::default());
    let request = Request { context: &context, ..Request::new("", &document, &standards) };
    let review = script.try_review(request).await.unwrap();
    assert_eq!(review.notes, ["Replies that the model had no room to read: 1."]);
    let shown = ["reply: Seven years.", "reply: In Europe."];
    assert_eq!(section(&script.calls(Purpose::Draft)[0].user, "Context"), shown);
}

#[tokio::test]
async fn the_budget_is_a_hard_cap() {
    let document = read(&numbered_clauses(60).join(" "));
    let within = |calls, tokens| Standards {
        budget: Budget { revisions: 2, calls, tokens },
        ..Standards::default()
    };
    for standards in [within(3, 1_000_000), within(100, 5_000)] {
        let script = Script::new(Reviewer::default());
        let error = script.try_review(Request::new("", &document, &standards)).await.unwrap_err();
        assert!(error.to_string().contains("too long for the budget"));
        assert!(script.calls(Purpose::Draft).is_empty());
    }
    let reviewer = Reviewer {
        grading: reqreview_tests::fakes::reviewer::Grading::NeverPasses,
        ..Reviewer::reference()
    };
    let standards = within(10, 1_000_000);
    let review =
        Script::new(reviewer).try_review(Request::new("", &document, &standards)).await.unwrap();
    assert_eq!((review.status, review.calls), (Status::Unverified, 10));
    assert!(review.unmet_criteria[0].reason.contains("used up the budget"));
}
