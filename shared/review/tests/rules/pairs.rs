//! The rules that compare two statements.

use reqreview_review::Severity;

use crate::{findings, reports};

#[test]
fn contradiction_in_number() {
    reports(
        "contradiction",
        &[
            "Lock the account after 3 failures. Lock the account after «five» failures.",
            "FR-1: Links expire after 1 day.\n\nFR-2: Links expire after «48 hours».",
            "Uploads must not exceed 10 MB. Uploads must be «at most 1 GB».",
            "A name has at least 8 letters. A name has «at most 6» letters.",
            "A PIN has at least 4 characters. A PIN is «at least 6» characters long.",
            "The retry limit is 3. The retry limit is «5».",
            "The monthly fee is $5. The monthly fee is $«8».",
            "A name has at least 8 letters. A name has at most 64 letters.",
            "Links expire after 60 minutes. Links expire after 1 hour.",
            "Logs are kept for 12 months. Logs are kept for 1 year.",
            "Tier 1 tickets go to support. Tier 2 tickets go to support.",
            "After 3 failures, wait 1 minute. After 5 failures, wait 10 minutes.",
            "Free accounts get 5 GB. Paid accounts get 50 GB.",
        ],
    );
}

#[test]
fn contradiction_in_negation_or_quantifier() {
    reports(
        "contradiction",
        &[
            "Guests can export reports. Guests «cannot» export reports.",
            "The app must store card numbers. The app must «never» store card numbers.",
            "Autosave is enabled by default. Autosave is «disabled» by default.",
            "All orders are audited. «Some» orders are audited.",
            "All orders are audited. «No» orders are audited.",
            "Only admins can delete projects. «All users» can delete projects.",
            "Guests can export reports. Guests are «not» allowed to export reports.",
            "All admins can delete projects. All owners can delete projects.",
            "Autosave is not enabled by default. Autosave is disabled by default.",
            "If the card is valid, show the form. If the card is not valid, show the form.",
            "If the card is valid, the form is shown. If the card is not valid, the form is not shown.",
            "Some orders are audited. Some orders are not audited.",
            "The shop calls the bank. The bank never calls the shop.",
        ],
    );
}

#[test]
fn a_contradiction_cites_both_and_is_no_near_duplicate_too() {
    let found = findings(
        "Unpaid draft orders expire after 3 days. Unpaid draft orders expire after 5 days.",
    );
    let [finding] = &found[..] else { panic!("{found:?}") };
    let cited: Vec<_> = finding.clauses.iter().map(ToString::to_string).collect();
    assert_eq!((finding.kind.as_str(), finding.severity), ("contradiction", Severity::High));
    assert_eq!(cited, ["c2", "c1"]);
}

#[test]
fn headings_lead_ins_and_rows_set_statements_apart() {
    let cases = [
        "## Free plan\n\nStorage is limited to 5 GB.\n\n## Team plan\n\nStorage is limited to 50 GB.",
        "Admins can:\n\n- export up to 100 rows\n- read the log\n\nGuests can:\n\n- export up to 10 rows\n- read the log",
        "| Plan | Storage |\n|-|-|\n| Free | Up to 5 GB each |\n| Team | Up to 50 GB each |",
        "- Given a paid order\n- Then the total is 5 EUR\n- Given a paid order\n- Then the total is 9 EUR",
    ];
    for case in cases {
        assert_eq!(findings(case), [], "{case}");
    }
}

#[test]
fn duplicate() {
    reports(
        "duplicate",
        &[
            "R1: Invoices are signed.\n\nR2: «invoices are signed»",
            "| Id | Rule |\n|-|-|\n| 1 | Invoices must be signed |\n| 2 | «Invoices must be signed» |",
            "- Not applicable\n- Not applicable",
        ],
    );
}

#[test]
fn near_duplicate() {
    reports(
        "near_duplicate",
        &[
            "Guests must confirm bookings. «Guests should confirm bookings.»",
            "The app sends the weekly usage report by email. «The app sends the weekly usage report by post.»",
            "The table can sort rows by name. The table can sort rows by date. The table can sort rows by size.",
            "The app sends the weekly report. The app deletes old accounts.",
        ],
    );
}

#[test]
fn copies_give_one_finding_each() {
    let found = findings(&"Invoices are kept for 7 years.\n\n".repeat(10_000));
    assert_eq!(found.len(), 9_999);
    assert!(found.iter().all(|finding| finding.kind == "duplicate" && finding.clauses.len() == 2));
}

#[test]
fn a_pair_is_found_across_a_long_document() {
    let filler: String = (0..2_000).map(|n| format!("The ledger stores field f{n}.\n\n")).collect();
    let text = format!(
        "Links expire after 3 days. Agents refund card payments from the order page.\n\n{filler}\
         Links expire after 5 days. Agents refund card payments from the order history page."
    );
    let kinds: Vec<_> = findings(&text).into_iter().map(|finding| finding.kind).collect();
    assert_eq!(kinds, ["contradiction", "near_duplicate"]);
}

#[test]
fn contradiction_in_limits_spelled_numbers_and_schedules() {
    reports(
        "contradiction",
        &[
            "Maximum 4 guests per room. «Maximum 6» guests per room.",
            "Min 2 guests per room. Max 6 guests per room.",
            "A hold lasts forty-five minutes. A hold lasts «1 hour».",
            "A hold lasts eighteen hours. A hold lasts 18 hours.",
            "Rates are refreshed hourly. Rates are refreshed «every 15 minutes».",
            "Rates are refreshed daily. Rates are refreshed every 24 hours.",
            "The daily digest lists orders. The weekly digest lists orders.",
            "Members can pay monthly. Members can pay yearly.",
            "The desk closes at 6 pm. The desk closes «at 19:30».",
            "The desk closes at 6pm. The desk closes at 18:00.",
            "Members can pick a 6-month term. Members can pick a 12-month term.",
            "Members get a 7-day trial. Members get a «14-day» trial.",
            "Members can book 3 rooms. Members can book «5» rooms.",
        ],
    );
}

#[test]
fn contradiction_between_when_and_never() {
    reports(
        "contradiction",
        &[
            "Vouchers lapse after 6 months. Vouchers «never» lapse.",
            "Drafts are not kept. Drafts are kept «for 30 days».",
            "Gift vouchers lapse after 6 months. Staff vouchers never lapse.",
            "Vouchers lapse after 6 months. Vouchers never lapse during a dispute.",
        ],
    );
}

#[test]
fn contradiction_between_rows_that_differ_only_in_their_id() {
    reports(
        "contradiction",
        &[
            "| Ref | Requirement |\n|-|-|\n| A1 | Holds last 2 days |\n| A2 | Holds last «5 days» |",
            "| Plan | Rule |\n|-|-|\n| Free | Holds last 2 days. |\n| Team | Holds last 5 days. |",
        ],
    );
}

#[test]
fn headings_that_name_variants_explain_a_difference() {
    let severity = |one, other| {
        let text = format!(
            "## {one}\n\nA team must have at most 3 boards.\n\n## {other}\n\nA team must have at most 9 boards."
        );
        findings(&text)[0].severity
    };
    for (one, other) in [("Hobby tier", "Studio tier"), ("Starter", "Pro"), ("Plan A", "Plan B")] {
        assert_eq!(severity(one, other), Severity::Low, "{one}");
    }
    for (one, other) in [("Boards", "Limits"), ("Product requirements", "Billing requirements")] {
        assert_eq!(severity(one, other), Severity::High, "{one}");
    }
}

#[test]
fn figures_that_pick_out_two_cases_do_not_conflict() {
    reports(
        "contradiction",
        &[
            "The app shall reject files over 10 MB. The app shall reject files under 1 KB.",
            "Refunds below 1 EUR are refused. Refunds above 900 EUR are refused.",
            "If the tank is above 90%, sound the horn. If the tank is below 10%, sound the horn.",
            "The job must not run at 9am. The job must not run at 5pm.",
            "The installer supports 32-bit systems. The installer supports 64-bit systems.",
            "The gateway shall retry on 502. The gateway shall retry on 503.",
            "The app shall reject files over 10 MB. The app shall reject files «over 20 MB».",
            "Uploads take less than 2 s. Uploads take «more than 5 s».",
            "Billing runs on 1 March. Billing runs on «15» March.",
        ],
    );
}

#[test]
fn a_subject_that_stands_elsewhere_may_be_two_things() {
    for text in [
        "The upload runs first. It must end within 2 minutes.\n\nThe export follows. It must end within 9 minutes.",
        "Guests give a name. This field is required.\n\nGuests give a phone. This field is optional.",
        "Guests give a name. This field is required.\n\nGuests give a phone. This field is required.",
        "## Name\n\nMust be at most 50 characters.\n\n## Bio\n\nMust be at most 500 characters.",
        "## GET /a\n\nThe endpoint must answer within 1 s.\n\n## GET /b\n\nThe endpoint must answer within 5 s.",
    ] {
        assert!(findings(text).iter().all(|finding| finding.severity == Severity::Low), "{text}");
    }
    for text in [
        "A hold is free. It lasts 2 days. It lasts 5 days.",
        "- Must be at most 50 characters\n- Must be unique\n- Must be at most 80 characters",
    ] {
        assert!(findings(text).iter().any(|finding| finding.severity == Severity::High), "{text}");
    }
}

#[test]
fn a_permission_in_the_words_of_a_specification() {
    reports(
        "contradiction",
        &[
            "Only a night porter shall be able to void a key. «Only a duty manager» shall be able to void a key.",
            "Only admins, however, can void a key. «All users» can void a key.",
            "Only admins shall receive a key. All users shall receive a badge.",
        ],
    );
}

#[test]
fn another_outcome_for_another_case_is_no_near_duplicate() {
    reports(
        "near_duplicate",
        &[
            "Porters shall be able to void room keys. Guests shall not be able to void room keys.",
            "When the room door is locked, the panel shall glow red. When the room door is not locked, the panel shall glow green.",
            "The system shall mail the weekly usage report as PDF. «The application shall mail the weekly usage report as CSV.»",
        ],
    );
}

fn contradiction_severity(text: &str) -> Severity {
    findings(text).into_iter().find(|it| it.kind == "contradiction").expect(text).severity
}

#[test]
fn two_reminders_may_both_be_meant_and_two_deadlines_may_not() {
    let reminders =
        "Remind the guest 7 days before arrival. Remind the guest 2 days before arrival.";
    assert_eq!(contradiction_severity(reminders), Severity::Medium);
    let deadlines = "Notify the owner within 5 minutes. Notify the owner within 2 hours.";
    assert_eq!(contradiction_severity(deadlines), Severity::High);
}

#[test]
fn statements_that_each_follow_their_own_case_are_low() {
    for text in [
        "1. The driver scans an expired pass.\n2. The gate does not open.\n\
         3. The driver scans a valid pass.\n4. The gate opens.",
        "In Spain these terms apply. Receipts are kept for 6 years.\n\n\
         In France these terms apply. Receipts are kept for 10 years.",
    ] {
        assert_eq!(contradiction_severity(text), Severity::Low, "{text}");
    }
    for text in [
        "The app must log each visit. Receipts are kept for 6 years. \
         The app must log each sale. Receipts are kept for 10 years.",
        "The alert threshold is 80%. The alert threshold is 90%.",
        "Lock the account after 3 retries. Lock the account after 5 retries.",
        "An alert must expire after 30 days. An alert must expire after 90 days.",
        "- The page shows the open orders.\n- Links must expire after 1 hour.\n\
         - The page shows the open invoices.\n- Links must expire after 2 hours.",
    ] {
        assert_eq!(contradiction_severity(text), Severity::High, "{text}");
    }
}
