//! What the rules that compare two statements have in common.

use reqreview_document::ClauseKind;

use super::prose::lexicon::{BE, MODAL, NUMBER};
use super::prose::{Prose, Statement};

/// In tokens. It bounds the cost of one comparison.
const LONGEST_COMPARED: usize = 500;

/// In bytes, of a heading or of what precedes a requirement in its row.
const LONGEST_NAME: usize = 80;

/// What authors call the whole of what is being built.
pub const PRODUCT: &str = "system application app software product platform service solution";

/// The requirements that mean something away from their row or their scenario.
pub fn comparable<'a>(prose: &'a Prose<'a>) -> impl Iterator<Item = &'a Statement<'a>> {
    prose.requirements().filter(|statement| {
        let first = statement.first();
        let is_cell = statement.clause.kind == ClauseKind::TableRow;
        let is_step =
            first.is("given then and but") || (first.word == "when" && is_one_step(statement));
        let is_lead_in = statement.whole().last.word == ":";
        let stands_alone = !is_cell
            || first.word == "as"
            || statement.words().any(|word| word.obliges())
            || is_listed_requirement(statement);
        statement.tokens.len() <= LONGEST_COMPARED
            && stands_alone
            && !is_step
            && !is_lead_in
            && wording(statement).nth(2).is_some()
    })
}

/// Whether a cell is in a column of requirements, with nothing before it but an id.
fn is_listed_requirement(statement: &Statement) -> bool {
    let start = statement.tokens[0].range().start;
    if start > LONGEST_NAME {
        return false;
    }
    let before = statement.clause.text[..start].to_ascii_lowercase();
    let mut cells = before.rsplit("; ").map(|cell| cell.split_once(':').unwrap_or((cell, "")));
    let holds_requirements = |column: &str| {
        column.contains("requirement") || matches!(column, "rule" | "description" | "statement")
    };
    cells.next().is_some_and(|(column, _)| holds_requirements(column))
        && cells.all(|(column, _)| {
            column.ends_with(" id")
                || matches!(column, "id" | "#" | "no" | "no." | "ref" | "key" | "req")
        })
}

fn is_one_step(statement: &Statement) -> bool {
    !statement.tokens.iter().any(|token| token.has(MODAL) || token.word == ",")
}

/// A statement's words, without regard to letter case or closing punctuation.
pub fn wording<'a>(statement: &'a Statement) -> impl Iterator<Item = u32> + use<'a> {
    let words =
        statement.tokens.iter().filter(|token| !matches!(token.word, "." | "," | ";" | "!"));
    words.map(|token| token.id)
}

/// How far the text around two statements could explain a difference between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Same,
    /// A heading or a lead-in may narrow one of them.
    Apart,
    /// Their headings name kinds of one thing, or each takes its subject from the text before it.
    Variants,
    /// Under "Admins can:" and "Guests can:", or "Free plan" and "Team plan".
    Parallel,
}

pub fn setting(prose: &Prose, one: &Statement, other: &Statement) -> Setting {
    let document = prose.document;
    let [one_lead_in, other_lead_in] = [one, other].map(|statement| statement.clause.lead_in);
    let lacks_subject = [one, other].iter().any(|it| it.tokens[0].has(MODAL));
    let is_self_contained = one.has(MODAL) && other.has(MODAL) && !lacks_subject;
    let has_own_section = one.clause.section != other.clause.section;
    let [one_heading, other_heading] = [one, other].map(|statement| {
        let heading = document.headings(statement.clause).next();
        heading.map(|it| it.text.as_str()).filter(|it| has_own_section && it.len() <= LONGEST_NAME)
    });
    let has_own_lead_in = one_lead_in != other_lead_in && one_lead_in.and(other_lead_in).is_some();
    let headings = one_heading.zip(other_heading);
    let is_variant = headings.is_some_and(|(one, other)| name_variants(one, other));
    let is_repeated = headings.is_some_and(|(one, other)| one == other);
    match (is_variant || is_repeated || has_own_lead_in, is_self_contained) {
        (true, false) => Setting::Parallel,
        (false, false) if has_own_section && lacks_subject => Setting::Parallel,
        (true, true) if is_variant => Setting::Variants,
        _ if points_back(one) && one.clause.id.index().abs_diff(other.clause.id.index()) > 1 => {
            Setting::Variants
        }
        _ if points_back(one) && has_own_section => Setting::Variants,
        (false, _) if follow_their_own_cases(prose, one, other) => Setting::Variants,
        (true, true) => Setting::Apart,
        (false, false) if has_own_section => Setting::Apart,
        (false, _) => Setting::Same,
    }
}

/// Whether the sentences before the two set up alternatives: "The user enters a wrong code" and
/// "The user enters the right code".
fn follow_their_own_cases(prose: &Prose, one: &Statement, other: &Statement) -> bool {
    const LONGEST_CASE: usize = 30;
    let is_case = |it: &&Statement| {
        !it.has(MODAL)
            && it.tokens.len() <= LONGEST_CASE
            && ![one.clause.id, other.clause.id].contains(&it.clause.id)
    };
    let [Some(first), Some(second)] = [one, other].map(|it| prose.preceding(it).filter(is_case))
    else {
        return false;
    };
    let own = wording(first).filter(|&word| wording(second).all(|it| it != word)).count();
    let are_steps = [one, other].iter().all(|it| !it.has(MODAL | NUMBER));
    (are_steps || first.tokens[0].is("for in if when where on"))
        && first.tokens[0].id == second.tokens[0].id
        && (1..=2).contains(&own)
        && wording(first).count() >= own + 4
}

/// Whether a statement is about whatever came before it: "It must…", "This field is…".
fn points_back(statement: &Statement) -> bool {
    let [first, noun, verb, ..] = &statement.tokens[..] else { return false };
    match first.word {
        "it" | "they" | "otherwise" => true,
        "this" | "these" => !noun.is(PRODUCT),
        "the" => noun.is("default value field endpoint") && verb.has(MODAL | BE),
        _ => false,
    }
}

/// Whether two headings name kinds of one thing: "Free plan" and "Paid plan", "Tier 1" and
/// "Tier 2", "iOS" and "Android".
fn name_variants(one: &str, other: &str) -> bool {
    const PARTS_OF_A_DOCUMENT: &str = "requirements criteria rules constraints";
    const FAMILIES: &[&str] = &[
        "free trial paid basic starter standard plus pro premium team business enterprise",
        "bronze silver gold platinum",
        "ios android web mobile desktop tablet windows macos linux",
        "development test staging sandbox production",
        "guest guests member members admin admins administrators",
    ];
    let [one, other] = [one, other].map(|heading| {
        let name = heading.trim_start_matches(|first: char| !first.is_alphabetic());
        name.split_once(' ')
            .map_or((name, ""), |(first, _)| (first, name.rsplit(' ').next().unwrap_or_default()))
    });
    let among = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_label = |word: &str| word.len() == 1;
    let share_noun = !one.1.is_empty()
        && one.1.eq_ignore_ascii_case(other.1)
        && !among(PARTS_OF_A_DOCUMENT, one.1);
    if one.0 == other.0 {
        return is_label(one.1)
            && is_label(other.1)
            && among("tier plan level option phase", one.0);
    }
    share_noun || FAMILIES.iter().any(|family| among(family, one.0) && among(family, other.0))
}

/// The start of a statement, to name it in a reason.
pub fn excerpt<'a>(statement: &'a Statement<'a>) -> String {
    const LONGEST: usize = 120;
    let text = statement.whole().text();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
