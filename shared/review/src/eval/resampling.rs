//! The cross-validation and the bootstrap intervals of docs/accuracy.md. `--nocapture` prints them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use fastrand::Rng;

use super::score::Subject;
use super::{Confusion, Set};
use crate::rules::{self, Thresholds};
use crate::{Finding, Standards};

const FOLDS: usize = 5;
const SEEDS: u64 = 20;
const RESAMPLES: usize = 2_000;

/// The pairs that one setting of a method flags.
type Flagged = BTreeSet<Subject>;

#[test]
#[ignore = "needs CORPUS_DIR"]
fn the_pair_rules_reach_their_target_under_cross_validation() {
    let set = public_set("conflicts");
    let by_rules = rules::check_pairs(&set.cases[0].document, &grid());
    let by_rules: Vec<_> = by_rules.into_iter().map(|findings| flagged(&set, findings)).collect();
    let in_use = flagged(&set, findings(&set).remove(0));
    let rules = cross_validate("rules", &set, &by_rules);
    let overlap = cross_validate("word overlap", &set, &word_overlap(&set));
    let fixed = cross_validate("rules, with the thresholds in use", &set, &[in_use]);
    let wins = |rival: &[f64]| rules.iter().zip(rival).filter(|(own, rival)| own > rival).count();
    println!(
        "seeds won: {} against word overlap, {} against those in use",
        wins(&overlap),
        wins(&fixed)
    );
    assert!(mean(&rules) >= 0.85 && mean(&rules) > mean(&overlap));
}

#[test]
#[ignore = "needs CORPUS_DIR"]
fn the_other_rules_beat_their_peers_across_the_bootstrap_interval() {
    for (name, best_peer) in [("stories", 0.69), ("weak-words", 0.10), ("pronouns", 0.0)] {
        let set = public_set(name);
        let counts = set.score(&findings(&set)).overall;
        let mut rng = Rng::with_seed(0);
        let scores: Vec<_> = (0..RESAMPLES).map(|_| resample(counts, &mut rng).mcc()).collect();
        let [low, high] = quantiles(&scores, [0.025, 0.975]);
        println!("{name}: MCC {:.2}, 95% interval {low:.2} to {high:.2}", counts.mcc());
        assert!(low > best_peer, "{name}");
    }
}

fn public_set(name: &str) -> Set {
    let corpus = PathBuf::from(std::env::var_os("CORPUS_DIR").unwrap());
    let text = std::fs::read_to_string(corpus.join(format!("labelled/{name}.jsonl"))).unwrap();
    Set::parse(&text).unwrap()
}

fn findings(set: &Set) -> Vec<Vec<Finding>> {
    let standards = Standards::default();
    set.cases.iter().map(|case| rules::check(&case.document, &standards).findings).collect()
}

fn flagged(set: &Set, findings: Vec<Finding>) -> Flagged {
    let findings = [findings];
    let verdicts = set.verdicts(&findings).into_iter();
    verdicts.filter(|(_, verdict)| !verdict.kinds.is_empty()).map(|(pair, _)| pair).collect()
}

fn grid() -> Vec<Thresholds> {
    let mut grid = Vec::new();
    for similar in (6..=16).map(|step| step as f32 * 0.05) {
        for similar_if_opposed in [similar, similar - 0.1, similar - 0.2] {
            for as_close in [0.6, 0.75, 0.9] {
                grid.extend([3, 4, 5].map(|fewest_shared_words| Thresholds {
                    similar,
                    similar_if_opposed,
                    as_close,
                    fewest_shared_words,
                }));
            }
        }
    }
    grid
}

/// The baseline at each threshold: the Jaccard index of two items' words.
fn word_overlap(set: &Set) -> Vec<Flagged> {
    let words = |text: &str| -> BTreeSet<String> {
        let words = text.split(|character: char| !character.is_alphanumeric());
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let bags: Vec<_> = set.items.iter().map(|item| words(&item.text)).collect();
    let mut overlaps = Vec::new();
    for (later, bag) in bags.iter().enumerate() {
        for (earlier, other) in bags[..later].iter().enumerate() {
            let shared = bag.intersection(other).count();
            overlaps.push(((earlier, later), shared * 100 / (bag.len() + other.len() - shared)));
        }
    }
    let from = |least| overlaps.iter().filter(|it| it.1 >= least).map(|it| it.0).collect();
    (30..=90).step_by(2).map(from).collect()
}

/// For each seed, the MCC of all held folds together.
///
/// The file stays one document, so that each item keeps all of its look-alikes. A setting is chosen
/// on the pairs with no item in the held fold, and scored on those whose later item is in it.
fn cross_validate(name: &str, set: &Set, settings: &[Flagged]) -> Vec<f64> {
    let conflicts: Flagged = set.conflicts.iter().copied().collect();
    let count = |flagged: &Flagged, counts: &dyn Fn(Subject) -> bool, total: usize| {
        let pairs = flagged.union(&conflicts).filter(|&&pair| counts(pair));
        let answers = pairs.map(|pair| (flagged.contains(pair), conflicts.contains(pair)));
        Confusion::of(answers, total as u64)
    };
    let pairs_among = |items: usize| items * (items - 1) / 2;
    let (mut by_seed, mut by_fold) = (Vec::new(), Vec::new());
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let fold_of = deal(set, &mut rng);
        // Shuffled, so that a tie favours no setting.
        let mut settings: Vec<_> = settings.iter().collect();
        rng.shuffle(&mut settings);
        let mut pooled = Flagged::new();
        for fold in 0..FOLDS {
            let held: Vec<_> = (0..fold_of.len()).filter(|&item| fold_of[item] == fold).collect();
            let trains = |(one, other): Subject| fold_of[one] != fold && fold_of[other] != fold;
            let is_held = |(_, later): Subject| fold_of[later] == fold;
            let training_pairs = pairs_among(fold_of.len() - held.len());
            let scored = settings.iter().map(|it| (count(it, &trains, training_pairs).mcc(), it));
            let (_, best) = scored.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap();
            // The item at position n is the later one of n pairs.
            by_fold.push(count(best, &is_held, held.iter().sum()).mcc());
            pooled.extend(best.iter().filter(|&&pair| is_held(pair)));
        }
        by_seed.push(count(&pooled, &|_| true, pairs_among(fold_of.len())).mcc());
    }
    let [least, most] = quantiles(&by_seed, [0.0, 1.0]);
    let [low, high] = quantiles(&by_fold, [0.05, 0.95]);
    let short = by_fold.iter().filter(|&&mcc| mcc < 0.85).count();
    println!(
        "{name} ({} settings): MCC {:.2}, seeds {least:.2} to {most:.2}, \
         90% of folds {low:.2} to {high:.2}, {short} of {} folds under 0.85",
        settings.len(),
        mean(&by_seed),
        by_fold.len()
    );
    by_seed
}

/// Each item's fold. Items that conflict share one, and each fold gets its share of the conflicts.
fn deal(set: &Set, rng: &mut Rng) -> Vec<usize> {
    let mut groups: Vec<Vec<usize>> = (0..set.items.len()).map(|item| vec![item]).collect();
    for (one, other) in &set.conflicts {
        let joined = groups.extract_if(.., |group| group.contains(one) || group.contains(other));
        let joined = joined.flatten().collect();
        groups.push(joined);
    }
    rng.shuffle(&mut groups);
    groups.sort_by_key(Vec::len);
    let mut fold_of = vec![0; set.items.len()];
    for (turn, group) in groups.iter().enumerate() {
        group.iter().for_each(|&item| fold_of[item] = turn % FOLDS);
    }
    fold_of
}

/// As many answers as `counts` holds, drawn from them with replacement.
fn resample(counts: Confusion, rng: &mut Rng) -> Confusion {
    let (hits, flagged) = (counts.true_positives, counts.flagged());
    let missed = flagged..flagged + counts.false_negatives;
    let total = missed.end + counts.true_negatives;
    let draws = (0..total).map(|_| rng.u64(..total));
    Confusion::of(draws.map(|it| (it < flagged, it < hits || missed.contains(&it))), total)
}

fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len() as f64
}

fn quantiles(scores: &[f64], shares: [f64; 2]) -> [f64; 2] {
    let mut sorted = scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    shares.map(|share| sorted[(share * (sorted.len() - 1) as f64).round() as usize])
}
