//! Reduces a page to the operators that place text or may strike it out.
//!
//! Given a page as it stands, the extractor parses images as text, recurses without bound into
//! forms, confuses their fonts with the page's, skips the `'` and `"` operators and panics on
//! colours that it does not know.

use std::collections::HashMap;

use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

use super::bounds::count_tokens;

/// A page of dense text has about 20,000.
const MAX_PAGE_TOKENS: usize = 400_000;
const MAX_PAGE_BYTES: usize = 16 * crate::limits::MB;
const MAX_NESTING: usize = 16;

#[derive(Default)]
pub struct TextLayer {
    pub has_image: bool,
    operations: Vec<Operation>,
    fonts: Dictionary,
    tokens: usize,
    bytes: usize,
}

impl TextLayer {
    pub fn of_page(document: &Document, page: ObjectId) -> Option<Self> {
        let mut ancestry = std::iter::successors(document.get_dictionary(page).ok(), |node| {
            entry(document, node, b"Parent")
        })
        .take(MAX_NESTING);
        let resources = ancestry.find_map(|node| entry(document, node, b"Resources"));
        let mut content = Vec::new();
        for id in document.get_page_contents(page) {
            content.extend(&document.get_object(id).and_then(Object::as_stream).ok()?.content);
            content.push(b'\n');
            if content.len() > MAX_PAGE_BYTES {
                return None;
            }
        }
        let mut layer = Self::default();
        layer.add(document, &content, resources.unwrap_or(&Dictionary::new()), 0)?;
        Some(layer)
    }

    fn add(
        &mut self,
        document: &Document,
        content: &[u8],
        resources: &Dictionary,
        depth: usize,
    ) -> Option<()> {
        self.tokens += count_tokens(content) + 1;
        self.bytes += content.len();
        if self.tokens > MAX_PAGE_TOKENS || self.bytes > MAX_PAGE_BYTES || depth > MAX_NESTING {
            return None;
        }
        let resource = |kind: &[u8], name: &Object| {
            entry(document, resources, kind)?.get(name.as_name().ok()?).ok()
        };
        let mut font_names = HashMap::new();
        for mut operation in Content::decode(content).ok()?.operations {
            match (operation.operator.as_str(), &mut operation.operands[..]) {
                ("Tf", [name, _]) => {
                    let font = resource(b"Font", name)?;
                    let unique = font_names
                        .entry(name.as_name().ok()?.to_vec())
                        .or_insert_with(|| self.add_font(font));
                    *name = Object::Name(unique.clone().into_bytes());
                    self.operations.push(operation);
                }
                ("'" | "\"", [spacing @ .., text]) => {
                    for (operator, amount) in ["Tw", "Tc"].into_iter().zip(spacing) {
                        self.push(operator, vec![amount.clone()]);
                    }
                    self.push("T*", Vec::new());
                    self.push("Tj", vec![text.clone()]);
                }
                ("Do", [name]) => {
                    let object = resource(b"XObject", name)
                        .and_then(|object| document.dereference(object).ok());
                    if let Some((_, Object::Stream(drawn))) = object {
                        self.draw(document, drawn, resources, depth)?;
                    }
                }
                ("m" | "l", [_, _]) | ("re", [_, _, _, _]) => {
                    self.push_numeric(&operation.operator, operation.operands)
                }
                ("c" | "v" | "y", [.., x, y]) => self.push_numeric("l", vec![x.clone(), y.clone()]),
                // The extractor reports the colour of a line but not its width.
                ("w", [_]) => self.push_numeric("SC", operation.operands),
                ("S" | "s" | "B" | "B*" | "b" | "b*", _) => self.push("S", Vec::new()),
                ("f" | "F" | "f*", _) => self.push("f", Vec::new()),
                ("BI", _) => self.has_image = true,
                ("q" | "Q" | "cm" | "BT" | "ET" | "n", _) => self.operations.push(operation),
                (text, _) if text.starts_with('T') => self.operations.push(operation),
                _ => {}
            }
        }
        Some(())
    }

    fn draw(
        &mut self,
        document: &Document,
        drawn: &Stream,
        outer: &Dictionary,
        depth: usize,
    ) -> Option<()> {
        if drawn.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image") {
            self.has_image = true;
            return Some(());
        }
        self.push("q", Vec::new());
        if let Ok(matrix) = drawn.dict.get(b"Matrix").and_then(Object::as_array) {
            self.push("cm", matrix.get(..6)?.to_vec());
        }
        self.add(
            document,
            &drawn.content,
            entry(document, &drawn.dict, b"Resources").unwrap_or(outer),
            depth + 1,
        )?;
        self.push("Q", Vec::new());
        Some(())
    }

    fn add_font(&mut self, font: &Object) -> String {
        let name = font
            .as_reference()
            .map_or_else(|_| format!("N{}", self.fonts.len()), |id| format!("R{}", id.0));
        self.fonts.set(name.clone(), font.clone());
        name
    }

    fn push_numeric(&mut self, operator: &str, operands: Vec<Object>) {
        if operands.iter().all(|operand| operand.as_float().is_ok()) {
            self.push(operator, operands);
        }
    }

    fn push(&mut self, operator: &str, operands: Vec<Object>) {
        self.operations.push(Operation::new(operator, operands));
    }
}

fn entry<'a>(
    document: &'a Document,
    dictionary: &'a Dictionary,
    key: &[u8],
) -> Option<&'a Dictionary> {
    dictionary.get_deref(key, document).and_then(Object::as_dict).ok()
}

/// The one page that the extractor is shown, in place of the document's own page tree.
pub struct Scratch {
    page: ObjectId,
    content: ObjectId,
}

impl Scratch {
    pub fn add_to(document: &mut Document) -> Self {
        document.max_id = document.objects.keys().next_back().map_or(0, |id| id.0);
        let scratch = Self { page: document.new_object_id(), content: document.new_object_id() };
        let pages = document
            .add_object(dictionary! { "Type" => "Pages", "Kids" => vec![scratch.page.into()] });
        let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
        document.trailer.set("Root", catalog);
        scratch
    }

    pub fn show(&self, document: &mut Document, layer: TextLayer) -> Option<()> {
        let content = Content { operations: layer.operations }.encode().ok()?;
        document.set_object(self.content, Stream::new(Dictionary::new(), content));
        let page = dictionary! {
            "Type" => "Page",
            "MediaBox" => vec![Object::Integer(0); 4],
            "Resources" => dictionary! { "Font" => layer.fonts },
            "Contents" => self.content,
        };
        document.set_object(self.page, page);
        Some(())
    }
}
