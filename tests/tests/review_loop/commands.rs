use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reqreview_review::{Command, Finding, Review, Severity, Status};

fn following(lines: &[&str]) -> Review {
    let finding =
        |id: &str| Finding { id: id.into(), severity: Severity::High, ..Finding::default() };
    let findings = vec![finding("7f3a9"), finding("abcde")];
    let mut review = Review { status: Status::Verified, findings, ..Review::default() };
    let commands: Vec<_> =
        lines.iter().flat_map(|line| Command::all_in(line, "author", "1")).collect();
    review.follow(&commands);
    review
}

#[test]
fn a_dismissal_is_read_as_people_type_it() {
    for line in [
        "dismiss 7f3a9: the contract sets it",
        "  DISMISS 7F3A9 - the contract sets it ",
        "Dismiss #7f3a9 — the contract sets it",
        "dismiss: `7f3a9`, the contract sets it",
        "dismiss\u{a0}[7f3a9] the contract sets it",
        "@Review Bot dismiss 7f3a9:the contract sets it",
        "please dismiss 7f3a9: the contract sets it",
        "Hi team, dismiss finding 7f3a9: the contract sets it",
        "Looked at it. @Review Bot please dismiss ID “7f3a9”: the contract sets it",
        "Fair point. Thanks, dismiss 7f3a9: the contract sets it",
        "@review-bot, Dismiss 7f3a9: the contract sets it",
    ] {
        let review = following(&[line]);
        assert_eq!(review.dismissed.len(), 1, "{line}");
        assert_eq!(review.dismissed[0].reason, "the contract sets it", "{line}");
    }
}

#[test]
fn conversation_is_no_command() {
    for line in [
        "Dismiss the dialog first",
        "Should we dismiss 7f3a9: yes?",
        "dismissed 7f3a9: x",
        "reopen",
        "@Ann do not dismiss 7f3a9: we need it",
        "@Ann Lee Don't dismiss 7f3a9 yet",
        "Dismiss 7f3a9? I would not",
        "Please reopen 7f3a9 if you disagree.",
        "dismiss 7f3a9 only if legal agrees",
        "OK, dismiss 7f3a9 or fix it, your call",
        "please dismiss 7f3a9, or should we fix it?",
        "Please dismiss it",
        "If you disagree, reopen 7f3a9.",
        "Please do not dismiss 7f3a9: we need it",
        "\"dismiss 7f3a9: agreed\" is what you would type",
    ] {
        assert_eq!(Command::all_in(line, "author", "1"), [], "{line}");
    }
}

#[test]
fn the_last_command_wins_and_decides_readiness() {
    assert!(following(&["dismiss 7f3a9, abcde: both are fine"]).ready);
    let review = following(&["dismiss 7f3a9 and abcde: fine", "reopen abcde"]);
    assert_eq!(
        (review.ready, &*review.findings[0].id, review.dismissed.len()),
        (false, "abcde", 1)
    );
}

#[test]
fn a_command_that_cannot_be_followed_is_listed_until_it_is_corrected() {
    let review = following(&["dismiss 7f3a9", "dismiss 00000: gone", "dismiss zzzzz: typo"]);
    let listed: Vec<_> =
        review.unfollowed_commands.iter().map(|c| (&*c.command, &*c.why)).collect();
    assert_eq!(
        listed,
        [
            ("dismiss 00000", "no finding has this id"),
            ("dismiss 7f3a9", "it gives no reason"),
            ("dismiss zzzzz", "no finding has this id"),
        ]
    );
    assert_eq!(
        following(&["dismiss 7f3a9", "dismiss 7f3a9: now with one"]).unfollowed_commands,
        []
    );
}

#[test]
fn a_list_of_ids_ends_where_the_reason_starts() {
    for (line, dismissed, reason) in [
        ("dismiss 7f3a9, added by mistake", 1, "added by mistake"),
        ("dismiss 7f3a9, 10000 is the limit", 1, "10000 is the limit"),
        ("dismiss 7f3a9 and 10000 users agree", 1, "and 10000 users agree"),
        ("dismiss abcde 7f3a9 covers it", 1, "7f3a9 covers it"),
        ("dismiss abcde, and 7f3a9 both are fine", 2, "both are fine"),
        ("dismiss abcde & 7f3a9: both are fine", 2, "both are fine"),
        ("dismiss 7f3a9: fine; dismiss abcde: fine", 2, "fine"),
        ("dismiss 7f3a9: fine, and dismiss abcde: fine", 2, "fine"),
        ("dismiss 7f3a9: fine, if not, reopen 7f3a9", 1, "fine, if not, reopen 7f3a9"),
        ("dismiss 7f3a9 abcde: both are fine", 2, "both are fine"),
    ] {
        let review = following(&[line]);
        assert_eq!((review.dismissed.len(), &*review.dismissed[0].reason), (dismissed, reason));
        assert_eq!(review.unfollowed_commands, [], "{line}");
    }
    assert_eq!(following(&["dismiss 7f3a9!"]).unfollowed_commands[0].why, "it gives no reason");
}

#[test]
fn a_finding_that_was_reopened_and_then_fixed_leaves_no_complaint() {
    assert_eq!(following(&["dismiss 00000: fine", "reopen 00000"]).unfollowed_commands, []);
    assert_eq!(following(&["reopen 00000"]).unfollowed_commands[0].why, "no finding has this id");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_reply_loses_a_finding(lines in prop::collection::vec("(@é )?(dismiss|reopen)?[ :]?(7f3a9|abcde)?\\PC{0,12}", 0..6)) {
        let review = following(&lines.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert_eq!(review.findings.len() + review.dismissed.len(), 2);
    }
}
