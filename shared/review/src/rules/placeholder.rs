use foldhash::HashSet;

use super::prose::lexicon::{ALL_CAPITALS, NUMBER, PLURAL, UNIT};
use super::prose::{Phrase, Prose, Word};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "placeholder",
    summary: "A decision that is still open, such as \"TBD\"",
    reason: "Work that starts before the decision is made rests on a guess. In background text a \
        placeholder is reported at low severity. A template's prompt (\"[insert date]\") counts, and \
        so does a letter for a figure (\"N days\") that the document does not explain.",
    bad: "The daily transfer limit is TBD.",
    rewrite: "The daily transfer limit is 5,000 EUR.",
    severity: Severity::High,
    on_by_default: true,
    takes_terms: true,
    check,
};

const TERMS: &str = "tbd,tbc,tba,tbs,tbr,t.b.d,todo,fixme,xxx,xx,???,lorem ipsum,to be determined,\
    to be defined,to be decided,to be confirmed,to be agreed,to be specified,to be discussed,\
    not yet decided,not yet defined,not decided yet,still under discussion";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let terms = TERMS.split(',').chain(prose.team_terms(&RULE));
    let report = |term: Phrase<'a>| {
        let is_required = term.statement().is_requirement();
        Hit::new(
            term,
            format!("“{}” stands for a decision that has not been made.", term.text()),
            "Fill in the decision, or name who makes it and by when.",
        )
        .at_most(if is_required { Severity::High } else { Severity::Low })
    };
    let found = prose.find(terms, prose.statements.iter());
    let open = found.into_iter().filter(|&term| is_open(term));
    open.chain(blanks(prose)).map(report).collect()
}

/// What a template left to fill in.
fn blanks<'a>(prose: &'a Prose<'a>) -> Vec<Phrase<'a>> {
    let found = prose.find("insert,specify,fill in,here,n,x,y".split(','), prose.statements.iter());
    let (letters, cues): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.first.word.len() == 1);
    let explained: HashSet<_> = (letters.iter().map(|letter| letter.first))
        .filter(|letter| {
            letter.next().is("is = defaults") || letter.previous().is("where set sets")
        })
        .map(|letter| letter.id)
        .collect();
    let unknowns = (letters.into_iter().map(|letter| letter.first))
        .filter(|&letter| !explained.contains(&letter.id) && stands_for_figure(letter))
        .map(|letter| letter.through(letter.next()));
    unknowns.chain(cues.into_iter().filter_map(|cue| prompt(cue.first))).collect()
}

fn stands_for_figure(letter: Word) -> bool {
    let (previous, unit) = (letter.previous(), letter.next());
    let is_counted = unit.has(UNIT) || (letter.text() == "N" && unit.has(PLURAL));
    let is_parameter = previous.is("last top first")
        || letter.before().chain(letter.after()).any(|word| word.word.starts_with("configur"));
    is_counted && !previous.has(NUMBER | UNIT) && previous.word != "/" && !is_parameter
}

/// The words between the brackets of "[insert period]" or "<owner goes here>".
fn prompt(cue: Word) -> Option<Phrase> {
    let inside = |word: &Word| !word.is("[ ] < > { }");
    let first = cue.before().take(8).take_while(inside).last().unwrap_or(cue);
    let last = cue.after().take(8).take_while(inside).last().unwrap_or(cue);
    let prompt = first.through(last);
    // A statement sheds an opening bracket with its numbering, so the clause is asked.
    let is_bracketed = cue.statement.clause.text[..prompt.range().start].ends_with(['[', '<', '{'])
        && last.next().is("] > }");
    let asks = cue.index == if cue.word == "here" { last.index } else { first.index };
    let is_control = first.is("click tap see start")
        || first.step(-2).is("click clicks tap taps press presses")
        || last.after().take(8).any(|word| word.is("button buttons key keys link menu"));
    (is_bracketed && asks && first.index < last.index && !is_control).then_some(prompt)
}

fn is_open(term: Phrase) -> bool {
    match term.first.word {
        "todo" => {
            let is_state = term.next().is("list column state status")
                || term.first.before().take(4).any(|word| word.is("status state statuses states"))
                || term.last.after().take(8).any(|word| word.text() == "DONE");
            term.next().word == ":" || (term.first.has(ALL_CAPITALS) && !is_state)
        }
        "xx" | "xxx" => {
            let is_mask = term.first.before().take(4).any(|word| word.is("masked format pattern"))
                || [term.previous(), term.next()]
                    .iter()
                    .any(|it| it.has(NUMBER) || it.is("xx xxx"));
            term.first.has(ALL_CAPITALS) && !is_mask
        }
        "tbs" | "tbr" => term.first.has(ALL_CAPITALS),
        // "The order has to be confirmed" and "allows limits to be defined" are requirements.
        "to" | "still" => {
            let (previous, next) = (term.previous(), term.next());
            let stands_for_value = previous.is_edge() || previous.is("is are still yet : ( [ - –");
            stands_for_value && (next.is_edge() || next.is(". , ; ) ] later with"))
        }
        // "Undated events are shown as TBA" gives a label.
        _ => {
            !(term.previous().word == "as"
                && term.first.step(-2).is("shown displayed labelled labeled"))
        }
    }
}
