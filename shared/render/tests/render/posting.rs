//! Hostile text and large reviews.

use reqreview_render::{Adf, Frame, Link, Slack, Storage};
use reqreview_review::{Dismissal, Finding, Record, Review, Severity};

use crate::read_back::{self, everywhere};
use crate::samples::{self, add_clause, add_finding, filled_with, frame, vague};

fn assert_stays_text(text: &str) {
    let review = Review { summary: text.into(), ..filled_with(text, 1) };
    for posts in everywhere(&review, &frame()) {
        assert_eq!(posts.concat().matches(text).count(), 8, "{text} in {posts:?}");
    }
}

#[test]
fn markup_in_a_review_is_shown_as_text() {
    for text in [
        "**`bold around code`**",
        "Vec<Order> for R&D ]]> &amp; &#60;",
        "<script>alert(1)</script>",
        r#"<ac:structured-macro ac:name="include" />"#,
        "<!channel> <@U1> <!subteam^S1> @here",
        "[a link](https://evil.example) ![an image](https://evil.example/a.png) <https://evil.example>",
        "# ~struck~ _slanted_ snake_case $x$ \\",
        "1. first",
    ] {
        assert_stays_text(text);
    }
}

#[test]
fn bare_addresses_and_names_do_not_come_alive() {
    let review = filled_with("https://evil.example www.evil.example @octocat @here", 1);
    let markdown = reqreview_render::markdown(&review, &Frame::default());
    for live in ["https://", "www.", "@octocat"] {
        assert!(!markdown.contains(live), "{live} in {markdown}");
    }
    let slack = reqreview_render::review::<Slack>(&review, &frame());
    assert!(!slack[0].blocks.iter().any(|block| block.to_string().contains("@here")));
}

#[test]
fn control_characters_are_replaced() {
    for posts in everywhere(&filled_with("a\u{0}b\u{1b}[2Jc\u{202e}d\ne", 1), &frame()) {
        assert!(posts[0].contains("a\u{fffd}b\u{fffd}[2Jc\u{fffd}d e"));
    }
}

#[test]
fn empty_fields_leave_no_label_behind() {
    let mut review = samples::empty();
    let blank = || Some(" ".to_owned());
    let finding =
        Finding { span: blank(), edge_case: blank(), question: blank(), ..Finding::default() };
    add_finding(&mut review, &[""], finding);
    for posts in everywhere(&review, &frame()) {
        assert!(posts[0].contains("f0000"));
        assert!(!["Reason", "Edge case", "Questions"].iter().any(|label| posts[0].contains(label)));
    }
}

#[test]
fn only_a_web_address_becomes_a_link() {
    let notes = vec![Link::new("a note", "javascript:alert(1)")];
    for posts in everywhere(&samples::empty(), &Frame { notes, ..frame() }) {
        assert!(posts[0].contains("a note") && !posts[0].contains("javascript"));
    }
}

#[test]
fn a_review_of_41_000_characters_arrives_whole() {
    for findings in [10, 30, 80] {
        let text = "word ".repeat((41_000 / findings / 7 - 8) / 5) + "end";
        let review = filled_with(&text, findings);
        for (medium, posts) in everywhere(&review, &frame()).into_iter().enumerate() {
            let whole = posts.concat().matches(&text).count();
            assert_eq!(whole, findings * 7, "{findings} findings in medium {medium}");
        }
    }
}

#[test]
fn jira_drops_markup_before_it_drops_findings() {
    let posts = reqreview_render::review::<Adf>(&filled_with(&"word ".repeat(8), 140), &frame());
    assert_eq!(posts.iter().map(read_back::adf).collect::<String>().matches("Reason").count(), 140);
}

#[test]
fn a_review_with_many_headings_and_folds_stays_within_slacks_fifty_blocks() {
    let mut review = crate::comment::second_review();
    for (number, kind) in (0..12).zip(["gap", "contradiction", "vague_term"].into_iter().cycle()) {
        let question = (number < 6).then(|| format!("Question {number}?"));
        let assumption = Some(format!("Assumption {number}."));
        let finding = Finding { kind: kind.into(), question, assumption, ..vague() };
        (0..4 + number % 5).for_each(|_| add_finding(&mut review, &[], finding.clone()));
    }
    let ids: Vec<String> = review.findings.iter().map(|finding| finding.id.clone()).collect();
    review.change.as_mut().unwrap().new = ids[2..].to_vec();
    let messages = reqreview_render::review::<Slack>(&review, &frame());
    assert!(messages[0].blocks.iter().all(|block| block["type"] == "section"), "not over 50");
    let text: String = messages.iter().map(read_back::slack).collect();
    assert!(ids.iter().all(|id| text.contains(id)));
}

#[test]
fn a_giant_clause_or_field_is_shortened_to_fit() {
    let giant = "<&\"漢😀".repeat(3_500);
    let mut review = Review { summary: giant.clone(), ..filled_with(&giant, 1) };
    review.notes = vec![giant.clone(); 14];
    add_finding(&mut review, &[&format!("{giant} paid promptly to {giant}")], vague());
    for posts in everywhere(&review, &frame()) {
        let text = posts.concat();
        assert!(text.contains("resolution0 <&") && text.contains("paid promptly to"));
        assert!(!text.contains("left out"));
    }
}

#[test]
fn past_five_posts_the_least_severe_findings_are_counted() {
    let mut review = filled_with("x", 600);
    review.findings[599].severity = Severity::High;
    let [adf, storage, slack, markdown] = everywhere(&review, &frame());
    for posts in [adf, storage, slack] {
        let shown = posts.concat().matches("Resolved by").count();
        assert_eq!(posts.len(), 5);
        assert!(posts[0].contains(&format!("{} findings left out", 600 - shown)));
        assert!(posts[0].contains("to see them all") && posts[0].contains("reason599"));
    }
    assert_eq!(markdown[0].matches("Resolved by").count(), 600);
}

#[test]
fn repeats_of_one_fault_cannot_crowd_out_another() {
    let mut review = samples::empty();
    for number in 0..2200 {
        add_finding(
            &mut review,
            &[&format!("Step {number} must be run promptly after the one before.")],
            vague(),
        );
    }
    add_finding(
        &mut review,
        &["It is TBD."],
        Finding { kind: "placeholder".into(), ..Finding::default() },
    );
    for posts in &everywhere(&review, &frame())[..3] {
        assert!(posts[0].contains("left out") && posts[0].contains("It is TBD."));
    }
}

#[test]
fn dismissals_cannot_crowd_out_open_findings() {
    let mut review = samples::refunds();
    let dismissal = Dismissal { finding: vague(), by: "Ana".into(), reason: "x".repeat(5000) };
    review.dismissed = vec![dismissal; 1000];
    for posts in &everywhere(&review, &frame())[..3] {
        assert!(posts[0].contains("refunding twice"));
        assert!(posts.concat().contains("And 980 more"));
    }
}

#[test]
fn the_worst_finding_is_in_the_first_post_whatever_its_section() {
    let mut review = filled_with(&"word ".repeat(20), 40);
    let gap = samples::refunds().findings.remove(0);
    add_finding(&mut review, &[], gap);
    for posts in everywhere(&review, &frame()) {
        assert!(posts[0].contains("refunding twice"));
    }
}

#[test]
fn each_confluence_post_ends_with_its_reference_alone() {
    let frame = Frame { checked_again: Some("2027-01-02 14:00 UTC".into()), ..frame() };
    let posts = reqreview_render::review::<Storage>(&filled_with("x", 100), &frame);
    assert!(posts.len() > 1);
    for (part, post) in (1..).zip(&posts) {
        assert!(post.ends_with(&format!("<p>{}</p>", samples::reference(part, posts.len()))));
    }
}

#[test]
fn half_size_posts_hold_the_same_findings() {
    let frame = Frame { half_size: true, ..frame() };
    let posts = reqreview_render::review::<Adf>(&filled_with("x", 30), &frame);
    assert!(posts.iter().all(|post| post.to_string().len() <= 15_100));
    assert_eq!(posts.iter().map(read_back::adf).collect::<String>().matches("Reason").count(), 30);
}

#[test]
fn a_record_renders_as_the_review_that_it_came_from() {
    let mut review = samples::refunds();
    for number in 0..Record::QUOTED_FACTS + 4 {
        let fact = add_clause(&mut review, &format!("Fact {number} holds."));
        review.confirmed_facts.push(fact);
    }
    let whole = everywhere(&review, &frame());
    assert_eq!(whole[..3], everywhere(&Record::from(review).review, &frame())[..3]);
    assert!(whole[0][0].contains("And 5 more"));
}
