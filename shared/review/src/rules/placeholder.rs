use super::prose::lexicon::ALL_CAPITALS;
use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "placeholder",
    summary: "A decision that is still open, such as \"TBD\"",
    reason: "Work that starts before the decision is made rests on a guess. In background text a \
        placeholder is reported at low severity.",
    bad: "The daily transfer limit is TBD.",
    rewrite: "The daily transfer limit is 5,000 EUR.",
    severity: Severity::High,
    on_by_default: true,
    takes_terms: true,
    check,
};

const TERMS: &str = "tbd,tbc,tba,tbs,tbr,t.b.d,todo,fixme,xxx,xx,???,lorem ipsum,to be determined,\
    to be defined,to be decided,to be confirmed,to be agreed,to be specified,to be discussed,\
    not yet decided,not yet defined,not decided yet";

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
    found.into_iter().filter(|&term| is_open(term)).map(report).collect()
}

fn is_open(term: Phrase) -> bool {
    match term.first.word {
        "todo" => {
            term.next().word == ":" || term.first.has(ALL_CAPITALS) && !term.next().is("list")
        }
        "tbs" | "tbr" | "xx" | "xxx" => term.first.has(ALL_CAPITALS),
        // "The order has to be confirmed" and "allows limits to be defined" are requirements.
        "to" => {
            let (previous, next) = (term.previous(), term.next());
            let stands_for_value = previous.is_edge() || previous.is("is are still yet : ( [ - –");
            stands_for_value && (next.is_edge() || next.is(". , ; ) ] later with"))
        }
        _ => true,
    }
}
