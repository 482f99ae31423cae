use reqreview_document::Format;

use crate::support::assert_reads;

/// `¦` marks each place where a clause should end, when the parts are joined by `joint`.
#[track_caller]
fn assert_splits(marked: &str, joint: &str) {
    let expected: Vec<String> = marked.split('¦').map(|clause| clause.replace('\n', " ")).collect();
    let expected: Vec<&str> = expected.iter().map(String::as_str).collect();
    for format in [Format::Markdown, Format::Text] {
        assert_reads(format, marked.replace('¦', joint), &expected);
    }
}

#[test]
fn a_stop_ends_a_sentence() {
    for marked in [
        "It is paid.¦Is it late?¦Tell them!¦3 retries follow.",
        "It says \"Paid.\"¦Then it closes (at once.)¦Done.",
        "The limit is 200 ms.¦Requests over it fail.",
        "It waits 5 s.¦Clients then retry.",
        "It takes cards, cash, etc.¦Cheques are refused.",
        "We chose plan B.¦Refunds follow.",
        "It closes at 5 p.m.¦Refunds are paid next day.",
        "It runs on Android.¦iOS comes later.",
        "refunds are instant.¦admins can export them.",
        "R1. It logs.¦R2. It pays.",
    ] {
        assert_splits(marked, " ");
    }
}

#[test]
fn abbreviations_and_numbers_end_nothing() {
    for whole in [
        "Use a wallet, e.g. PayPal, i.e. No card.",
        "The fee is 1.5% of 2,000.50 EUR in v2.1.3 at example.com today.",
        "See Fig. 3 and No. 12 for approx. 40 cases, max. 5 each.",
        "Dr. Lee and J. Smith compare Visa vs. Amex.",
        "It ships to U.S. Army bases by 5 p.m. Monday.",
        "It takes cards, cash, etc. and refunds them... eventually.",
        "Die App speichert z. B. Kontakte bzw. Tests.",
    ] {
        assert_splits(whole, "");
    }
}

#[test]
fn a_stop_in_code_ends_nothing() {
    assert_reads(
        Format::Markdown,
        "Run `a. B` first. `make` follows.",
        &["Run a. B first.", "make follows."],
    );
}

#[test]
fn chinese_and_japanese_need_no_spaces() {
    assert_splits("系统必须记录退款。¦用户可以导出吗？¦「はい。」¦次へ。", "");
    assert_reads(Format::Markdown, "系统必须\n记录退款。", &["系统必须记录退款。"]);
}

#[test]
fn a_wrapped_line_goes_on() {
    for marked in [
        "Refunds are paid within\n14 days of the\nrequest.¦Then the case is\nclosed.",
        "The service must notify\nStripe within two days.",
        "The rules are given in section\n3.1 Refunds, as amended.",
        "As a customer\nI want a refund\nSo that I get my money back",
        "Root key:\nA key that signs itself.",
    ] {
        assert_splits(marked, "\n");
    }
}

#[test]
fn one_requirement_a_line_needs_no_stops() {
    for marked in [
        "REQ-1 Users can log in¦REQ-2 Guests can browse¦REQ-3 Owners can export.",
        "3.1 Refunds are logged¦3.2 Payments are retried.",
        "(a) the order is paid;¦(b) the order is late.",
        "Status: Draft¦Owner: Dana¦Due date: March.",
        "Members can sign in¦Guests can browse¦Owners can export",
        "members can post¦guests can browse",
        "The system logs refunds¦The system retries payments.",
        "Login¦Members sign in with their email address and a password.",
    ] {
        assert_splits(marked, "\n");
    }
}
