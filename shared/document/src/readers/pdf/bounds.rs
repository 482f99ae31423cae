//! Early refusals that name the limit passed. They miss much that a crafted file can do to the
//! library, and the limit on [the process](super::process) catches the rest.

use std::io::Read;

use flate2::read::ZlibDecoder;
use memchr::memmem;
use pdf_extract::{Document, Object, Stream};

use super::damaged;
use crate::ReadError;
use crate::limits::{MAX_NODES, MAX_UNPACKED_BYTES};

/// A tagged PDF describes each paragraph in a score of small objects.
const MAX_STRUCTURE_TOKENS: usize = 3 * MAX_NODES;
/// LZW can expand several thousand times, and cannot be stopped part-way.
const MAX_LZW_BYTES: usize = 64 * 1024;
const MAX_ROW_BYTES: u64 = 1 << 20;

/// Checks what the library inflates and parses while it loads a file.
pub fn check_structure(file: &[u8]) -> Result<(), ReadError> {
    let mut budget = MAX_UNPACKED_BYTES;
    let mut tokens = 0;
    let mut rest = file;
    while let Some(keyword) = memmem::find(rest, b"stream") {
        let (objects, body) = (&rest[..keyword], &rest[keyword + b"stream".len()..]);
        tokens += count_tokens(objects);
        rest = body;
        if !objects.trim_ascii_end().ends_with(b">>") {
            continue;
        }
        let (body, after) = body.split_at(memmem::find(body, b"endstream").unwrap_or(body.len()));
        rest = after;
        let dictionary =
            String::from_utf8_lossy(&objects[memmem::rfind(objects, b"obj").unwrap_or(0)..]);
        let field_widths = numbers_after(&dictionary, "/W");
        if field_widths.is_empty() && !dictionary.contains("/ObjStm") {
            continue;
        }
        let has_odd_fields =
            field_widths.iter().any(|&width| width > 8) || field_widths.get(1) == Some(&0);
        let row = ["/Columns", "/Colors", "/BitsPerComponent"]
            .iter()
            .flat_map(|key| numbers_after(&dictionary, key));
        let is_packed_twice =
            dictionary.matches("Decode").count() - dictionary.matches("DecodeParms").count() > 1;
        if has_odd_fields || is_packed_twice || has_long_rows(row) {
            return Err(damaged());
        }
        let inflated = inflate(body.trim_ascii_start(), &mut budget)?;
        tokens += count_tokens(if inflated.is_empty() { body } else { &inflated });
    }
    if tokens + count_tokens(rest) > MAX_STRUCTURE_TOKENS {
        Err(ReadError::TooManyNodes)
    } else {
        Ok(())
    }
}

/// Unpacks every stream but the images and attachments, so that the library need unpack none.
pub fn inflate_streams(document: &mut Document) -> Result<(), ReadError> {
    let mut budget = MAX_UNPACKED_BYTES;
    for stream in document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        let is_image = stream
            .dict
            .get(b"Subtype")
            .and_then(Object::as_name)
            .is_ok_and(|name| name == b"Image");
        let mut content = std::mem::take(&mut stream.content);
        if is_image || stream.dict.has_type(b"EmbeddedFile") {
            content = Vec::new();
        }
        for filter in stream.filters().unwrap_or_default() {
            content = match filter {
                b"FlateDecode" => inflate(&content, &mut budget)?,
                b"LZWDecode" if content.len() > MAX_LZW_BYTES => {
                    return Err(ReadError::UnpackedTooLarge);
                }
                _ => {
                    let packed = Stream::new(
                        [("Filter", Object::Name(filter.to_vec()))].into_iter().collect(),
                        content,
                    );
                    spend(packed.decompressed_content().unwrap_or(packed.content), &mut budget)?
                }
            };
        }
        stream.dict.remove(b"Filter");
        stream.set_content(content);
    }
    Ok(())
}

/// Roughly how many objects parsing would allocate.
pub fn count_tokens(source: &[u8]) -> usize {
    let starts_token =
        |pair: &&[u8]| b"/[(<".contains(&pair[1]) || (pair[0] <= b' ' && pair[1] > b' ');
    source.windows(2).filter(starts_token).count()
}

fn inflate(packed: &[u8], budget: &mut usize) -> Result<Vec<u8>, ReadError> {
    let mut inflated = Vec::new();
    // Viewers show a stream that has a wrong checksum, so what was inflated before an error is kept.
    ZlibDecoder::new(packed).take(*budget as u64 + 1).read_to_end(&mut inflated).ok();
    spend(inflated, budget)
}

fn spend(unpacked: Vec<u8>, budget: &mut usize) -> Result<Vec<u8>, ReadError> {
    *budget = budget.checked_sub(unpacked.len()).ok_or(ReadError::UnpackedTooLarge)?;
    Ok(unpacked)
}

fn has_long_rows(factors: impl Iterator<Item = u64>) -> bool {
    factors.fold(1, |product: u64, factor| product.saturating_mul(factor.max(1))) > MAX_ROW_BYTES
}

fn numbers_after(dictionary: &str, key: &str) -> Vec<u64> {
    let values = dictionary.split(key).skip(1).flat_map(|after| {
        let words = after
            .split(['/', ']', '>'])
            .next()
            .unwrap_or_default()
            .split(|c: char| c == '[' || c <= ' ');
        words.filter(|word| !word.is_empty()).map_while(|word| word.parse().ok())
    });
    values.collect()
}
