//! In 10-point Courier every glyph is 6 points wide, and a strike lies 3 points above the baseline.

use pdf_extract::{Object, dictionary};
use reqreview_document::Format::Pdf;

use crate::support::assert_reads;
use crate::support::pdf::{draft, file, save};

/// "30" runs from 142 to 154, and "net" from 208 to 226.
const TEXT: &str = "BT /Mono 10 Tf 100 700 Td (Within 30 14 days net.) Tj ET\n";

#[test]
fn a_thin_line_or_rectangle_at_mid_height_strikes_text_out() {
    for strike in [
        "0.5 w 142 703 m 154 703 l S",
        "142 702.6 12 0.7 re f",
        "142 702.6 m 154 702.6 l 154 703.3 l 142 703.3 l h f*",
        "142 702 12 0.4 re 142 703.5 12 0.4 re f",
        "q 0.1 0 0 0.1 142 703 cm 6 w 0 0 m 120 0 l S Q",
    ] {
        for turn in ["", "0 1 -1 0 800 0 cm "] {
            assert_reads(Pdf, file(&[&format!("{turn}{TEXT}{strike}")]), &["Within 14 days net."]);
        }
    }
    assert_reads(Pdf, file(&[&format!("{TEXT}208 703 18 0.5 re f")]), &["Within 30 14 days."]);
}

#[test]
fn no_other_line_loses_text() {
    for (what, drawing) in [
        ("underline", "142 698.8 12 0.5 re f"),
        ("overline", "142 707.5 12 0.5 re f"),
        ("highlight", "142 698 12 10 re f"),
        ("highlighter pen", "10 w 142 703 m 154 703 l S"),
        ("frame", "142 698 12 10 re S"),
        ("clipping path", "142 702.6 12 0.7 re W n 0 0 1 1 re f"),
        ("connector", "20 703 m 400 703 l S"),
        ("border in pieces", "20 703 80 0.5 re 100 703 132 0.5 re 232 703 99 0.5 re f"),
        ("column border", "145 600 m 145 806 l S"),
        ("malformed path", "/a /b m (c) w 1 l S"),
    ] {
        println!("{what}");
        assert_reads(Pdf, file(&[&format!("{drawing} {TEXT}")]), &["Within 30 14 days net."]);
    }
}

#[test]
fn an_underlined_subscript_and_a_fraction_are_kept() {
    let subscript = "BT /Mono 10 Tf 100 700 Td (CO) Tj /Mono 6 Tf -3 Ts (2) Tj ET
        100 698.6 12 0.5 re f 112 698.6 3.6 0.5 re f";
    assert_reads(Pdf, file(&[subscript]), &["CO2"]);
    let fraction = "BT /Mono 10 Tf 100 700 Td (Pay ) Tj /Mono 7 Tf 24 4 Td (1) Tj 0 -7.4 Td (2) Tj
        /Mono 10 Tf 4.2 3.4 Td ( now.) Tj ET 124 702.3 4.2 0.4 re f";
    assert_reads(Pdf, file(&[fraction]), &["Pay 1/2 now."]);
}

#[test]
fn a_struck_line_leaves_its_paragraph_whole_and_takes_its_number_along() {
    let page = "BT /Mono 10 Tf 12 TL 100 700 Td (Refunds are paid to) Tj (the card or else to) '
        (Finance at month end.) ' 0 -30 Td (1. Print.) Tj (2. Fax it.) ' ET
        100 691 114 0.5 re f 118 637 42 0.5 re f";
    assert_reads(Pdf, file(&[page]), &["Refunds are paid to Finance at month end.", "Print."]);
}

#[test]
fn a_strike_out_annotation_drops_text_and_a_highlight_does_not() {
    let mut pdf = draft(&[TEXT], "");
    let numbers = |list: &[i32]| list.iter().map(|&number| number.into()).collect::<Vec<Object>>();
    let strike = pdf.add_object(dictionary! {
        "Subtype" => "StrikeOut",
        "Rect" => numbers(&[142, 697, 226, 709]),
        "QuadPoints" => numbers(&[142, 709, 154, 709, 142, 697, 154, 697, 208, 709, 226, 709, 208, 697, 226, 697]),
    });
    let highlight =
        dictionary! { "Subtype" => "Highlight", "Rect" => numbers(&[100, 697, 136, 709]) };
    let page = pdf.page_iter().next().unwrap();
    pdf.get_dictionary_mut(page).unwrap().set("Annots", vec![highlight.into(), strike.into()]);
    assert_reads(Pdf, save(pdf), &["Within 14 days."]);
}
