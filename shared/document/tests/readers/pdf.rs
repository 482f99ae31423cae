use pdf_extract::{EncryptionState, EncryptionVersion, Object, Permissions};
use reqreview_document::Format::Pdf;
use reqreview_document::{ClauseKind, ReadError};

use crate::support::pdf::{draft, file, page, save, with_character_map};
use crate::support::{assert_reads, document, refusal, texts};

fn encrypted(user_password: &str) -> Vec<u8> {
    let mut pdf = draft(&[&page(&[(72, 700, "Refunds are paid.")])], "");
    pdf.trailer.set("ID", vec![Object::string_literal("id"); 2]);
    let version = EncryptionVersion::V2 {
        document: &pdf,
        owner_password: "owner",
        user_password,
        key_length: 128,
        permissions: Permissions::all(),
    };
    let state = EncryptionState::try_from(version).unwrap();
    pdf.encrypt(&state).unwrap();
    save(pdf)
}

#[test]
fn a_sentence_runs_over_lines_and_pages_without_the_running_text() {
    let first = page(&[
        (72, 760, "Acme"),
        (72, 700, "Refunds by a third-"),
        (72, 688, "party are paid prompt-"),
        (72, 676, "ly to the original"),
        (300, 40, "1"),
    ]);
    let second = page(&[(72, 760, "Acme"), (72, 700, "card."), (300, 40, "Page 2 of 2")]);
    assert_reads(
        Pdf,
        file(&[&first, &second]),
        &["Refunds by a third-party are paid promptly to the original card."],
    );
}

#[test]
fn a_table_keeps_wrapped_and_empty_cells_in_their_columns() {
    let table = page(&[
        (72, 700, "Id"),
        (150, 700, "Rule"),
        (300, 700, "Priority"),
        (72, 680, "R1"),
        (150, 680, "Pay the"),
        (150, 668, "customer"),
        (300, 680, "Must"),
        (72, 648, "R2"),
        (300, 648, "Could"),
    ]);
    assert_reads(
        Pdf,
        file(&[&table]),
        &["Id: R1; Rule: Pay the customer; Priority: Must", "Id: R2; Rule: —; Priority: Could"],
    );
}

#[test]
fn monospace_is_code_unless_it_is_all_there_is() {
    let typed = "BT /Mono 10 Tf 72 600 Td (total > 100) Tj ET";
    assert_eq!(
        document(Pdf, file(&[&(page(&[(72, 700, "Text.")]) + typed)])).clauses[1].kind,
        ClauseKind::Code
    );
    assert!(document(Pdf, file(&[typed])).has_prose());
}

#[test]
fn text_in_forms_and_after_quote_operators_is_read() {
    let content = "/Unknown cs BT /Body 10 Tf 12 TL 72 700 Td (One.) Tj (Two.) ' ET /Form Do";
    assert_reads(
        Pdf,
        save(draft(&[content], &page(&[(72, 500, "Boxed.")]))),
        &["One.", "Two.", "Boxed."],
    );
}

#[test]
fn a_scan_is_refused_and_scanned_pages_are_listed() {
    assert_eq!(refusal(Pdf, file(&["/Picture Do"])), ReadError::Scanned);
    let text = page(&[(72, 700, "Text.")]);
    let read = document(Pdf, file(&[&format!("{text} /Picture Do"), "/Picture Do", ""]));
    assert_eq!(read.unread, ["image on page 1", "scanned page 2"]);
}

#[test]
fn a_page_that_breaks_the_extractor_is_listed_and_the_rest_is_read() {
    let (panics, recurses) = ("BT (no font) Tj ET", "/Form Do");
    let read =
        document(Pdf, save(draft(&[panics, recurses, &page(&[(72, 700, "Text.")])], recurses)));
    assert_eq!(texts(&read), ["Text."]);
    assert_eq!(
        read.unread,
        ["page 1, whose text cannot be extracted", "page 2, whose text cannot be extracted"]
    );
}

#[test]
fn a_character_map_cannot_exhaust_the_stack_or_the_memory() {
    for map in [
        "[".repeat(300_000),
        "1 beginbfrange <00000000> <7fffffff> <00000000> endbfrange".to_owned(),
    ] {
        let pdf = with_character_map(&page(&[(72, 700, "Text.")]), &map);
        assert_eq!(refusal(Pdf, pdf), ReadError::Unextractable);
    }
}

#[test]
fn an_index_of_absurd_size_is_refused() {
    for claim in ["/Size 1/W[1 99999999999 1]", "/Size 4000000000/W[0 0 0]"] {
        let pdf = format!(
            "%PDF-1.5\n1 0 obj\n<</Type/XRef{claim}/Length 1>>\nstream\na\nendstream\nendobj\nstartxref\n9\n%%EOF"
        );
        assert!(refusal(Pdf, pdf).to_string().contains("damaged"));
    }
}

#[test]
fn only_a_password_to_open_is_a_bar() {
    assert_eq!(refusal(Pdf, encrypted("secret")), ReadError::Encrypted);
    assert_reads(Pdf, encrypted(""), &["Refunds are paid."]);
}

#[test]
fn other_files_are_refused_with_the_cause() {
    assert!(refusal(Pdf, "<html>Sign in</html>").to_string().contains("no PDF header"));
    assert!(refusal(Pdf, &file(&[""])[..200]).to_string().contains("damaged"));
}

#[test]
fn bare_numbers_beside_text_make_a_list_and_no_table() {
    let list = page(&[
        (72, 700, "1"),
        (90, 700, "Tills print cards."),
        (72, 688, "2"),
        (90, 688, "Cards last a year."),
        (72, 660, "Card"),
        (200, 660, "Fee"),
        (72, 640, "Gold"),
        (200, 640, "5 EUR"),
    ]);
    let read = document(Pdf, file(&[&list]));
    assert_eq!(
        texts(&read),
        ["Tills print cards.", "Cards last a year.", "Card: Gold; Fee: 5 EUR"]
    );
    assert_eq!(read.clauses[1].kind, ClauseKind::ListItem);
}
