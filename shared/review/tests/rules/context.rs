//! Which text the rules read: requirements, in English, with terms that nobody has defined.

use reqreview_review::{Severity, Standards, rules};

use crate::{document, findings, reports};

#[test]
fn background_goals_and_examples_are_not_requirements() {
    reports(
        "vague_term",
        &[
            "# Shop\n\n## Background\n\nCheckout is slow.\n\n## Checkout\n\nThe page loads «fast».",
            "# Shop\n\n## Goals\n\n### Buyers\n\n- Checkout is easy\n- Checkout must be «fast»",
            "# Shop\n\n## Out of scope\n\nSearch must be fast.",
            "# Overview\n\n## Order history\n\nThe page loads «fast».",
            "# Risk scoring\n\nScores are computed «quickly».",
            "## Non-functional requirements\n\nThe page loads «fast».",
            "# A fast shop\n\n```\nThe page loads fast.\n```",
            "Currently:\n\n- Checkout is slow\n\nThe shop must:\n\n- load «fast»",
            "For example, a large order ships late.",
            "Is the page fast?",
            "| Rule | Notes |\n|-|-|\n| The page loads «quickly» | It was slow |",
            "| Fast path | Owner |\n|-|-|\n| On | Sam |",
        ],
    );
}

#[test]
fn nothing_but_background_is_no_clean_bill() {
    let checked = rules::check(
        &document("# Shop\n\n## Overview\n\nThe page is slow."),
        &Standards::default(),
    );
    assert!(checked.findings.is_empty() && checked.notes[0].contains("no requirement to check"));
}

#[test]
fn prose_before_the_requirements_counts_for_less() {
    let text = "# Shop\n\nPages load quickly.\n\n## Requirements\n\nSearch is fast.\n\n## Email\n\nMail is sent promptly.";
    let severities: Vec<_> = findings(text).iter().map(|finding| finding.severity).collect();
    assert_eq!(severities, [Severity::Medium, Severity::High, Severity::High]);
}

#[test]
fn goals_and_asides_count_for_less() {
    for text in
        ["Objective: As a buyer, I want pages to load quickly.", "I find large carts annoying."]
    {
        assert_eq!(findings(text)[0].severity, Severity::Low, "{text}");
    }
}

#[test]
fn a_term_defined_in_one_section_is_defined_in_all() {
    reports(
        "vague_term",
        &[
            "Refunds are paid promptly.\n\n# Timing\n\n\"Promptly\" means within 2 days.",
            "Large files are refused. «Large» teams pay more.\n\n# Glossary\n\n- Large file: over 1 GB",
        ],
    );
}

#[test]
fn the_glossary_and_skipped_sections_are_honoured() {
    let text = "Send large orders to the FRT.\n\n# Ideas\n\nSearch is fast.";
    assert_eq!(findings(text).len(), 3);
    let standards = "version = 1\nskip_sections = ['Ideas']\n\
        [glossary]\nFRT = 'Fraud review team'\n'Large order' = 'Over 500 EUR'";
    let checked = rules::check(&document(text), &Standards::parse(standards).unwrap());
    assert_eq!(checked.findings, []);
}

#[test]
fn another_language_gets_a_note_and_no_findings() {
    for text in [
        "Die Erstattung erfolgt fast immer innerhalb von drei Tagen.",
        "Rückerstattungen werden zügig bezahlt.",
        "Les remboursements sont payés rapidement.",
        "El sistema debe responder rápido.",
        "Hyvitykset maksetaan asiakkaalle nopeasti tilauksen peruuttamisen jälkeen.",
        "Возврат выполняется быстро.",
        "API 必须快速响应。",
    ] {
        let checked = rules::check(&document(text), &Standards::default());
        assert_eq!(checked.findings, [], "{text}");
        assert!(checked.notes.concat().contains("did not check it"), "{text}");
    }
}

#[test]
fn a_mixed_document_has_its_english_checked() {
    let text = "The API responds fast.\n\nDie Antwort kommt fast immer aus dem Cache und ist kurz.";
    let checked = rules::check(&document(text), &Standards::default());
    assert_eq!(checked.findings.len(), 1);
    assert!(checked.notes[0].contains("checked the English clauses"));
}

#[test]
fn terse_english_gets_no_note() {
    for text in [
        "Latency: TBD",
        "Zoë Müller owns the café menu.",
        "- Dark theme\n- CSV export",
        "EST time zone",
    ] {
        assert_eq!(rules::check(&document(text), &Standards::default()).notes, [""; 0], "{text}");
    }
}

#[test]
fn one_endless_sentence_gives_few_findings_and_says_so() {
    let parts: String = (100..600).map(|n| format!("wait within {n}; ")).collect();
    let checked = rules::check(&document(&parts), &Standards::default());
    assert_eq!(checked.findings.len(), 20);
    assert!(checked.notes[0].contains("left out 480"), "{:?}", checked.notes);
}

#[test]
fn no_heading_hides_a_requirement_by_accident() {
    reports(
        "vague_term",
        &[
            "# Shop\n\n## Context\n\nTills are slow.\n\n**Acceptance criteria**\n\nTills open «quickly».",
            "Motivation\nTills are slow.\n\nReceipts\nTills print them «quickly».",
            "# Shop\n\n## Non refundable fares\n\nVouchers are sent «quickly».",
            "# Shop\n\n## Alternatives to cash\n\nCards clear «quickly».",
            "# Shop\n\n## Alternatives considered\n\nCheques must clear quickly.",
            "# Summary\n\nTills open «quickly».",
            "# Shop\n\n## Background uploads\n\nPhotos upload «quickly».",
            "# Shop\n\n## Problem reporting\n\nReports are sent «quickly».",
            "# Shop\n\n## Problem statement\n\nTills are slow.\n\n## Goals for 2030\n\nTills are fast.",
        ],
    );
}

#[test]
fn a_bug_reports_account_is_background() {
    let text = "# Crash\n\n## How to reproduce\n\n1. Attach a big photo\n\n## Actual behavior\n\n\
        The app is slow.\n\n## Expected behavior\n\nThe photo uploads «quickly».";
    reports("vague_term", &[text, "Actual result: a crash Expected result: it opens «quickly»"]);
}

#[test]
fn a_document_that_is_mostly_code_says_so() {
    let notes = |text| rules::check(&document(text), &Standards::default()).notes.concat();
    assert!(notes("Tills open.\n\n```\nGiven a till\nThen it opens\n```").contains("code blocks"));
    assert_eq!(notes("Tills open at the press of a key.\n\n```\nopen()\n```"), "");
}

#[test]
fn the_next_sentence_can_settle_a_word() {
    reports(
        "vague_term",
        &[
            "Exports must be quick. By quick we mean under a minute.",
            "Login must be snappy. It completes in under 1 second.",
            "The map must be fast. The map must draw within 300 ms.",
            "The queue must be scalable. That means 900 jobs a second.",
            "The map must be «fast». It must show 500 pins.",
            "The map must be «fast». Invoices must be sent within 2 days.",
            "Claims must be paid «promptly». Claims must be filed within 30 days.",
        ],
    );
}

#[test]
fn names_and_test_conditions_raise_no_alarm() {
    for text in [
        "The feed must load within 3 seconds over slow 4G.",
        "The feed must load within 3 seconds on a slow network.",
        "Donors must be sent to Better Giving.",
        "The feed must use Infinite Canvas.",
    ] {
        assert!(findings(text).iter().all(|finding| finding.severity == Severity::Low), "{text}");
    }
}

#[test]
fn a_heading_is_known_behind_its_number_or_emoji_and_under_its_other_names() {
    let headings = "II. Background|Section 1: Background|:dart: Goals|`🎯` Goals|TL;DR|Won’t do|\
        Pain points|Future work|Not in this release|Meeting notes";
    for heading in headings.split('|') {
        let text = format!("# Requirements\n\nPay in 2 days.\n\n# {heading}\n\nCheckout is fast.");
        crate::reports("vague_term", &[&text]);
    }
}

#[test]
fn a_feature_among_the_requirements_is_checked_whatever_it_is_called() {
    crate::reports(
        "vague_term",
        &[
            "# Blog\n\n## Requirements\n\n### Comments\n\nReplies appear «quickly».",
            "# Blog\n\n## Requirements\n\n### User status\n\nBadges appear «quickly».",
            "# Blog\n\n## Requirements\n\n### Overview\n\nReplies appear quickly.",
            "# Blog\n\n## Scope\n\n## `GET /posts` summary\n\nIt loads «quickly».",
            "# Blog\n\n## Requirements\n\n### Version history\n\nMade search fast.",
            "# Blog\n\n## Scope\n\n## Comments\n\nThis went quickly.",
            "# Blog\n\n## Scope\n\n## Definition of done\n\nReplies appear «quickly».",
        ],
    );
}
