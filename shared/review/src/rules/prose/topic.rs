//! What a title says of the text under it.

use super::lexicon::*;
use super::tokens::Token;

/// What a heading, a lead-in, a label or a column name says of the text under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Requirements,
    /// Context, in which only "shall" and "must" bind.
    Background,
    Definitions,
    /// Examples and what is out of scope, in which nothing binds.
    Excluded,
}

const REQUIREMENTS: &str = "requirement requirements criteria criterion acceptance rules story \
    stories constraints behaviour behavior specification specifications nfr nfrs";
const DEFINITIONS: &str = "glossary definitions definition terminology acronyms abbreviations";
const EXCLUDED: &str = "example examples non-goals non-goal out-of-scope changelog";
/// These make a title background when they lead it, unless they qualify a noun: "Background sync".
const BACKGROUND: &str = "background introduction problem motivation evidence goals objectives \
    rationale personas stakeholders references vision";
/// The first letters of the nouns that keep such a title background: "Problem statement".
const BACKGROUND_NOUNS: &str = "stat info desc read mate spac area non- metr anal";
/// These do so only on their own: "Order history" and "Risk scoring" are features.
const BACKGROUND_ALONE: &str = "overview summary context purpose goal objective history notes note \
    risk risks mitigation mitigations impact assumptions dependencies research insights questions \
    log milestones timeline roadmap status author authors owner comments comment scope today \
    situation state links related resources audience opportunity benefits tldr abstract reason";
/// Under a heading that announces requirements, these titles name features.
const FEATURE_TITLES: &str =
    "comments,user comments,user status,user history,work log,customer feedback";
/// Whole titles, whose words mean something else on their own.
const BACKGROUND_TITLES: &str = "pain points,customer feedback,competitive analysis,market analysis,\
    business case,meeting notes,technical notes,implementation notes,decision log,target users,tl dr";
const EXCLUDED_TITLES: &str = "not doing,won't do,won't have,will not do,future work,\
    future enhancements,future considerations,not in this release,not in this version,\
    options considered";
/// What stands before a title's words, as in "Section 1:" and "II.".
const NUMBERING: &str = "section part chapter b c d e f i ii iii iv v vi vii viii ix x";
const FILLERS: &str = "the and or of a our user business project product key document executive \
    open work revision version current cross high-level target solution known future this";

pub fn topic(title: &[Token]) -> Option<Topic> {
    let title = Some(without_ornament(title)).filter(|title| !title.is_empty())?;
    let words = || title.iter().filter(|token| !token.has(PUNCTUATION | NUMBER));
    if is_among(title, EXCLUDED_TITLES) {
        return Some(Topic::Excluded);
    } else if is_among(title, BACKGROUND_TITLES) {
        return Some(Topic::Background);
    }
    let telling = || words().filter(|token| !token.is(FILLERS));
    let first = telling().next()?;
    let mentions = |list| words().any(|token| token.is(list));
    let is_background_word = |token: &Token| {
        token.is(BACKGROUND)
            || token.is(BACKGROUND_ALONE)
            || BACKGROUND_NOUNS.split(' ').any(|start| token.word.starts_with(start))
    };
    let leads_background = || {
        let next = title.iter().find(|token| token.start > first.start);
        let qualifies = next.is_some_and(|next| {
            !next.has(FUNCTION_WORD | PUNCTUATION | NUMBER) && !is_background_word(next)
        });
        first.is("faq appendix why") || (first.is(BACKGROUND) && !qualifies)
    };
    // A bug report's account of what happens now.
    let reports_fault = mentions("reproduce repro reproduction current actual observed")
        && (mentions("reproduce repro")
            || words().all(|token| {
                token.is(
                    "reproduction steps current actual observed behaviour behavior result results",
                )
            }));
    // Not "Non refundable items" or "Alternatives for payment".
    let is_excluded = match first.word {
        "non" => mentions("goal goals objectives requirements"),
        "alternatives" => telling().nth(1).is_none() || mentions("considered rejected"),
        _ => first.is(EXCLUDED) || (mentions("scope") && mentions("out not")),
    };
    if reports_fault {
        Some(Topic::Background)
    } else if is_excluded {
        (!mentions("functional")).then_some(Topic::Excluded)
    } else if mentions(REQUIREMENTS) || (mentions("definition") && mentions("done ready")) {
        Some(Topic::Requirements)
    } else if mentions(DEFINITIONS) || telling().all(|token| token.is("terms term")) {
        Some(Topic::Definitions)
    } else if leads_background() || telling().all(|token| token.is(BACKGROUND_ALONE)) {
        Some(Topic::Background)
    } else {
        None
    }
}

/// By its letters alone, in a comma-separated list.
fn is_among(title: &[Token], titles: &str) -> bool {
    let own = || title.iter().flat_map(|token| token.word.bytes()).filter(u8::is_ascii_alphabetic);
    titles.split(',').any(|listed| listed.bytes().filter(u8::is_ascii_alphabetic).eq(own()))
}

/// Without leading emoji, shortcodes such as `:dart:`, and numbering.
fn without_ornament<'t, 'a>(mut title: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let is_emoji =
        |it: &Token| it.has(MASKED) && it.word.starts_with(|c: char| c == ':' || !c.is_ascii());
    loop {
        title = match title {
            [open, _, close, rest @ ..] if open.word == ":" && close.word == ":" => rest,
            [first, rest @ ..] if first.has(PUNCTUATION | NUMBER) || is_emoji(first) => rest,
            [first, next, ..] if first.is(NUMBERING) && next.has(PUNCTUATION | NUMBER) => {
                &title[1..]
            }
            _ => return title,
        };
    }
}

/// The topic of a section, given that of the section around it.
pub fn section_topic(title: &[Token], outer: Option<Topic>) -> Option<Topic> {
    let may_name_feature =
        || outer == Some(Topic::Requirements) && is_among(without_ornament(title), FEATURE_TITLES);
    topic(title).filter(|&own| own != Topic::Background || !may_name_feature()).or(outer)
}
