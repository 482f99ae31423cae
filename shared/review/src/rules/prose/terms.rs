//! Matches a list of words and phrases against tokens.

use foldhash::HashMap;

use super::tokens::{Token, Vocabulary, split};

/// A trie over word ids, holding only the terms whose words all occur in the document.
pub struct Terms {
    /// Whether a term starts with this word. It spares most tokens a look-up.
    starts: Vec<bool>,
    edges: HashMap<(usize, u32), usize>,
    /// Whether a term ends at this node.
    ends: Vec<bool>,
}

impl Terms {
    const LONGEST: usize = 12;

    pub fn new<'t>(terms: impl Iterator<Item = &'t str>, vocabulary: &Vocabulary) -> Self {
        let starts = vec![false; vocabulary.len()];
        let mut trie = Self { starts, edges: HashMap::default(), ends: vec![false] };
        for term in terms {
            let term = term.to_ascii_lowercase();
            let ids: Option<Vec<_>> = split(&term).map(|word| vocabulary.id(&term[word])).collect();
            if let Some(ids) = ids.filter(|ids| !ids.is_empty()) {
                trie.insert(&ids);
            }
        }
        trie
    }

    fn insert(&mut self, ids: &[u32]) {
        self.starts[ids[0] as usize] = true;
        let mut node = 0;
        for &id in ids {
            node = *self.edges.entry((node, id)).or_insert_with(|| {
                self.ends.push(false);
                self.ends.len() - 1
            });
        }
        self.ends[node] = true;
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// The length of the longest term at the start of `tokens`.
    #[inline]
    pub fn longest(&self, tokens: &[Token]) -> Option<usize> {
        if !self.starts[tokens.first()?.id as usize] {
            return None;
        }
        let (mut node, mut longest) = (0, None);
        for (token, length) in tokens.iter().zip(1..=Self::LONGEST) {
            let Some(&next) = self.edges.get(&(node, token.id)) else { break };
            node = next;
            if self.ends[node] {
                longest = Some(length);
            }
        }
        longest
    }
}
