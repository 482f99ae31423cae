use std::sync::Arc;

use reqreview_review::{Command, Purpose, Record, Request, Review, Severity, Standards, Status};
use reqreview_tests::fakes::reviewer::{Gap, Reviewer, section};
use serde_json::json;

use crate::script::{REFUNDS, Script, numbered_clauses, read, spans};

pub fn restless() -> Arc<Script> {
    Script::new(restless_reviewer())
}

pub fn restless_reviewer() -> Reviewer {
    let words =
        ["promptly", "quickly", "user-friendly"].map(|word| (word.to_owned(), Severity::High));
    Reviewer {
        faults: Some(words.to_vec()),
        gaps: vec![Gap { topic: "double charge".into(), settled_by: "charged once".into() }],
        varies_wording: true,
        ..Reviewer::default()
    }
}

pub async fn again(
    script: &Arc<Script>,
    previous: &Review,
    text: &str,
    replies: &[String],
) -> Review {
    let (document, standards, record) =
        (read(text), Standards::default(), Record::from(previous.clone()));
    let commands: Vec<Command> = (replies.iter().enumerate())
        .filter_map(|(index, line)| Command::parse(line, "the author", &index.to_string()))
        .collect();
    let request = Request::new("spec.md", &document, &standards);
    script
        .try_review(Request { previous: Some(&record), commands: &commands, ..request })
        .await
        .unwrap()
}

/// Fixed, still open, new and dismissed.
pub fn counts(review: &Review) -> [usize; 4] {
    let change = review.change.as_ref().unwrap();
    let new = review.findings.iter().filter(|finding| change.new.contains(&finding.id)).count();
    [change.fixed.len(), review.findings.len() - new, new, review.dismissed.len()]
}

#[tokio::test]
async fn unchanged_clauses_keep_their_findings_word_for_word() {
    let script = restless();
    let first = script.review(REFUNDS).await;
    let moved = format!("Each refund must have an owner.\n\n{REFUNDS}");
    let second = again(&script, &first, &moved, &[]).await;
    assert_eq!((second.status, counts(&second)), (Status::Verified, [0, 3, 0, 0]));
    for (before, after) in first.findings.iter().zip(&second.findings) {
        assert_eq!((&before.id, &before.reason), (&after.id, &after.reason));
    }
    assert_eq!(json!(second.findings[0].clauses), json!(["c3"]));
    assert_eq!(section(&script.calls(Purpose::Draft)[2].user, "Judge"), ["c1"]);
}

#[tokio::test]
async fn reordering_costs_no_call() {
    let script = restless();
    let first = script.review(REFUNDS).await;
    let reversed: Vec<&str> = REFUNDS.trim().rsplit("\n\n").collect();
    let second = again(&script, &first, &reversed.join("\n\n"), &[]).await;
    assert_eq!((second.status, second.calls, counts(&second)), (Status::Verified, 0, [0, 3, 0, 0]));
}

#[tokio::test]
async fn a_fault_that_survives_rewording_keeps_its_id_and_loses_its_dismissal() {
    let script = restless();
    let first = script.review(REFUNDS).await;
    let id = &first.findings[0].id;
    let replies = [format!("dismiss {id}: the contract sets it")];
    let second = again(&script, &first, REFUNDS, &replies).await;
    assert_eq!(counts(&second), [0, 2, 0, 1]);

    let text = REFUNDS.replace("Refunds are paid promptly.", "We pay out each refund quickly.");
    let third = again(&script, &second, &text, &replies).await;
    assert_eq!((&third.findings[0].id, spans(&third)[0]), (id, "quickly"));
    assert_eq!(counts(&third), [0, 3, 0, 0]);
    let fourth = again(&script, &third, &format!("{text}\nLogs must be kept."), &replies).await;
    assert_eq!(counts(&fourth), [0, 3, 0, 0]);
    assert!(fourth.unfollowed_commands[0].why.contains("changed"));
}

#[tokio::test]
async fn an_edit_elsewhere_settles_a_gap_unless_the_grader_objects() {
    let text = format!("{REFUNDS}\nA retried payment must be charged once.");
    let script = restless();
    let first = script.review(REFUNDS).await;
    assert_eq!(counts(&again(&script, &first, &text, &[]).await), [1, 2, 0, 0]);

    let doubter = Script::editing(Reviewer::default(), |call, answer| {
        let label = |title| section(&call.user, title)[0].split(' ').next().unwrap().to_owned();
        match call.purpose {
            Purpose::Grade => {
                answer["objections"] = json!([{"target": label("Settled"), "criterion": "completeness", "reason": "No."}]);
            }
            _ => answer["settled"] = json!([label("Open")]),
        }
        Ok(())
    });
    assert_eq!(counts(&again(&doubter, &first, &text, &[]).await), [0, 3, 0, 0]);
}

#[tokio::test]
async fn a_document_reaches_ready() {
    let script = restless();
    let first = script.review(REFUNDS).await;
    let text = REFUNDS
        .replace("promptly", "within 5 days")
        .replace("be user-friendly", "meet WCAG 2.2 AA");
    let replies =
        [format!("Dismiss {}: the bank deduplicates", first.findings[2].id.to_uppercase())];
    let second = again(&script, &first, &text, &replies).await;
    assert_eq!((counts(&second), second.ready), ([2, 0, 0, 1], true));
    assert_eq!(second.confirmed_facts.len(), 4);
}

#[tokio::test]
async fn dismissals_outlast_a_forced_review_that_finds_other_things() {
    let mut first = restless().review(REFUNDS).await;
    let reply = format!("dismiss {}, {}: agreed", first.findings[0].id, first.findings[2].id);
    let commands = [Command::parse(&reply, "the author", "1").unwrap()];
    let (document, standards) = (read(REFUNDS), Standards::default());
    // The reply came after the review was stored.
    let record = Record::from(first.clone());
    first.follow(&commands);
    let request = Request {
        previous: Some(&record),
        afresh: true,
        commands: &commands,
        ..Request::new("spec.md", &document, &standards)
    };
    let faults =
        Some(["paid", "paid promptly"].map(|word| (word.to_owned(), Severity::High)).to_vec());
    let script = Script::new(Reviewer { faults, ..Reviewer::default() });
    let second = script.try_review(request).await.unwrap();
    assert_eq!((second.status, spans(&second)), (Status::Verified, vec!["paid"]));
    assert_eq!((second.dismissed, second.unfollowed_commands), (first.dismissed, vec![]));
}

#[tokio::test]
async fn a_dismissal_does_not_pass_to_other_words_of_its_clause() {
    let faulting = |word: &str| {
        let faults = Some(vec![(word.to_owned(), Severity::High)]);
        Script::new(Reviewer { faults, ..Reviewer::default() })
    };
    // Nothing carries over from the rules.
    let first = Review { status: Status::RulesOnly, ..faulting("promptly").review(REFUNDS).await };
    let replies = [format!("dismiss {}: the contract sets it", first.findings[0].id)];
    for (word, is_dismissed) in [("paid promptly", true), ("paid", false)] {
        let second = again(&faulting(word), &first, REFUNDS, &replies).await;
        assert_eq!(second.ready, is_dismissed, "{word}");
    }
}

#[tokio::test]
async fn one_edit_in_two_hundred_clauses_is_cheap() {
    let mut clauses = numbered_clauses(200);
    for start in (0..200).step_by(20) {
        clauses[start] = format!("# The {} area", clauses[start].split(' ').nth(1).unwrap());
    }
    let script = Script::new(Reviewer::reference());
    let first = script.review(&clauses.join("\n\n")).await;
    for (index, old, new) in [(101, "must send", "must forward"), (100, "area", "module")] {
        let mut clauses = clauses.clone();
        clauses[index] = clauses[index].replace(old, new);
        let text = clauses.join("\n\n");
        let second = again(&script, &first, &text, &[]).await;
        assert_eq!(
            (second.status, counts(&second)),
            (Status::Verified, [0, first.findings.len(), 0, 0])
        );
        let (usage, most_input) = (second.usage, 2 * text.len() as u64 / 4 + 4_000);
        println!("{new}: {usage:?}, of {most_input} in");
        assert!(usage.output_tokens <= 1_000 && usage.input_tokens <= most_input);
    }
}

#[tokio::test]
async fn a_fallback_to_the_rules_claims_no_fixes() {
    let first = Record::from(restless().review(REFUNDS).await);
    let (document, standards) = (read("Logs must be kept."), Standards::default());
    let request = Request { previous: Some(&first), ..Request::new("", &document, &standards) };
    assert_eq!(reqreview_review::fall_back(request, "no credit".into()).change, None);
}

#[tokio::test]
async fn a_fallback_says_that_the_dismissal_of_a_gap_waits() {
    let first = Record::from(restless().review(REFUNDS).await);
    let gap = &first.review.findings[2].id;
    let commands =
        [Command::parse(&format!("dismiss {gap}, 00000: agreed"), "the author", "1").unwrap()];
    let (document, standards) = (read(REFUNDS), Standards::default());
    let request = Request {
        previous: Some(&first),
        commands: &commands,
        ..Request::new("", &document, &standards)
    };
    let listed = reqreview_review::fall_back(request, "no credit".into()).unfollowed_commands;
    assert_eq!(listed[0].why, "no finding has this id");
    assert_eq!(listed[1].command, format!("dismiss {gap}"));
    assert!(listed[1].why.contains("waits for the next"));
}

#[tokio::test]
async fn the_rules_converge_too_and_identical_sentences_get_their_own_ids() {
    let standards = Standards::default();
    let before = read(&"Refunds are paid promptly.\n\n".repeat(2_000));
    let first = reqreview_review::review(Request::new("", &before, &standards)).await.unwrap();
    let ids: std::collections::HashSet<_> = first.findings.iter().map(|f| &f.id).collect();
    assert_eq!(ids.len(), first.findings.len());

    let (before, after) = (read(REFUNDS), read(&REFUNDS.replace("promptly", "within 5 days")));
    let first = reqreview_review::review(Request::new("", &before, &standards)).await.unwrap();
    let record = Record::from(first.clone());
    let request = Request { previous: Some(&record), ..Request::new("", &after, &standards) };
    let second = reqreview_review::review(request).await.unwrap();
    assert_eq!(counts(&second), [1, first.findings.len() - 1, 0, 0]);
}

#[tokio::test]
async fn a_review_saved_in_version_1_opens_and_lends_its_findings() {
    let saved = include_str!("review-v1.json");
    let previous = Review::from_json(saved).unwrap();
    let review = again(&restless(), &previous, REFUNDS, &[]).await;
    assert_eq!((review.calls, &review.findings), (0, &previous.findings));
    assert_eq!(restless().review(REFUNDS).await.findings[0].id, previous.findings[0].id);
    let newer = Review::from_json(&saved.replace("\"version\": 1", "\"version\": 2")).unwrap_err();
    assert!(newer.to_string().contains("version 2"));
}
