use foldhash::HashSet;

use super::comparison::{PRODUCT, Setting, comparable, excerpt, setting, wording};
use super::prose::lexicon::{FUNCTION_WORD, MODAL, NEGATION, PUNCTUATION};
use super::prose::{Prose, Statement, Token};
use super::story::Story;
use super::{Hit, Rule};
use crate::{Severity, kind};

pub const RULE: Rule = Rule {
    name: kind::NEAR_DUPLICATE,
    summary: "Two requirements that say almost the same",
    reason: "Often one is an edited copy of the other, and a reader cannot tell which holds. \
        Statements are compared by the words that they share, with rare words counting most. \
        Three or more that fill in one template are a list, and are left alone, as are two that \
        give different subjects or conditions different outcomes.",
    bad: "- Support agents can refund a card payment from the order page.\n\
        - Support agents can refund a card payment from the order history page.",
    rewrite: "- Support agents can refund a card payment from the order history page.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check: |prose| check(prose, &THRESHOLDS),
};

pub struct Thresholds {
    /// The least cosine between two statements' weighted words.
    pub similar: f32,
    /// The same when only one of them denies: a likely conflict is worth a weaker match.
    pub similar_if_opposed: f32,
    /// The share of a pair's similarity at which a third statement makes a list of them.
    pub as_close: f32,
    pub fewest_shared_words: usize,
}

const THRESHOLDS: Thresholds =
    Thresholds { similar: 0.6, similar_if_opposed: 0.5, as_close: 0.75, fewest_shared_words: 4 };

/// A statement is compared with the latest few that hold one of its rarest words, and no others.
const RAREST_WORDS: usize = 5;
const LATEST_HOLDERS: usize = 6;

/// A statement's distinct stems, in order of id.
struct Bag<'a> {
    statement: &'a Statement<'a>,
    stems: Vec<u32>,
}

struct Pair {
    earlier: usize,
    later: usize,
    similarity: f32,
    /// Each has words that the other lacks.
    is_substitution: bool,
}

pub fn check<'a>(prose: &'a Prose<'a>, thresholds: &Thresholds) -> Vec<Hit<'a>> {
    let bags = bags(prose);
    let mut pairs = similar_pairs(&bags, prose.vocabulary.len(), thresholds);
    // Each statement's two closest substitutions. Two about as close make it one of a list.
    let mut closest = vec![[0.0_f32; 2]; bags.len()];
    for pair in pairs.iter().filter(|pair| pair.is_substitution) {
        for index in [pair.earlier, pair.later] {
            let [first, second] = closest[index];
            closest[index] = [first.max(pair.similarity), second.max(first.min(pair.similarity))];
        }
    }
    pairs.retain(|pair| {
        let rival = closest[pair.earlier][1].max(closest[pair.later][1]);
        let is_list = pair.is_substitution && rival >= pair.similarity * thresholds.as_close;
        let [earlier, later] = [pair.earlier, pair.later].map(|index| bags[index].statement);
        let is_opposed = earlier.has(NEGATION) != later.has(NEGATION);
        let is_near = (pair.similarity >= thresholds.similar && !is_list)
            || (pair.similarity >= thresholds.similar_if_opposed && is_opposed);
        is_near
            && earlier.clause.id != later.clause.id
            && setting(prose, earlier, later) != Setting::Parallel
            && !are_two_cases(earlier, later)
    });
    pairs.sort_by(|a, b| a.later.cmp(&b.later).then(b.similarity.total_cmp(&a.similarity)));
    pairs.dedup_by_key(|pair| pair.later);
    pairs
        .iter()
        .map(|pair| report(bags[pair.later].statement, bags[pair.earlier].statement))
        .collect()
}

/// Whether both who or when, and what follows, differ: "Agents must see…", "Guests must not see…".
fn are_two_cases(one: &Statement, other: &Statement) -> bool {
    let [Some(one), Some(other)] = [one, other].map(|statement| {
        let modal = statement.tokens.iter().position(|token| token.has(MODAL))?;
        Some(statement.tokens.split_at(modal))
    }) else {
        return false;
    };
    let stems = |part: &[Token]| -> HashSet<u32> {
        let words =
            part.iter().filter(|it| !it.has(FUNCTION_WORD | PUNCTUATION) && !it.is(PRODUCT));
        words.map(|token| token.stem).collect()
    };
    let denies = |part: &[Token]| part.iter().any(|token| token.has(NEGATION));
    let (own, others) = (stems(one.0), stems(other.0));
    let has_other_case =
        denies(one.0) != denies(other.0) || (!own.is_subset(&others) && !others.is_subset(&own));
    has_other_case && (denies(one.1) != denies(other.1) || stems(one.1) != stems(other.1))
}

fn bags<'a>(prose: &'a Prose<'a>) -> Vec<Bag<'a>> {
    let mut wordings = HashSet::default();
    let bag = |statement: &'a Statement<'a>| {
        let words = statement.tokens.iter().filter(|token| !token.has(FUNCTION_WORD | PUNCTUATION));
        let mut stems: Vec<_> = words.map(|token| token.stem).collect();
        stems.sort_unstable();
        stems.dedup();
        Bag { statement, stems }
    };
    comparable(prose)
        .filter(|statement| Story::of(statement).is_none())
        .filter(|statement| wordings.insert(wording(statement).collect::<Vec<_>>()))
        .map(bag)
        .collect()
}

fn similar_pairs(bags: &[Bag], stems: usize, thresholds: &Thresholds) -> Vec<Pair> {
    let least = thresholds.similar_if_opposed.min(thresholds.similar * thresholds.as_close);
    let mut frequency = vec![0_u32; stems];
    for &stem in bags.iter().flat_map(|bag| &bag.stems) {
        frequency[stem as usize] += 1;
    }
    // Being in both statements of a pair must not make a word count as common.
    let weight = |&count: &u32| (1.0 + (bags.len() + 20) as f32 / count.max(2) as f32).ln();
    let weights: Vec<f32> = frequency.iter().map(weight).collect();
    let total = |bag: &Bag| bag.stems.iter().map(|&stem| weights[stem as usize]).sum();
    let totals: Vec<f32> = bags.iter().map(total).collect();

    let mut holders = vec![Vec::new(); stems];
    let mut pairs = Vec::new();
    for (later, bag) in bags.iter().enumerate() {
        let mut rarest: Vec<_> = bag.stems.iter().map(|&stem| stem as usize).collect();
        rarest.retain(|&stem| frequency[stem] > 1);
        rarest.sort_by_key(|&stem| frequency[stem]);
        let mut candidates: Vec<usize> = Vec::new();
        for &stem in rarest.iter().take(RAREST_WORDS) {
            candidates.extend(holders[stem].iter().rev().take(LATEST_HOLDERS));
            holders[stem].push(later);
        }
        candidates.sort_unstable();
        candidates.dedup();
        for earlier in candidates {
            let other = &bags[earlier].stems;
            let shared = bag.stems.iter().filter(|stem| other.binary_search(stem).is_ok());
            let (count, weight) = shared
                .fold((0, 0.0), |(count, sum), &stem| (count + 1, sum + weights[stem as usize]));
            let similarity = weight / (totals[earlier] * totals[later]).sqrt();
            let longer = bag.stems.len().max(other.len());
            if similarity >= least && count >= thresholds.fewest_shared_words.min(longer).max(3) {
                let is_substitution = count < bag.stems.len().min(other.len());
                pairs.push(Pair { earlier, later, similarity, is_substitution });
            }
        }
    }
    pairs
}

fn report<'a>(later: &'a Statement<'a>, earlier: &'a Statement<'a>) -> Hit<'a> {
    let reason =
        format!("This nearly repeats “{}”, and it is unclear which holds.", excerpt(earlier));
    Hit::new(later.whole(), reason, "Merge the two, or say in which case each applies.")
        .citing(earlier)
}
