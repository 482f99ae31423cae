//! Lays out a call's data. Each line starts with an id, a label or a mark of ours, so that no
//! text from a document or a model can pose as a heading.

use std::collections::BTreeSet;

use reqreview_document::{ClauseId, ClauseKind};

use super::Brief;
use super::answers::DraftFinding;
use super::draft::{Draft, label};
use crate::{Finding, Request, UnmetCriterion, prompts};

const MAX_CONTEXT_BYTES: usize = 8 * 1024;
/// A rule can cite thousands of copies of one sentence.
const MAX_CITED: usize = 6;

/// What every call is told besides the document, as far as there is room.
pub(super) struct Context {
    lines: Vec<String>,
    pub replies_left_out: usize,
}

impl Context {
    pub fn new(request: &Request) -> Self {
        let mut room = MAX_CONTEXT_BYTES;
        let mut fits =
            |line: &String| room.checked_sub(line.len()).inspect(|&left| room = left).is_some();
        let replies = request.context.iter().map(|reply| format!("reply: {reply}"));
        let mut lines: Vec<String> = replies.filter(&mut fits).collect();
        let replies_left_out = request.context.len() - lines.len();
        let unread = request.document.unread.iter().map(|what| format!("not shown: {what}"));
        lines.extend(unread.filter(fits));
        Self { lines, replies_left_out }
    }
}

pub(super) struct Message(pub String);

impl Message {
    /// Starts with the document, which lets providers cache what the calls share.
    pub fn new(brief: &Brief, shown: &BTreeSet<ClauseId>) -> Self {
        let document = brief.request.document;
        let mut message = Self(String::new());
        let clauses = shown.iter().filter_map(|&id| document.clause(id));
        message.section(
            "Document",
            clauses.map(|clause| {
                let mark = match clause.kind {
                    ClauseKind::Heading => "# ",
                    ClauseKind::ListItem => "- ",
                    ClauseKind::TableRow => "| ",
                    ClauseKind::Code => "code: ",
                    ClauseKind::Sentence => "",
                };
                format!("{} {mark}{}", clause.id, clause.text)
            }),
        );
        message.section("Context", brief.context.lines.iter().cloned());
        message
    }

    /// Leaves out a section with no lines.
    pub fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        let mut lines = lines.into_iter().peekable();
        if lines.peek().is_some() {
            self.0 += &format!("# {title}\n");
        }
        for line in lines {
            self.0 += &line.replace(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'], " ↵ ");
            self.0.push('\n');
        }
    }

    pub fn ids(&mut self, title: &str, ids: impl IntoIterator<Item = ClauseId>) {
        self.section(title, Some(joined(ids)).filter(|line| !line.is_empty()));
    }

    /// Findings by label, in a line each.
    pub fn outlines(&mut self, title: &str, draft: &Draft, findings: impl Iterator<Item = usize>) {
        let line =
            |index: usize| format!("{} {}", label(index), outline(&draft.findings[index].value));
        self.section(title, findings.map(line));
    }

    /// The same with their questions, for judging whether the document answers them.
    pub fn questions(&mut self, title: &str, draft: &Draft, findings: &[usize]) {
        let lines = findings.iter().map(|&index| {
            let finding = &draft.findings[index].value;
            let question = finding.question.as_ref().unwrap_or(&finding.reason);
            format!("{} {}: {question}", label(index), outline(finding))
        });
        self.section(title, lines);
    }
}

fn joined(ids: impl IntoIterator<Item = ClauseId>) -> String {
    ids.into_iter().map(|id| id.to_string()).collect::<Vec<_>>().join(" ")
}

/// Such as `vague_term [c3] "promptly"`.
pub(super) fn outline(finding: &Finding) -> String {
    let cited = joined(finding.clauses.iter().copied().take(MAX_CITED));
    match finding.span.as_ref().or(finding.topic.as_ref()) {
        Some(about) => format!("{} [{cited}] \"{about}\"", finding.kind),
        None => format!("{} [{cited}]", finding.kind),
    }
}

/// A finding as its label and its JSON.
pub(super) fn in_full(draft: &Draft, index: usize) -> String {
    let finding = DraftFinding::from(&draft.findings[index].value);
    format!(
        "{} {}",
        label(index),
        serde_json::to_string(&finding).expect("a finding is plain data")
    )
}

pub(super) fn objections(target: &str, objections: &[UnmetCriterion]) -> Vec<String> {
    let line = |objection: &UnmetCriterion| {
        format!("{target} failed {}: {}", objection.criterion, objection.reason)
    };
    objections.iter().map(line).collect()
}

/// The team's guidance and glossary, for the end of a system prompt.
pub(super) fn team_instructions(brief: &Brief) -> String {
    let standards = brief.request.standards;
    let mut instructions = String::new();
    if !standards.guidance.trim().is_empty() {
        instructions += &prompts::TEAM.fill([standards.guidance.trim()]);
    }
    if !standards.glossary.is_empty() {
        let terms = standards.glossary.iter().map(|(term, meaning)| format!("- {term}: {meaning}"));
        instructions += &prompts::GLOSSARY.fill([&terms.collect::<Vec<_>>().join("\n")]);
    }
    instructions
}
