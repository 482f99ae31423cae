//! Finds yesterday's clauses in today's document.

use std::collections::{HashMap, VecDeque};

use reqreview_document::{ClauseId, Document};

use crate::Record;
use crate::record::fingerprint;
use crate::similarity::Trigrams;

/// How many changed clauses on each side of its old place an edited clause is compared with.
const REACH: usize = 50;
const MIN_LIKENESS: f32 = 0.45;
/// Standing between the same unchanged neighbours is good evidence of being the same clause.
const SAME_PLACE_BONUS: f32 = 0.3;
/// A sentence that was split in two has two heirs.
const MAX_HEIRS: usize = 2;

pub(crate) struct Alignment {
    /// Today's clauses whose text the earlier document lacked, in order.
    pub changed: Vec<ClauseId>,
    /// How many earlier clauses are no longer there word for word.
    pub lost: usize,
    /// By earlier position.
    kept: Vec<Option<ClauseId>>,
    rewordings: HashMap<ClauseId, Vec<ClauseId>>,
}

impl Alignment {
    pub fn new(record: &Record, document: &Document) -> Self {
        let mut places: HashMap<String, VecDeque<ClauseId>> = HashMap::new();
        for clause in &document.clauses {
            places.entry(fingerprint(&clause.text)).or_default().push_back(clause.id);
        }
        let kept: Vec<Option<ClauseId>> =
            record.fingerprints.iter().map(|print| places.get_mut(print)?.pop_front()).collect();
        let mut changed: Vec<ClauseId> = places.into_values().flatten().collect();
        changed.sort_unstable();
        let lost = kept.iter().filter(|place| place.is_none()).count();
        let mut alignment = Self { changed, lost, kept, rewordings: HashMap::new() };
        alignment.rewordings = alignment.find_rewordings(record, document);
        alignment
    }

    /// Where an earlier clause stands now, if its text is the same.
    pub fn unchanged(&self, earlier: ClauseId) -> Option<ClauseId> {
        *self.kept.get(earlier.index())?
    }

    /// The clauses that continue an earlier one, likeliest first.
    pub fn heirs(&self, earlier: ClauseId) -> &[ClauseId] {
        match self.kept.get(earlier.index()) {
            Some(kept @ Some(_)) => kept.as_slice(),
            _ => self.rewordings.get(&earlier).map_or(&[], Vec::as_slice),
        }
    }

    /// Only cited clauses keep their text in a record, and only they need an heir.
    fn find_rewordings(
        &self,
        record: &Record,
        document: &Document,
    ) -> HashMap<ClauseId, Vec<ClauseId>> {
        let trigrams: Vec<Trigrams> = self
            .changed
            .iter()
            .map(|id| Trigrams::of(&document.clauses[id.index()].text))
            .collect();
        let mut rewordings = HashMap::new();
        // Where the next clause would stand if everything since the last unchanged one was edited.
        let mut expected = 0;
        for (index, kept) in self.kept.iter().enumerate() {
            let place = kept.map_or(expected, ClauseId::index);
            expected = place + 1;
            let (None, Some(earlier)) = (kept, record.review.clause(ClauseId::at(index))) else {
                continue;
            };
            let wording = Trigrams::of(&earlier.text);
            let middle = self.changed.partition_point(|id| id.index() < place);
            let nearby = middle.saturating_sub(REACH)..self.changed.len().min(middle + REACH);
            let mut scored: Vec<(f32, ClauseId)> = nearby
                .map(|position| {
                    let id = self.changed[position];
                    let bonus = if id.index() == place { SAME_PLACE_BONUS } else { 0.0 };
                    (wording.likeness(&trigrams[position]) + bonus, id)
                })
                .filter(|(score, _)| *score >= MIN_LIKENESS)
                .collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            rewordings.insert(earlier.id, scored.iter().take(MAX_HEIRS).map(|s| s.1).collect());
        }
        rewordings
    }
}
