//! What word processors and browsers do to text on its way into a PDF.

use reqreview_document::Format::Pdf;

use crate::support::pdf::{file, page, with_character_map};
use crate::support::{assert_reads, document};

#[test]
fn a_footnote_is_read_at_the_end_without_its_mark() {
    let raised = |text| format!("/Body 6 Tf 4 Ts ({text}) Tj /Body 10 Tf 0 Ts");
    let first = format!(
        "BT /Body 10 Tf 72 700 Td (Each m) Tj {0} ( costs 500 EUR.) Tj {0} ( Invoices are sent to the) Tj ET
        BT /Body 8 Tf 10 TL 72 80 Td (2 Directors pay) Tj (nothing.) ' ET",
        raised(2)
    );
    assert_reads(
        Pdf,
        file(&[&first, &page(&[(72, 700, "tenant.")])]),
        &["Each m^2 costs 500 EUR.", "Invoices are sent to the tenant.", "Directors pay nothing."],
    );
}

#[test]
fn running_text_can_be_a_sentence_or_hold_a_bare_page_number() {
    let pages = [("Claims are paid to the", "Claims | 1"), ("employee.", "Claims | 2")].map(
        |(text, footer)| {
            page(&[(72, 760, "Internal use only."), (72, 700, text), (72, 40, footer)])
        },
    );
    assert_reads(Pdf, file(&[&pages[0], &pages[1]]), &["Claims are paid to the employee."]);
}

#[test]
fn a_header_row_on_the_next_page_is_read_once() {
    let pages = [(100, "Gold"), (700, "Basic")].map(|(y, tier)| {
        page(&[(72, y, "Tier"), (200, y, "Fee"), (72, y - 18, tier), (200, y - 18, "none")])
    });
    assert_reads(
        Pdf,
        file(&[&pages[0], &pages[1]]),
        &["Tier: Gold; Fee: none", "Tier: Basic; Fee: none"],
    );
}

#[test]
fn words_are_rejoined_in_a_hyphenated_document() {
    let lines = [
        "Staff of ev-",
        "ery office see a com-",
        "plete and machine-",
        "readable list of em-",
        "ployees.",
    ];
    let lines: Vec<_> =
        (0..).zip(lines).map(|(index, text)| (72, 700 - 12 * index, text)).collect();
    assert_reads(
        Pdf,
        file(&[&page(&lines)]),
        &["Staff of every office see a complete and machine-readable list of employees."],
    );
}

#[test]
fn lettered_items_are_a_list() {
    let list = page(&[
        (72, 700, "Doors open:"),
        (90, 688, "a."),
        (110, 688, "within 2 seconds;"),
        (90, 676, "b."),
        (110, 676, "without staff."),
    ]);
    assert_reads(Pdf, file(&[&list]), &["Doors open:", "within 2 seconds;", "without staff."]);
}

#[test]
fn shadows_spaced_letters_and_soft_hyphens_leave_words_whole() {
    for drawing in [
        "(All networks fill.) Tj -0.7 0.7 Td (All networks fill.) Tj",
        "(All networks fill) Tj 9 0 Td ( ) Tj 57.1 0 Td (.) Tj",
        "4 Tc (All networks fill.) Tj",
        "[(All net ) 278 (works fill.)] TJ",
    ] {
        let page = format!("BT /Body 10 Tf 72 700 Td {drawing} ET");
        assert_reads(Pdf, file(&[&page]), &["All networks fill."]);
    }
}

#[test]
fn hebrew_is_read_from_the_right_and_its_numbers_from_the_left() {
    let hebrew = "1 beginbfrange <61> <7a> <05d0> endbfrange";
    let in_one_run = page(&[(72, 700, ".fed 14 cba")]);
    let from_the_right = page(&[(112, 700, "cba"), (97, 700, "14"), (77, 700, ".fed")]);
    for page in [in_one_run, from_the_right] {
        assert_reads(Pdf, with_character_map(&page, hebrew), &["אבג 14 דהו."]);
    }
}

#[test]
fn words_whose_glyphs_name_no_character_are_listed() {
    let map = "1 beginbfchar <78> <0000> endbfchar";
    let unread = |text| document(Pdf, with_character_map(&page(&[(72, 700, text)]), map)).unread;
    assert_eq!(unread("Refunds are xxx paid."), ["some of the text on page 1"]);
    assert!(unread("x Refunds are paid.").is_empty());
}

#[test]
fn sentences_that_differ_in_a_number_are_not_running_text() {
    let texts = ["A page loads in 1 s.", "A page loads in 2 s."];
    let pages =
        [0, 1].map(|index| page(&[(72, 760, texts[index]), (72, 700 - index as u32, "Yes.")]));
    assert_reads(Pdf, file(&[&pages[0], &pages[1]]), &[texts[0], "Yes.", texts[1], "Yes."]);
}

#[test]
fn a_row_that_a_page_break_cuts_is_one_row() {
    let header = |y| [(72, y, "Tier"), (200, y, "Terms")];
    let first =
        page(&[&header(100)[..], &[(72, 82, "Gold"), (200, 82, "Fees are paid by the")]].concat());
    let rest = [(200, 670, "employer."), (72, 640, "Basic"), (200, 640, "None.")];
    for second in [page(&rest), page(&[&header(700)[..], &rest].concat())] {
        assert_reads(
            Pdf,
            file(&[&first, &second]),
            &["Tier: Gold; Terms: Fees are paid by the employer.", "Tier: Basic; Terms: None."],
        );
    }
}
