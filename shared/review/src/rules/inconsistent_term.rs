use foldhash::HashMap;

use super::prose::lexicon::{MASKED, QUOTED};
use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "inconsistent_term",
    summary: "Two names or spellings for what seems to be one thing",
    reason: "A reader takes a second name for a second thing. The rule knows a few sets of \
        synonyms, and words written both with and without a hyphen. It reports the first use of \
        the rarer form, unless the document or the glossary defines it.",
    bad: "Shoppers add items to the cart. The basket is emptied after 30 days.",
    rewrite: "Shoppers add items to the cart. The cart is emptied after 30 days.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

const SYNONYMS: &[&str] = &[
    "cart,basket",
    "log in,sign in,log on",
    "log out,sign out,log off",
    "postcode,postal code,zip code",
    "business days,working days",
    "vendor,supplier",
    "coupon,voucher,promo code,discount code",
    "surname,last name,family name",
    "mobile phone,cell phone",
];

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut names: Vec<Vec<Phrase>> = vec![Vec::new(); SYNONYMS.len()];
    for term in prose.find(SYNONYMS.iter().flat_map(|set| set.split(',')), prose.requirements()) {
        let holds = |set: &&str| set.split(',').any(|name| name.eq_ignore_ascii_case(term.text()));
        if let Some(set) = SYNONYMS.iter().position(holds) {
            names[set].push(term);
        }
    }
    names.into_iter().chain(hyphenations(prose)).filter_map(|uses| rarer_form(&uses)).collect()
}

/// The uses of each word that is written both as "e-mail" and as "email".
fn hyphenations<'a>(prose: &'a Prose<'a>) -> Vec<Vec<Phrase<'a>>> {
    let words = || {
        let words = prose.requirements().flat_map(|statement| statement.words());
        words.filter(|word| !word.has(MASKED | QUOTED))
    };
    let mut group_of = vec![None; prose.vocabulary.len()];
    let mut groups = Vec::new();
    for word in words().filter(|word| word.word.contains('-') && word.is_content()) {
        if let Some(closed) = prose.vocabulary.id(&word.word.replace('-', "")) {
            let group = *group_of[closed as usize].get_or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            group_of[word.id as usize] = Some(group);
        }
    }
    for word in words() {
        if let Some(group) = group_of[word.id as usize] {
            groups[group].push(word.alone());
        }
    }
    groups
}

fn rarer_form<'a>(uses: &[Phrase<'a>]) -> Option<Hit<'a>> {
    let form = |term: &Phrase| (term.first.id, term.last.id);
    let mut counts = HashMap::default();
    for term in uses {
        *counts.entry(form(term)).or_insert(0) += 1;
    }
    // Of equals, `max_by_key` takes the last, which is the first when reversed.
    let usual = uses.iter().rev().max_by_key(|term| counts[&form(term)])?;
    let other = uses.iter().find(|term| form(term) != form(usual))?;
    let (other_text, usual_text) = (other.text(), usual.text());
    Some(Hit::new(
        *other,
        format!("The document says “{other_text}” here and “{usual_text}” elsewhere."),
        format!("Use “{usual_text}” throughout, or say how the two differ."),
    ))
}
