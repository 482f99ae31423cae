//! The sections that hold open findings, their questions and their assumptions.

use std::cmp::Reverse;
use std::collections::HashMap;

use reqreview_review::{Finding, Review, kind};

use super::{Item, LISTED};
use crate::text::Excerpt;
use crate::tree::Line;
use crate::wording::{self, Field, by_severity, capitalised, counted, filled};

/// How many faults stand open, above the folds.
const IN_VIEW: usize = 5;
/// How many places one of those quotes before the rest of its repeats are folded.
const REPEATS_IN_VIEW: usize = 3;
const QUOTED_CLAUSES: usize = 4;

const FAULT_SECTIONS: [&str; 3] = ["Contradictions", "Ambiguities", "Gaps"];

/// Findings that earn the same advice, which is then given once.
type Repeats<'a> = Vec<&'a Finding>;

pub fn items(review: &Review, findings: &[&Finding]) -> Vec<Item> {
    let open_ids = wording::still_open(review);
    let (still_open, new): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| open_ids.contains(finding.id.as_str()));
    let (still_open, new) = (grouped(&still_open), grouped(&new));
    let (in_view, tail) = new.split_at(new.len().min(IN_VIEW));

    let mut items = Vec::new();
    for section in FAULT_SECTIONS {
        let belongs = |repeats: &&Repeats| section_of(repeats[0]) == section;
        let mut add = |fold: Option<String>, entries: Vec<Vec<Line>>| {
            items.extend(entries.into_iter().map(|lines| Item {
                section,
                fold: fold.clone(),
                lines,
            }));
        };
        for repeats in in_view.iter().filter(belongs) {
            let (shown, rest) = repeats.split_at(repeats.len().min(REPEATS_IN_VIEW));
            add(None, vec![entry(review, shown, heading(repeats), Detail::Full)]);
            let fold = format!("The same fault in {}", counted(rest.len(), "more place"));
            add(Some(fold), further_places(review, &shared_title(repeats), rest));
        }
        for (faults, detail) in [(tail, Detail::Full), (&still_open[..], Detail::Brief)] {
            let faults: Vec<&Repeats> = faults.iter().filter(belongs).collect();
            let all: Repeats = faults.iter().copied().flatten().copied().collect();
            let name = match detail {
                Detail::Brief => format!("{} still open", all.len()),
                Detail::Full => counted(all.len(), "more finding"),
            };
            let fold = format!("{name} ({})", by_severity(all.iter().copied()));
            for repeats in faults {
                let (first, rest) = repeats.split_at(repeats.len().min(LISTED));
                add(Some(fold.clone()), vec![entry(review, first, heading(repeats), detail)]);
                add(Some(fold.clone()), further_places(review, &shared_title(repeats), rest));
            }
        }
    }
    items.extend(questions(&new));
    items.extend(assumptions(&new));
    items
}

/// The order in which findings earn their room: worst first, but each fault before the long run
/// of another's repeats.
pub fn by_worth(review: &Review) -> Vec<&Finding> {
    let mut findings: Vec<&Finding> = review.findings.iter().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let faults = grouped(&findings);
    let first = faults.iter().flat_map(|repeats| repeats.iter().take(REPEATS_IN_VIEW));
    let rest = faults.iter().flat_map(|repeats| repeats.iter().skip(REPEATS_IN_VIEW));
    first.chain(rest).copied().collect()
}

fn section_of(finding: &Finding) -> &'static str {
    let [contradictions, ambiguities, gaps] = FAULT_SECTIONS;
    match finding.kind.as_str() {
        kind::CONTRADICTION => contradictions,
        kind::GAP => gaps,
        _ => ambiguities,
    }
}

/// In the order of each group's first finding.
fn grouped<'a>(findings: &[&'a Finding]) -> Vec<Repeats<'a>> {
    let mut groups: Vec<Repeats> = Vec::new();
    let mut positions = HashMap::new();
    for &finding in findings {
        let fault = (&finding.kind, finding.severity, &finding.topic);
        let advice = [&finding.reason, &finding.resolved_by].map(|text| text.to_lowercase());
        let outlook = (&finding.edge_case, &finding.question, &finding.assumption);
        let position = *positions.entry((fault, advice, outlook)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(finding);
    }
    groups
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Full,
    /// An earlier review gave the rest.
    Brief,
}

fn shared_title(repeats: &[&Finding]) -> String {
    let first = repeats[0];
    let span = |finding: &Finding| finding.span.as_deref().map(str::to_lowercase);
    if repeats.iter().all(|finding| span(finding) == span(first)) {
        wording::title(first)
    } else {
        wording::kind_name(&first.kind)
    }
}

fn heading(repeats: &[&Finding]) -> Line {
    let (severity, title) = (capitalised(&repeats[0].severity.to_string()), shared_title(repeats));
    let line = Line::paragraph().strong(&format!("{severity} · {title}")).plain(" · ");
    match repeats.len() {
        1 => line,
        count => line.plain(&format!("{count} places")),
    }
}

fn entry(review: &Review, repeats: &[&Finding], heading: Line, detail: Detail) -> Vec<Line> {
    let mut fields = vec![Field::Reason, Field::ResolvedBy];
    if detail == Detail::Full {
        fields.push(Field::EdgeCase);
    }
    let mut lines = Vec::new();
    if let [only] = repeats {
        lines.push(located(review, only, heading));
        lines.extend(quotes(review, only, Line::quote()));
        fields.extend((detail == Detail::Full).then_some(Field::Rewrite));
    } else {
        lines.push(heading);
        lines.extend(repeats.iter().flat_map(|finding| place(review, finding)));
    }
    lines.extend(fields.into_iter().filter_map(|field| bullet(field, repeats[0])));
    lines
}

fn bullet(field: Field, finding: &Finding) -> Option<Line> {
    field.of(finding).map(|(label, text)| Line::bullet().labelled(label, text))
}

/// The line, followed by the finding's id and where it stands.
fn located(review: &Review, finding: &Finding, line: Line) -> Line {
    let number = finding.clauses.first().and_then(|&id| review.clause(id)?.line);
    let place = number.map(|number| format!(" · line {number}")).unwrap_or_default();
    line.id(&finding.id).plain(&place)
}

/// One of several findings under a shared heading.
fn place(review: &Review, finding: &Finding) -> Vec<Line> {
    let mut lines = quotes(review, finding, located(review, finding, Line::quote()).plain(": "));
    if lines.is_empty() {
        lines.push(Line::quote().id(&finding.id));
    }
    lines.extend(bullet(Field::Rewrite, finding));
    lines
}

fn further_places(review: &Review, title: &str, repeats: &[&Finding]) -> Vec<Vec<Line>> {
    let mut heading = Some(Line::paragraph().plain(&format!("{title}, continued:")));
    let entry = |chunk: &[&Finding]| {
        let places = chunk.iter().flat_map(|finding| place(review, finding));
        heading.take().into_iter().chain(places).collect()
    };
    repeats.chunks(LISTED).map(entry).collect()
}

/// The cited clauses, the first of them after `start` and with its fault in bold.
fn quotes(review: &Review, finding: &Finding, start: Line) -> Vec<Line> {
    let cited = finding.clauses.first().and_then(|&id| review.clause(id));
    let Some(first) = filled(&finding.quote).or(cited.map(|clause| clause.text.as_str())) else {
        return Vec::new();
    };
    let Excerpt { before, fault, after } = Excerpt::new(first, finding.span.as_deref());
    let mut lines = vec![start.plain(&before).strong(&fault).plain(&after)];
    let others = finding.clauses.iter().take(QUOTED_CLAUSES).skip(1);
    for other in others.filter_map(|&id| review.clause(id)) {
        let place = other.line.map(|number| format!("Line {number}: ")).unwrap_or_default();
        lines.push(Line::quote().plain(&place).plain(&Excerpt::new(&other.text, None).after));
    }
    if finding.clauses.len() > QUOTED_CLAUSES {
        let more = counted(finding.clauses.len() - QUOTED_CLAUSES, "more clause");
        lines.push(Line::quote().plain(&format!("And {more}.")));
    }
    lines
}

/// Each question stands with its default, so that the author can simply accept it.
fn questions(faults: &[Repeats]) -> Vec<Item> {
    let entries = faults.iter().filter_map(|repeats| {
        let question = cited(filled(&repeats[0].question)?, repeats[0]);
        Some(std::iter::once(question).chain(bullet(Field::Assumption, repeats[0])).collect())
    });
    ranked("Clarification Questions", "more question", entries.collect())
}

fn assumptions(faults: &[Repeats]) -> Vec<Item> {
    let assuming = faults.iter().filter_map(|it| Some((it[0], filled(&it[0].assumption)?)));
    let (asked, unasked): (Vec<_>, Vec<_>) =
        assuming.partition(|(finding, _)| filled(&finding.question).is_some());
    let defaults = "A developer will build each default above unless its question is answered.";
    let entries = (asked.first().map(|_| Line::paragraph().plain(defaults)).into_iter())
        .chain(unasked.into_iter().map(|(finding, text)| cited(text, finding)));
    ranked("Assumptions", "more assumption", entries.map(|line| vec![line]).collect())
}

fn cited(text: &str, finding: &Finding) -> Line {
    Line::paragraph().plain(text).plain(" ").id(&finding.id)
}

fn ranked(section: &'static str, noun: &str, entries: Vec<Vec<Line>>) -> Vec<Item> {
    let title = counted(entries.len().saturating_sub(IN_VIEW), noun);
    let item =
        |(rank, lines)| Item { section, fold: (rank >= IN_VIEW).then(|| title.clone()), lines };
    entries.into_iter().enumerate().map(item).collect()
}
