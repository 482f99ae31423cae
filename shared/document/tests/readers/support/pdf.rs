//! Small PDF files.

use pdf_extract::{Document, Object, Stream, dictionary};

/// One page for each content stream. They can use the fonts `/Body` and `/Mono`, the image
/// `/Picture`, and `/Form`, which draws `form`.
pub fn draft(pages: &[&str], form: &str) -> Document {
    let mut pdf = Document::with_version("1.4");
    let (tree, resources) = (pdf.new_object_id(), pdf.new_object_id());
    let font = |name: &str| dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name, "Encoding" => "WinAnsiEncoding" };
    let picture =
        pdf.add_object(Stream::new(dictionary! { "Subtype" => "Image" }, b"(pixels) Tj".to_vec()));
    let form = pdf.add_object(Stream::new(dictionary! { "Subtype" => "Form" }, form.into()));
    pdf.set_object(
        resources,
        dictionary! {
            "Font" => dictionary! { "Body" => font("Helvetica"), "Mono" => font("Courier") },
            "XObject" => dictionary! { "Picture" => picture, "Form" => form },
        },
    );
    let mut kids: Vec<Object> = Vec::new();
    for &page in pages {
        let content = pdf.add_object(Stream::new(dictionary! {}, page.into()));
        kids.push(
            pdf.add_object(
                dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content },
            )
            .into(),
        );
    }
    pdf.set_object(
        tree,
        dictionary! { "Type" => "Pages", "Kids" => kids, "Resources" => resources },
    );
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf
}

pub fn save(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

pub fn file(pages: &[&str]) -> Vec<u8> {
    save(draft(pages, ""))
}

/// Draws each `(x, y, text)` in 10-point type.
pub fn page(lines: &[(u32, u32, &str)]) -> String {
    lines.iter().map(|(x, y, text)| format!("BT /Body 10 Tf {x} {y} Td ({text}) Tj ET\n")).collect()
}

/// One page, whose `/Body` font has this map from its codes to characters.
pub fn with_character_map(page: &str, map: &str) -> Vec<u8> {
    let mut pdf = draft(&[page], "");
    let map = pdf.add_object(Stream::new(dictionary! {}, map.into()));
    let fonts = pdf
        .objects
        .values_mut()
        .find_map(|object| object.as_dict_mut().ok()?.get_mut(b"Font").ok());
    let body = fonts.unwrap().as_dict_mut().unwrap().get_mut(b"Body").unwrap();
    body.as_dict_mut().unwrap().set("ToUnicode", map);
    save(pdf)
}
