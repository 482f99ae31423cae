//! What the rules that compare two statements have in common.

use reqreview_document::ClauseKind;

use super::prose::lexicon::MODAL;
use super::prose::{Prose, Statement};

/// In tokens. It bounds the cost of one comparison.
const LONGEST_COMPARED: usize = 500;

/// The requirements that mean something away from their row or their scenario.
pub fn comparable<'a>(prose: &'a Prose<'a>) -> impl Iterator<Item = &'a Statement<'a>> {
    prose.requirements().filter(|statement| {
        let first = statement.first();
        let is_cell = statement.clause.kind == ClauseKind::TableRow;
        let is_step =
            first.is("given then and but") || (first.word == "when" && is_one_step(statement));
        let is_lead_in = statement.whole().last.word == ":";
        let stands_alone =
            !is_cell || first.word == "as" || statement.words().any(|word| word.obliges());
        statement.tokens.len() <= LONGEST_COMPARED
            && stands_alone
            && !is_step
            && !is_lead_in
            && wording(statement).nth(2).is_some()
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
    /// Under "Admins can:" and "Guests can:", or "Free plan" and "Team plan".
    Parallel,
}

pub fn setting(prose: &Prose, one: &Statement, other: &Statement) -> Setting {
    let document = prose.document;
    let [one_lead_in, other_lead_in] = [one, other].map(|statement| statement.clause.lead_in);
    let [one_kind, other_kind] = [one, other].map(|statement| {
        let heading = document.headings(statement.clause).next()?;
        let space = heading.text.bytes().rev().take(32).position(|byte| byte == b' ')?;
        Some(&heading.text[heading.text.len() - space..])
    });
    let is_self_contained = one.has(MODAL) && other.has(MODAL);
    let has_own_section = one.clause.section != other.clause.section;
    let is_parallel = (one_lead_in != other_lead_in && one_lead_in.and(other_lead_in).is_some())
        || (has_own_section && one_kind.is_some() && one_kind == other_kind);
    match (is_parallel, is_self_contained) {
        (true, false) => Setting::Parallel,
        (true, true) => Setting::Apart,
        (false, false) if has_own_section => Setting::Apart,
        (false, _) => Setting::Same,
    }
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
