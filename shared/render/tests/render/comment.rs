//! What a comment says.

use reqreview_render::{Adf, Frame, Link, Slack, Storage};
use reqreview_review::{
    Change, Dismissal, FixedFinding, Review, Status, UnfollowedCommand, UnmetCriterion,
};

use crate::read_back::{self, everywhere};
use crate::samples::{self, add_finding, filled_with, frame, refunds, vague};

fn assert_says(review: &Review, phrases: &[&str]) {
    for posts in everywhere(review, &frame()) {
        for phrase in phrases {
            assert_eq!(posts.concat().matches(phrase).count(), 1, "{phrase} in {posts:#?}");
        }
    }
}

/// The text of an ADF post that can be read without opening a fold.
fn in_view(review: &Review) -> String {
    let mut post = reqreview_render::review::<Adf>(review, &frame()).remove(0);
    post["content"].as_array_mut().unwrap().retain(|node| node["type"] != "expand");
    read_back::adf(&post)
}

pub fn second_review() -> Review {
    let mut review = refunds();
    let fixed =
        FixedFinding { id: "a1b2c".into(), kind: "placeholder".into(), about: Some("TBD".into()) };
    review.change = Some(Change { fixed: vec![fixed], new: vec!["f0001".into()] });
    let finding = review.findings.pop().unwrap();
    review.dismissed.push(Dismissal {
        finding,
        by: "Ana".into(),
        reason: "the SLA sets it".into(),
    });
    review.unfollowed_commands.push(UnfollowedCommand {
        command: "dismiss 99999".into(),
        by: "Bo".into(),
        why: "no finding has this id".into(),
    });
    review
}

#[test]
fn a_first_review() {
    insta::assert_snapshot!(reqreview_render::markdown(&refunds(), &frame()));
    assert_says(&refunds(), &["a repeated request?", "It returns the first", "The longer window"]);
}

#[test]
fn a_second_review_shows_what_is_new_and_folds_what_is_still_open() {
    let review = second_review();
    insta::assert_snapshot!(reqreview_render::markdown(&review, &frame()));
    assert_says(&review, &["1 fixed, 1 still open, 1 new, 1 dismissed", "by Ana: the SLA sets it"]);
    assert!(in_view(&review).contains("30 days") && !in_view(&review).contains("refunding twice"));
}

#[test]
fn the_long_tail_is_folded() {
    let review = filled_with("x", 12);
    assert_eq!(in_view(&review).matches("Reason").count(), 5);
    assert_says(&review, &["7 more findings (7 medium)", "7 more questions"]);
}

#[test]
fn repeats_share_their_advice_and_keep_their_ids() {
    let mut review = samples::empty();
    for number in 0..20 {
        add_finding(&mut review, &[&format!("Step {number} runs promptly.")], vague());
    }
    let ids = review.findings.iter().map(|finding| finding.id.as_str());
    assert_says(&review, &ids.chain(["Give a deadline.", "20 places"]).collect::<Vec<_>>());
}

#[test]
fn the_opening_says_what_happened() {
    let with = |status| Review { status, ..samples::empty() };
    assert_says(
        &Review { ready: true, ..with(Status::Verified) },
        &["verified, ready. No findings."],
    );

    let unmet = UnmetCriterion { criterion: "depth".into(), reason: "No failure is named.".into() };
    let unverified = Review {
        unmet_criteria: vec![unmet],
        unread: vec!["image flow.png".into()],
        notes: vec!["Section 3 was not reviewed.".into()],
        ..with(Status::Unverified)
    };
    assert_says(
        &unverified,
        &["unverified, not ready", "(depth): No failure", "flow.png", "Section 3"],
    );

    let fallback = Review { fallback: Some("out of credit".into()), ..with(Status::RulesOnly) };
    assert_says(&fallback, &["rules only", "could not be used: out of credit.", "cannot see what"]);

    let refused =
        Review { missing: Some("These are minutes.".into()), ..with(Status::NotReviewable) };
    assert_says(&refused, &["not reviewable", "These are minutes."]);
}

#[test]
fn counts_and_a_link_hold_no_text_of_the_document_or_the_model() {
    let secret = || "SECRET".to_owned();
    let review = Review {
        source: secret(),
        summary: secret(),
        missing: Some(secret()),
        notes: vec![secret()],
        unread: vec![secret()],
        unmet_criteria: vec![UnmetCriterion { criterion: secret(), reason: secret() }],
        ..filled_with("SECRET", 3)
    };
    let notes = vec!["The page is restricted.".into()];
    let frame = Frame { subject: Some(secret().into()), notes, ..frame() };
    let link = Link::new("Read the review", "https://acme.atlassian.net/wiki/x/QOIB");
    let slack = reqreview_render::counts::<Slack>(&review, &link, &frame);
    for post in [
        reqreview_render::counts::<Adf>(&review, &link, &frame).to_string(),
        reqreview_render::counts::<Storage>(&review, &link, &frame),
        format!("{slack:?}"),
    ] {
        assert!(!post.contains("SECRET"));
        for phrase in ["3 findings: 3 medium", "is restricted", "/wiki/x/QOIB", "part 1 of 1"] {
            assert!(post.contains(phrase), "{phrase} in {post}");
        }
    }
}

#[test]
fn a_notice_names_the_agent_and_carries_the_reference() {
    let notice = reqreview_render::notice::<Storage>("This page is <empty>.", &frame());
    let expected = "Requirements Review Agent (automated): This page is <empty>.";
    assert_eq!(read_back::storage(&notice), format!("{expected}\n{}\n", samples::reference(1, 1)));
}
