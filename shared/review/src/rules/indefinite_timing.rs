use super::prose::lexicon::{BE, NUMBER, PARTICIPLE, PUNCTUATION};
use super::prose::{Phrase, Prose};
use super::{Hit, Rule};
use crate::Severity;

pub const RULE: Rule = Rule {
    name: "indefinite_timing",
    summary: "A time or a frequency with no figure, such as \"soon\" or \"periodically\"",
    reason: "Without a deadline or an interval, nothing is ever late. \"As soon as the file \
        arrives\" names an event and is left alone. \"Immediately\" and \"in real time\" are \
        reported at low severity, since they often mean only \"with no further step\".",
    bad: "Expired sessions are purged periodically.",
    rewrite: "Expired sessions are purged every 15 minutes.",
    severity: Severity::Medium,
    on_by_default: true,
    takes_terms: true,
    check,
};

const DEADLINES: &str = "soon,as soon as possible,asap,eventually,shortly,in due course,\
    at some point,after a while,for a while,for some time,after some time,in a timely manner,\
    in a timely fashion,at a later time,at a later date,at a later stage,early,earlier,\
    as early as possible";
const INTERVALS: &str = "periodically,regularly,frequently,occasionally,from time to time,\
    at regular intervals,on a regular basis,every so often,often";
const AT_ONCE: &str = "immediately,instantly,instantaneously,in real time,in real-time,\
    near real-time,near real time,right away";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let deadline = "State the deadline and the event that starts the clock.";
    let lists = [
        (prose.listed(&RULE, DEADLINES), "sets no deadline", deadline, Severity::Medium),
        (
            prose.find(INTERVALS.split(','), prose.requirements()),
            "sets no interval",
            "State the interval or the schedule.",
            Severity::Medium,
        ),
        (
            prose.find(AT_ONCE.split(','), prose.requirements()),
            "does not say how much delay is acceptable",
            "State the longest acceptable delay.",
            Severity::Low,
        ),
    ];
    let mut hits = Vec::new();
    for (terms, fault, cure, severity) in lists {
        for term in terms.into_iter().filter(|&term| !term.is_name() && is_indefinite(term)) {
            let is_loose = term.first.is("early earlier often");
            let hit = Hit::new(term, format!("“{}” {fault}.", term.text()), cure);
            hits.push(hit.at_most(if is_loose { Severity::Low } else { severity }));
        }
    }
    hits
}

fn is_indefinite(term: Phrase) -> bool {
    let (previous, next) = (term.previous(), term.next());
    let has_other_sense = match term.first.word {
        "soon" => previous.is("as how however coming"),
        "often" => previous.is("as how most") || !next.has(PUNCTUATION),
        "early" => previous.is("the as") || next.is("access adopters adopter bird warning return"),
        "earlier" => {
            !next.has(PUNCTUATION) && !next.is("with in") || previous.is("or described is")
        }
        "frequently" | "regularly" => {
            (next.has(PARTICIPLE) && !previous.has(BE)) || previous.is("how most")
        }
        "eventually" => next.word == "consistent",
        "immediately" => next.is("before after above below following preceding"),
        _ => false,
    };
    !has_other_sense && !previous.has(NUMBER) && !term.is_measured() && !term.first.is_in_purpose()
}
