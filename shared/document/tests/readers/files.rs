use reqreview_document::{Format, ReadError};

use crate::support::{assert_reads, document, refusal};

const SOURCE: &str = "# Café\n\nOne is\nwrapped.\n\n- Two\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn the_extension_names_the_format() {
    assert_eq!(Format::of_file("a.b/Spec.MD"), Ok(Format::Markdown));
    assert_eq!(Format::of_file("page.xml"), Ok(Format::Storage));
    assert_eq!(Format::of_file("spec.doc"), Err(ReadError::OldWord));
    assert_eq!(Format::of_file("flow.png"), Err(ReadError::UnknownType));
}

#[test]
fn a_byte_order_mark_and_any_line_ending_change_nothing() {
    let marked = format!("\u{feff}{SOURCE}");
    for format in [Format::Markdown, Format::Text] {
        for saved in [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            SOURCE.replace('\n', "\r\n").into_bytes(),
            SOURCE.replace('\n', "\r").into_bytes(),
        ] {
            assert_eq!(document(format, saved), document(format, SOURCE));
        }
    }
}

#[test]
fn other_encodings_are_refused_with_the_cause() {
    assert_eq!(
        refusal(Format::Text, b"One.\nCaf\xe9."),
        ReadError::Undecodable { encoding: "UTF-8".into(), line: 2 }
    );
    assert_eq!(refusal(Format::Markdown, utf16(SOURCE, u16::to_le_bytes)), ReadError::NotText);
}

#[test]
fn invisible_characters_are_dropped() {
    assert_reads(
        Format::Text,
        "re\u{ad}fund\u{200b}s\u{a0} \u{1b}are\u{202e} paid",
        &["refunds are paid"],
    );
}
