//! Finds yesterday's clauses in today's document.

use std::collections::{HashMap, HashSet, VecDeque};

use reqreview_document::{ClauseId, Document};

use crate::record::fingerprint;
use crate::similarity::Trigrams;
use crate::{Outline, ReadClause, Record, Request};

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
    /// Today's clauses whose text stood under another heading or lead-in.
    pub moved: HashSet<ClauseId>,
    /// Today's clauses whose heading was reworded, and which mean what they did.
    pub retitled: HashSet<ClauseId>,
    /// Whether an earlier clause is gone with nothing in its place.
    pub has_deletion: bool,
    /// By earlier position.
    kept: Vec<Option<ClauseId>>,
    rewordings: HashMap<ClauseId, Vec<ClauseId>>,
}

impl Alignment {
    pub fn new(record: &Record, request: &Request) -> Self {
        let document = request.document;
        let (before, now) = (&record.outline, &Outline::of(&ReadClause::all_of(document)));
        let prints: Vec<String> = document.clauses.iter().map(|it| fingerprint(&it.text)).collect();
        let mut kept = vec![None; record.fingerprints.len()];
        let mut changed: Vec<ClauseId> = document.clauses.iter().map(|clause| clause.id).collect();
        // Pairs clauses with the same text and scope, and returns today's.
        let mut pair = |before: &[u64], now: &[u64]| -> HashSet<ClauseId> {
            let scope = |scopes: &[u64], index: usize| scopes.get(index).copied().unwrap_or(0);
            let mut places: HashMap<(&str, u64), VecDeque<ClauseId>> = HashMap::new();
            for id in &changed {
                let key = (prints[id.index()].as_str(), scope(now, id.index()));
                places.entry(key).or_default().push_back(*id);
            }
            let mut paired = HashSet::new();
            for (index, place) in kept.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
                let key = (record.fingerprints[index].as_str(), scope(before, index));
                *place = places.get_mut(&key).and_then(VecDeque::pop_front);
                paired.extend(*place);
            }
            changed.retain(|id| !paired.contains(id));
            paired
        };
        pair(&before.scopes(now), &now.scopes(before));
        let mut retitled =
            pair(&before.scopes_across_rewording(now), &now.scopes_across_rewording(before));
        let mut moved = pair(&[], &[]);
        let background: HashSet<ClauseId> =
            record.review.background.iter().filter_map(|id| *kept.get(id.index())?).collect();
        // The new heading may make a requirement of background, or have a section skipped.
        moved.extend(retitled.extract_if(|id| {
            background.contains(id)
                || request.standards.skips(document, &document.clauses[id.index()])
        }));
        let lost: Vec<_> = lost(&kept).collect();
        let has_deletion = lost.len() > changed.len()
            || lost.iter().any(|(_, place)| changed.binary_search(place).is_err());
        let rewordings = find_rewordings(&lost, &changed, record, document);
        Self { changed, moved, retitled, has_deletion, kept, rewordings }
    }

    pub fn was_moved(&self, earlier: ClauseId) -> bool {
        self.unchanged(earlier).is_some_and(|id| self.moved.contains(&id))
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
}

/// Each earlier clause that is no longer there word for word, and where it would stand if
/// everything since the last unchanged one was edited.
fn lost(kept: &[Option<ClauseId>]) -> impl Iterator<Item = (ClauseId, ClauseId)> {
    let mut expected = 0;
    kept.iter().enumerate().filter_map(move |(index, kept)| {
        let place = kept.unwrap_or(ClauseId::at(expected));
        expected = place.index() + 1;
        kept.is_none().then_some((ClauseId::at(index), place))
    })
}

/// Only cited clauses keep their text in a record, and only they need an heir.
fn find_rewordings(
    lost: &[(ClauseId, ClauseId)],
    changed: &[ClauseId],
    record: &Record,
    document: &Document,
) -> HashMap<ClauseId, Vec<ClauseId>> {
    let trigrams: Vec<Trigrams> =
        changed.iter().map(|id| Trigrams::of(&document.clauses[id.index()].text)).collect();
    let mut rewordings = HashMap::new();
    for &(earlier, place) in lost {
        let Some(earlier) = record.review.clause(earlier) else { continue };
        let wording = Trigrams::of(&earlier.text);
        let middle = changed.partition_point(|&id| id < place);
        let nearby = middle.saturating_sub(REACH)..changed.len().min(middle + REACH);
        let mut scored: Vec<(f32, ClauseId)> = nearby
            .map(|position| {
                let id = changed[position];
                let bonus = if id == place { SAME_PLACE_BONUS } else { 0.0 };
                (wording.likeness(&trigrams[position]) + bonus, id)
            })
            .filter(|(score, _)| *score >= MIN_LIKENESS)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        rewordings.insert(earlier.id, scored.iter().take(MAX_HEIRS).map(|s| s.1).collect());
    }
    rewordings
}
