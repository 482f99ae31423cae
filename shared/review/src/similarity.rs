//! How alike two texts are, in any script.

/// The distinct runs of three characters in a text, sorted.
pub(crate) struct Trigrams(Vec<[char; 3]>);

impl Trigrams {
    pub fn of(text: &str) -> Self {
        let letters: Vec<char> = text.to_lowercase().chars().collect();
        let mut trigrams: Vec<[char; 3]> = letters.array_windows().copied().collect();
        trigrams.sort_unstable();
        trigrams.dedup();
        Self(trigrams)
    }

    /// From 0 for nothing in common to 1 for the same text.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.shared_with(other) / (self.0.len() + other.0.len()).max(1) as f32
    }

    /// How much of this text the other one holds, from 0 to 1.
    pub fn share_in(&self, other: &Self) -> f32 {
        self.shared_with(other) / self.0.len().max(1) as f32
    }

    fn shared_with(&self, other: &Self) -> f32 {
        self.0.iter().filter(|trigram| other.0.binary_search(trigram).is_ok()).count() as f32
    }
}
