//! The HTML report and the SARIF log.

use reqreview_review::{Finding, Review, Severity, Status};

use crate::comment::second_review;
use crate::samples::{self, add_finding, filled_with, refunds, vague};

#[test]
fn the_report_shows_hostile_text_as_text() {
    let hostile = "\"><img src=x onerror=alert(1)>";
    let mut review =
        Review { source: hostile.into(), summary: hostile.into(), ..filled_with(hostile, 2) };
    review.findings[0].id = hostile.into();
    review.findings[0].kind = hostile.into();
    review.findings[0].span = Some("<img".into());
    let page = reqreview_render::html(&[review, refunds()]);
    assert!(!page.contains("<img") && !page.contains("<script"));
    assert!(page.contains("&quot;&gt;&lt;img src=x onerror=alert(1)&gt;"));
    assert_eq!(page.matches("<article").count(), 2);
}

#[test]
fn overlapping_faults_are_both_highlighted_as_whole_words() {
    let mut review = samples::empty();
    add_finding(
        &mut review,
        &["The limit stops it soon."],
        Finding { span: Some("it".into()), ..vague() },
    );
    let wider = Finding {
        span: Some("it soon".into()),
        severity: Severity::High,
        ..review.findings[0].clone()
    };
    review.findings.push(wider);
    let expected = r#"The limit stops <mark class="on-medium on-high">it</mark><mark class="on-high"> soon</mark>."#;
    assert!(reqreview_render::html(&[review]).contains(expected));
}

#[test]
fn a_sarif_log_places_each_finding_and_names_what_failed() {
    let unreadable = Review {
        source: "./my docs/scan #1.pdf".into(),
        status: Status::NotReviewable,
        missing: Some("It has no text [layer](https://evil.example) {0}.".into()),
        ..samples::empty()
    };
    let mut log = reqreview_render::sarif(&[second_review(), unreadable]);
    let tool = log["runs"][0]["tool"].take();
    assert_eq!(tool["driver"]["rules"][0]["id"], "contradiction");
    insta::assert_snapshot!(format!("{log:#}"));
}
