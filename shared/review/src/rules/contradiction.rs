use foldhash::HashMap;

use super::claim::{Claim, Part, analyse};
use super::comparison::{Setting, comparable, excerpt, setting};
use super::prose::lexicon::{BE, MODAL, PUNCTUATION};
use super::prose::{Phrase, Prose, Statement, Word};
use super::quantity::{Bound, Quantity, is_time_unit};
use super::{Hit, Rule};
use crate::{Severity, kind};

pub const RULE: Rule = Rule {
    name: kind::CONTRADICTION,
    summary: "Two requirements that differ only in a number, a time, a negation or a quantifier",
    reason: "Both cannot hold, and which one is built depends on which the developer reads. Units \
        are converted, so 60 seconds agrees with 1 minute, and a minimum agrees with a higher \
        maximum. Statements under different conditions (\"over 10 MB\", \"under 1 KB\") are left \
        alone. Those that their headings may explain are medium, or low under headings such as \
        \"Free plan\" and \"Paid plan\", or when \"it\" or \"this field\" may be two things. Options \
        (\"can choose a 12-month plan\") do not exclude each other. Two times for a warning, a \
        reminder or a retry are medium, as both may be meant. Statements that each follow their own \
        case (\"For EU customers…\", \"For US customers…\") are low. A contradiction in different \
        words needs a model.",
    bad: "- Sessions expire after 30 minutes.\n- Sessions expire after 2 hours.",
    rewrite: "- Sessions expire after 30 minutes.",
    severity: Severity::High,
    on_by_default: true,
    takes_terms: false,
    check,
};

/// A statement is compared with this many earlier ones on its topic: the first and the latest.
const REMEMBERED: usize = 4;

/// Two figures this close are one, rounded differently: 12 months and 1 year.
const CALENDAR_TOLERANCE: f64 = 0.015;

const CURE: &str = "Delete the one that is wrong, or state the case in which each applies.";

fn check<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut hits = opposed_claims(prose);
    hits.extend(opposed_permissions(prose));
    hits
}

fn opposed_claims<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut topics: HashMap<_, Vec<(&Statement, Claim)>> = HashMap::default();
    let (mut hits, mut events) = (Vec::new(), Events::default());
    for statement in comparable(prose) {
        let (topic, claim) = analyse(statement);
        hits.extend(events.add(prose, &topic, &claim));
        let earlier = topics.entry(topic).or_default();
        hits.extend(earlier.iter().find_map(|(other, other_claim)| {
            report(prose, other, conflict(statement, &claim, other_claim)?)
        }));
        if earlier.len() == REMEMBERED {
            earlier.remove(1);
        }
        earlier.push((statement, claim));
    }
    hits
}

/// The first statement to time each event, and the first to deny it: "expire after 1 hour" and
/// "never expire".
#[derive(Default)]
struct Events<'a> {
    timed: HashMap<Vec<Part>, Phrase<'a>>,
    denied: HashMap<Vec<Part>, Phrase<'a>>,
}

impl<'a> Events<'a> {
    fn add(&mut self, prose: &Prose, topic: &[Part], claim: &Claim<'a>) -> Option<Hit<'a>> {
        let (event, span, own, opposite) = match claim.denial {
            Some(denial) if claim.quantities.is_empty() && claim.partial.is_none() => {
                (topic, denial.alone(), &mut self.denied, &self.timed)
            }
            _ => (claim.event(topic)?, claim.quantities[0].span, &mut self.timed, &self.denied),
        };
        if !own.contains_key(event) {
            own.insert(event.to_vec(), span);
        }
        let other = opposite.get(event)?;
        report(prose, other.statement(), (span, says(span.text(), other.text()), Severity::High))
    }
}

/// "Only admins can delete projects" and "All users can delete projects".
fn opposed_permissions<'a>(prose: &'a Prose<'a>) -> Vec<Hit<'a>> {
    let mut firsts = HashMap::default();
    let permission = |statement: &'a Statement<'a>| {
        let first =
            Some(statement.first()).filter(|it| it.is("only all any every anyone everyone"))?;
        let modal = first.after().take(6).find(|word| word.has(MODAL))?;
        let grants = modal.next().starts("be able to") || modal.next().starts("be allowed to");
        let start = modal.index + if grants { 4 } else { 1 };
        if !grants && !modal.is("can may") {
            return None;
        }
        let action = statement.words().skip(start).filter(|word| !word.has(PUNCTUATION));
        let action: Vec<_> = action.map(|word| word.id).collect();
        let holder = first.through(modal.previous());
        let earlier: Phrase = *firsts.entry(action).or_insert(holder);
        let is_exclusive = [holder, earlier].iter().any(|holder| holder.first.word == "only");
        let differs = holder.last.stem != earlier.last.stem;
        let conflict = (holder, says(holder.text(), earlier.text()), Severity::Medium);
        report(prose, earlier.statement(), conflict).filter(|_| is_exclusive && differs)
    };
    comparable(prose).filter_map(permission).collect()
}

/// The words at fault, how the two statements differ, and how sure that makes a conflict.
type Conflict<'a> = (Phrase<'a>, String, Severity);

fn report<'a>(prose: &Prose, other: &'a Statement<'a>, conflict: Conflict<'a>) -> Option<Hit<'a>> {
    let (span, difference, severity) = conflict;
    let severity = match setting(prose, other, span.statement()) {
        Setting::Same => severity,
        Setting::Apart => Severity::Medium,
        Setting::Variants => Severity::Low,
        Setting::Parallel => return None,
    };
    let reason = format!("This conflicts with “{}”: {difference}.", excerpt(other));
    let hit = Hit::new(span, reason, CURE).citing(other).at_most(severity);
    Some(hit.asking(format!("Which holds, given that {difference}?")))
}

fn says(here: &str, there: &str) -> String {
    format!("one says “{there}” and the other “{here}”")
}

fn conflict<'a>(
    statement: &'a Statement<'a>,
    this: &Claim<'a>,
    other: &Claim<'a>,
) -> Option<Conflict<'a>> {
    let mut figures = this.quantities.iter().zip(&other.quantities).filter(|(a, b)| !same(a, b));
    let is_denied = this.denial.is_some() != other.denial.is_some();
    match (figures.next(), figures.next()) {
        // With two figures changed they are steps of a scale: 3 failures, 1 minute; 5, 10 minutes.
        (Some((here, there)), None) if !is_denied && excludes(here, there) => {
            let are_two_cases = match (here.bound, there.bound) {
                // To forbid one value leaves room to forbid another.
                (Bound::Exactly, Bound::Exactly) => this.denial.is_some(),
                (Bound::AtLeast, Bound::AtMost) | (Bound::AtMost, Bound::AtLeast) => this.selects,
                _ => false,
            };
            let difference = says(here.span.text(), there.span.text());
            let may_repeat = [here, there].into_iter().all(is_moment)
                && statement.words().any(names_repeatable_act);
            let severity = if may_repeat { Severity::Medium } else { Severity::High };
            (!are_two_cases).then_some((here.span, difference, severity))
        }
        (Some(_), _) => None,
        (None, _) if is_denied => {
            let both_partial = this.partial.is_some() && other.partial.is_some();
            let denial = this.denial.or(other.denial).filter(|_| !both_partial)?;
            let span = this.denial.map_or(statement.whole(), |word| word.alone());
            Some((span, format!("only one of them says “{}”", denial.text()), Severity::High))
        }
        (None, _) => {
            let (here, there) =
                this.universal.zip(other.partial).or(this.partial.zip(other.universal))?;
            let differs = this.partial.is_some() != other.partial.is_some();
            differs.then(|| (here.alone(), says(here.text(), there.text()), Severity::Medium))
        }
    }
}

/// A session expires once, but a person can be told twice.
fn names_repeatable_act(word: Word) -> bool {
    let is_main_verb = word.index == 0 || word.governor().has(MODAL | BE);
    let is_sent = || word.before().chain(word.after()).any(|it| it.is("send sends sent"));
    word.is("warns reminds notifies")
        || (word.is("warn warned remind reminded notify notified retry retried") && is_main_verb)
        || (word.is("warning reminder notification alert") && is_sent())
}

/// "After 5 minutes" and "2 days before", unlike a limit or a count.
fn is_moment(quantity: &Quantity) -> bool {
    let span = quantity.span;
    quantity.bound == Bound::Exactly
        && is_time_unit(span.last)
        && (span.previous().is("after at when") || span.next().is("before after"))
}

fn same(one: &Quantity, other: &Quantity) -> bool {
    one.bound == other.bound && same_value(one, other)
}

fn same_value(one: &Quantity, other: &Quantity) -> bool {
    let is_converted = one.span.last.stem != other.span.last.stem;
    let is_calendar =
        is_converted && [one, other].iter().any(|q| q.span.last.is("year years yearly annually"));
    let tolerance = if is_calendar { CALENDAR_TOLERANCE } else { 1e-9 };
    (one.value - other.value).abs() <= one.value * tolerance
}

fn excludes(one: &Quantity, other: &Quantity) -> bool {
    let (low, high) = if one.value < other.value { (one, other) } else { (other, one) };
    // Two different limits on one thing disagree, even though a value can satisfy both.
    !same_value(one, other)
        && (low.bound == high.bound || (low.bound != Bound::AtLeast && high.bound != Bound::AtMost))
}
