//! Short hashes. They are stored in comments and saved reviews, so the recipe is fixed.

use sha2::{Digest, Sha256};

/// The first `digits` hex digits of a hash over the parts.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<str>>, digits: usize) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        let part = part.as_ref();
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let mut hex = hex::encode(&hasher.finalize()[..digits.div_ceil(2)]);
    hex.truncate(digits);
    hex
}
