//! What code can check in a single finding.

use std::collections::HashSet;

use reqreview_document::ClauseId;

use super::Brief;
use super::answers::{DraftFinding, filled};
use super::draft::COMPLETENESS;
use crate::{Finding, UnmetCriterion, kind};

/// The criterion for a finding that misquotes the document or invents a fact.
const GROUNDING: &str = "grounding";
const MAX_KIND_BYTES: usize = 40;

/// Turns the model's finding into ours, with the quote supplied, and lists what is wrong with it.
pub(super) fn check(drafted: DraftFinding, brief: &Brief) -> (Finding, Vec<UnmetCriterion>) {
    let document = brief.request.document;
    let mut failures = Vec::new();
    let mut fail = |criterion: &str, reason: &str| {
        failures.push(UnmetCriterion { criterion: criterion.into(), reason: reason.into() });
    };
    let mut seen = HashSet::new();
    let mut clauses: Vec<ClauseId> = Vec::new();
    for cited in &drafted.clauses {
        match cited.trim().parse().ok().filter(|&id| document.clause(id).is_some()) {
            Some(id) => clauses.extend(seen.insert(id).then_some(id)),
            None => fail(GROUNDING, "A finding cites a clause that does not exist."),
        }
    }
    let text = |id: &ClauseId| document.clauses[id.index()].text.as_str();
    let is_gap = drafted.kind == kind::GAP;
    let mut span = drafted.span.filter(|span| !is_gap && !span.trim().is_empty());
    if let Some(written) = &span {
        let mut places = clauses.iter().enumerate();
        match places.find_map(|(place, id)| Some((place, locate(written.trim(), text(id))?))) {
            Some((place, exact)) => {
                clauses[..=place].rotate_right(1);
                span = Some(exact.to_owned());
            }
            None => fail(GROUNDING, "A finding's span is not in the clause that it cites."),
        }
    }
    let prose = |text| filled(text).map(|text| brief.citations.spell_out(&text));
    let rewrite = filled(drafted.rewrite);
    let finding = Finding {
        id: String::new(),
        kind: drafted.kind,
        severity: drafted.severity,
        quote: clauses.first().map(|id| text(id).to_owned()),
        clauses,
        span,
        topic: prose(drafted.topic),
        reason: prose(drafted.reason).unwrap_or_default(),
        resolved_by: prose(drafted.resolved_by).unwrap_or_default(),
        edge_case: prose(drafted.edge_case),
        question: prose(drafted.question),
        assumption: prose(drafted.assumption),
        rewrite: prose(rewrite.clone()),
    };

    let cited_numbers: HashSet<String> =
        finding.clauses.iter().flat_map(|id| numbers(text(id))).collect();
    let mut rewrite_numbers = rewrite.iter().flat_map(|rewrite| numbers(rewrite));
    let is_name = (1..=MAX_KIND_BYTES).contains(&finding.kind.len())
        && finding.kind.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    let lacks_default = finding.question.is_some() && finding.assumption.is_none();
    for (has_failed, criterion, reason) in [
        (!is_name, GROUNDING, "A finding's kind is not one of those offered."),
        (!is_gap && drafted.clauses.is_empty(), GROUNDING, "A finding cites no clause."),
        (
            rewrite_numbers.any(|number| !cited_numbers.contains(&number)),
            GROUNDING,
            "A rewrite has a number that its clause lacks, where a [placeholder] belongs.",
        ),
        (is_gap && finding.topic.is_none(), COMPLETENESS, "A gap has no topic."),
        (finding.reason.is_empty(), COMPLETENESS, "A finding gives no reason."),
        (lacks_default, COMPLETENESS, "A question comes without an assumption."),
        (finding.resolved_by.is_empty(), "clarity", "A finding does not say what settles it."),
        (finding.edge_case.is_none(), "depth", "A finding names no edge case."),
    ] {
        if has_failed {
            fail(criterion, reason);
        }
    }
    failures.dedup();
    (finding, failures)
}

/// The clause's own spelling of a span. Models change letter case, quotes and dashes as they copy.
fn locate<'a>(span: &str, clause: &'a str) -> Option<&'a str> {
    if let Some(start) = clause.find(span) {
        return Some(&clause[start..start + span.len()]);
    }
    let plain = |text: &str| -> String {
        let plain_char = |c: char| match c {
            '‘' | '’' => '\'',
            '“' | '”' | '„' => '"',
            '–' | '—' | '‑' => '-',
            c if c.is_whitespace() => ' ',
            c => c.to_lowercase().next().unwrap_or(c),
        };
        text.chars().map(plain_char).collect()
    };
    let plain_clause = plain(clause);
    let skipped = plain_clause[..plain_clause.find(&plain(span))?].chars().count();
    let mut offsets = clause.char_indices().map(|(offset, _)| offset).chain([clause.len()]);
    let start = offsets.nth(skipped)?;
    Some(&clause[start..offsets.nth(span.chars().count() - 1)?])
}

/// The quantities in a text, in digits or English words. The digits in a name such as `p95` are none.
fn numbers(text: &str) -> Vec<String> {
    // "One" is left out: it is mostly a pronoun or an article.
    const WORDS: [(&str, &str); 20] = [
        ("two", "2"),
        ("twice", "2"),
        ("three", "3"),
        ("four", "4"),
        ("five", "5"),
        ("six", "6"),
        ("seven", "7"),
        ("eight", "8"),
        ("nine", "9"),
        ("ten", "10"),
        ("eleven", "11"),
        ("twelve", "12"),
        ("fourteen", "14"),
        ("fifteen", "15"),
        ("twenty", "20"),
        ("thirty", "30"),
        ("sixty", "60"),
        ("ninety", "90"),
        ("hundred", "100"),
        ("thousand", "1000"),
    ];
    let tokens =
        text.split(|c: char| !(c.is_ascii_alphanumeric() || c.is_numeric() || ".,".contains(c)));
    let number = |token: &str| -> Option<String> {
        let token = token.trim_matches(['.', ',']);
        if !token.starts_with(char::is_numeric) {
            let word = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(token));
            return word.map(|(_, digits)| (*digits).to_owned());
        }
        Some(token.chars().take_while(|c| !c.is_alphabetic()).filter(|&c| c != ',').collect())
    };
    tokens.filter_map(number).collect()
}
