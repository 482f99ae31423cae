use super::prose::lexicon::*;
use super::prose::{Prose, Statement, Word};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "ambiguous_pronoun",
    summary: "A pronoun that could stand for several things, or for nothing",
    reason: "The author knows what \"it\" is, and a reader picks the nearest noun that fits. The \
        rule counts the earlier nouns that agree with the pronoun, and is silent when there is \
        exactly one and on the empty \"it\" of \"it must be possible to\".",
    bad: "When the gateway calls the ledger, it must record the request.",
    rewrite: "When the gateway calls the ledger, the ledger must record the request.",
    severity: Severity::Low,
    on_by_default: true,
    takes_terms: false,
    check,
};

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    for (position, statement) in prose.statements.iter().enumerate() {
        if statement.is_requirement() {
            let previous = position.checked_sub(1).map(|previous| &prose.statements[previous]);
            let pronouns = statement.words().filter(|&word| refers_back(word));
            hits.extend(pronouns.filter_map(|pronoun| judge(pronoun, previous)));
        }
    }
    hits.extend(first_person(prose));
    hits
}

/// Once in a document: the "we" of a sentence that has already named another party.
fn first_person<'a>(prose: &'a Prose<'a>) -> Option<Hit<'a>> {
    let statements = prose.requirements().filter(|statement| statement.first().word == "the");
    let mut words = statements.flat_map(|statement| statement.words());
    let we = words.find(|word| matches!(word.word, "we" | "our") && !word.has(QUOTED))?;
    let reason = format!("“{}” could be the team, the company or the system.", we.text());
    Some(Hit::new(we.alone(), reason, "Name the party."))
}

fn refers_back(word: Word) -> bool {
    let is_pronoun = word.has(PRONOUN | DETERMINER)
        && match word.word {
            "it" => !is_empty_subject(word) && word.text() != "IT",
            "its" | "they" | "them" | "their" | "he" | "him" | "his" | "she" | "her" => true,
            "this" | "these" => word.index == 0 && word.next().has(MODAL),
            _ => false,
        };
    // "Its own" is bound to the subject, and so is the pronoun of "the list to which it belongs".
    is_pronoun
        && !word.has(QUOTED)
        && word.next().word != "own"
        && word.previous().word != "which"
        && !is_bound_to_neighbour(word)
        && !word.is_in_purpose()
}

/// "Each invoice with its total" and "each export and its file".
fn is_bound_to_neighbour(word: Word) -> bool {
    word.word == "its"
        && word.previous().is("with and")
        && word.before().take(4).any(|earlier| earlier.is("each every"))
}

/// The "it" of "it must be possible to" and "makes it easy to".
fn is_empty_subject(it: Word) -> bool {
    let mut predicate = it.after().skip_while(|word| word.has(MODAL | BE | ADVERB | NEGATION));
    predicate.next().is_some_and(|head| {
        let introduces_clause = head.next().is("to that whether for if");
        head.is("possible impossible necessary takes take seems")
            || (head.has(ADJECTIVE) && introduces_clause && !head.is("able available visible due"))
            || (head.has(PARTICIPLE) && head.next().is("that whether"))
            || (head.is("recommended forbidden easier harder") && introduces_clause)
    })
}

fn judge<'a>(pronoun: Word<'a>, previous: Option<&'a Statement<'a>>) -> Option<Hit<'a>> {
    let mut nouns = antecedents(pronoun, pronoun.before());
    let has_own_nouns = pronoun.before().any(Word::is_head_noun);
    if let Some(previous) = previous.filter(|_| nouns.is_empty()) {
        let end = previous.whole().next();
        nouns = antecedents(pronoun, end.before());
        // A pronoun that follows another carries on with the same subject.
        if nouns.len() < 2 || previous.first().word == pronoun.word || has_own_nouns {
            return None;
        }
    }
    let text = pronoun.text();
    let resolved_by = format!("Replace “{text}” with the noun that it stands for.");
    match nouns[..] {
        [] if has_own_nouns => None,
        [] => {
            let reason = format!("Nothing before “{text}” says what it stands for.");
            Some(Hit::new(pronoun.alone(), reason, resolved_by))
        }
        [_] => None,
        [nearest, .., farthest] => {
            let choice = format!("“{}” or “{}”", farthest.text(), nearest.text());
            let hit =
                Hit::new(pronoun.alone(), format!("“{text}” could mean {choice}."), resolved_by);
            Some(hit.asking(format!("Does “{text}” mean {choice}?")))
        }
    }
}

/// The distinct nouns that agree with a pronoun, nearest first.
fn antecedents<'a>(pronoun: Word<'a>, earlier: impl Iterator<Item = Word<'a>>) -> Vec<Word<'a>> {
    let subject = own_subject(pronoun).map(|subject| subject.stem);
    let mut nouns: Vec<Word> = Vec::new();
    for noun in earlier.filter(|&word| agrees(pronoun, word) && word.is_head_noun()) {
        let is_new = nouns.iter().all(|other| other.stem != noun.stem);
        if is_new && Some(noun.stem) != subject && !noun.has(UNIT) && !noun.is("time moment case") {
            nouns.push(noun);
        }
    }
    // "They" is taken for one person only when there is no plural to take it for.
    if pronoun.is("they them their these") && nouns.iter().any(|noun| noun.has(PLURAL)) {
        nouns.retain(|noun| noun.has(PLURAL));
    }
    nouns
}

fn agrees(pronoun: Word, noun: Word) -> bool {
    match pronoun.word {
        "it" | "its" | "this" => !noun.has(PLURAL | PERSON) || noun.word == "data",
        "they" | "them" | "their" | "these" => noun.has(PLURAL | PERSON),
        _ => noun.has(PERSON) && !noun.has(PLURAL),
    }
}

/// The subject of the verb whose object the pronoun is. That would be "itself", so it is ruled out.
fn own_subject(pronoun: Word) -> Option<Word> {
    let is_object = pronoun.is("it them him")
        && (pronoun.previous().is_verb() || pronoun.previous().is("to for on in from with of"));
    let clause = pronoun.before().take_while(|word| !word.has(SUBORDINATOR) && !word.is(", then"));
    clause.filter(|word| is_object && word.is_head_noun()).last()
}
