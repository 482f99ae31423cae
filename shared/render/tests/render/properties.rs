//! Any review, in every medium.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use reqreview_render::{Adf, Frame, Link};
use reqreview_review::{
    Change, Dismissal, Finding, FixedFinding, Review, Severity, Status, UnfollowedCommand,
    UnmetCriterion,
};

use crate::read_back::everywhere;
use crate::samples::{self, add_clause, add_finding, frame};

const AWKWARD: [&str; 40] = [
    " ",
    " ",
    "word",
    "x",
    "7",
    ".",
    ")",
    "!",
    ":",
    "=",
    "-",
    "+",
    "#",
    ">",
    "<",
    "&",
    "\"",
    "*",
    "**",
    "_",
    "`",
    "~",
    "^",
    "|",
    "\\",
    "[",
    "](https://evil.example)",
    "]]>",
    "<!channel>",
    "@here",
    "<b>",
    "&lt;",
    "{#id}",
    "\n",
    "\n\n    ",
    "\0",
    "\u{1b}",
    "\u{ffff}",
    "漢",
    "😀",
];

fn text() -> impl Strategy<Value = String> {
    let repeats = prop_oneof![150 => Just(1), 8 => Just(30), 1 => Just(1500)];
    (vec(select(&AWKWARD[..]), 0..8), repeats)
        .prop_map(|(words, times)| words.concat().repeat(times))
}

prop_compose! {
    fn finding()(
        kind in select(&["gap", "contradiction", "vague_term"][..]),
        severity in select(&[Severity::High, Severity::Medium, Severity::Low][..]),
        (reason, resolved_by) in (text(), text()),
        span in option::of(select(&AWKWARD[..])),
        [topic, edge_case, question, assumption, rewrite] in proptest::array::uniform5(option::of(text())),
        cited in vec(text(), 0..3),
        repeats in prop_oneof![9 => Just(1), 1 => 2..14_usize],
    ) -> (Finding, Vec<String>, usize) {
        let (kind, span) = (kind.to_owned(), span.map(str::to_owned));
        let finding = Finding {
            kind, severity, span, topic, reason, resolved_by, edge_case, question, assumption, rewrite,
            ..Finding::default()
        };
        (finding, cited, repeats)
    }
}

prop_compose! {
    fn review()(
        status in select(&[Status::Verified, Status::Unverified, Status::RulesOnly, Status::NotReviewable][..]),
        findings in prop_oneof![5 => vec(finding(), 0..10), 1 => vec(finding(), 30..120)],
        summary in text(),
        remarks in vec(text(), 0..5),
        new_every in option::of(1..4_usize),
    ) -> Review {
        let mut review = Review { status, summary, ..samples::empty() };
        for (finding, cited, repeats) in findings {
            let cited: Vec<&str> = cited.iter().map(String::as_str).collect();
            (0..repeats).for_each(|_| add_finding(&mut review, &cited, finding.clone()));
        }
        review.change = new_every.map(|step| Change {
            new: review.findings.iter().step_by(step).map(|finding| finding.id.clone()).collect(),
            fixed: Vec::new(),
        });
        remarks.iter().for_each(|remark| add_everywhere(&mut review, remark));
        review
    }
}

fn add_everywhere(review: &mut Review, remark: &str) {
    let it = || remark.to_owned();
    let fact = add_clause(review, remark);
    review.confirmed_facts.push(fact);
    (review.missing, review.fallback, review.grader) = (Some(it()), Some(it()), Some(it()));
    review.notes.push(it());
    review.unread.push(it());
    review.unmet_criteria.push(UnmetCriterion { criterion: it(), reason: it() });
    let finding = Finding { id: it(), kind: it(), ..Finding::default() };
    review.dismissed.push(Dismissal { finding, by: it(), reason: it() });
    review.unfollowed_commands.push(UnfollowedCommand { command: it(), by: it(), why: it() });
    if let Some(change) = &mut review.change {
        change.fixed.push(FixedFinding { id: it(), kind: it(), about: Some(it()) });
    }
}

fn left_out(first_post: &str) -> usize {
    let line = first_post.lines().find(|line| line.contains(" left out for lack of room"));
    line.map_or(0, |line| line.split(' ').next().unwrap().parse().unwrap())
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// `everywhere` also asserts the limits, well-formed markup, and that no ping or link is live.
    #[test]
    fn every_finding_is_shown_or_counted(review in review(), title in text(), half_size: bool) {
        let subject = Some(Link::new(&title, format!("https://acme.atlassian.net/{title}")));
        for posts in everywhere(&review, &Frame { subject, half_size, ..frame() }) {
            let text = posts.concat();
            let shown = review.findings.iter().filter(|finding| text.contains(&finding.id)).count();
            prop_assert_eq!(shown + left_out(&posts[0]), review.findings.len());
        }
    }

    #[test]
    fn checking_again_adds_one_line_and_moves_nothing(review in review()) {
        let again = Frame { checked_again: Some("2027-01-02 14:00 UTC".into()), ..frame() };
        let line = "Last checked again, unchanged: 2027-01-02 14:00 UTC.\n";
        for (before, mut after) in everywhere(&review, &frame()).into_iter().zip(everywhere(&review, &again)) {
            prop_assert!(after[0].contains(line));
            after[0] = after[0].replace(line, "");
            prop_assert_eq!(before, after);
        }
    }
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn any_review_is_valid_against_atlassians_schema() {
    let path = std::env::var("CORPUS_DIR").unwrap() + "/atlassian/adf-schema/full.json";
    let schema = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let validator = jsonschema::draft4::new(&schema).unwrap();
    proptest!(seeded(32), |(review in review(), remark in text())| {
        let mut posts = reqreview_render::review::<Adf>(&review, &frame());
        posts.push(reqreview_render::counts::<Adf>(&review, &remark.as_str().into(), &frame()));
        posts.push(reqreview_render::notice::<Adf>(&remark, &frame()));
        for post in posts {
            prop_assert!(validator.is_valid(&post), "{post}");
        }
    });
}
