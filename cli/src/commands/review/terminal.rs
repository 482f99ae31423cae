//! A review as annotated source. The verdict comes last, where the eye is when the output stops.

use std::ops::Range;

use console::{Style, measure_text_width};
use reqreview_render::{Excerpt, advice, caveats, history, printable, still_open, title, verdict};
use reqreview_review::{Finding, ReadClause, Review, Severity};

const QUOTED_CLAUSES: usize = 4;
/// Longer lines are hard to read, however wide the window is.
const WIDEST: usize = 110;
const NARROWEST: usize = 40;
/// The line number and the bar before a quote.
const GUTTER: usize = 8;

pub struct Terminal {
    plain: Style,
    /// `None` for a file or a pipe, where whole lines are easier to search.
    width: Option<usize>,
}

impl Terminal {
    pub fn new(has_colour: bool, width: Option<usize>) -> Self {
        let width = width.map(|width| width.clamp(NARROWEST, WIDEST));
        Self { plain: Style::new().force_styling(has_colour), width }
    }

    pub fn text(&self, review: &Review, how_to_dismiss: Option<String>) -> String {
        let (bold, mut out) = (self.plain.clone().bold(), String::new());
        let still_open = still_open(review);
        let (old, new): (Vec<_>, Vec<_>) =
            review.findings.iter().partition(|finding| still_open.contains(finding.id.as_str()));
        new.into_iter().for_each(|finding| self.finding(&mut out, review, finding));
        if !old.is_empty() {
            out += &format!("{}\n", bold.apply_to("Still open"));
            old.into_iter().for_each(|it| out += &format!("  {}\n", self.heading(review, it)));
            out.push('\n');
        }
        for (section, lines) in history(review) {
            out += &format!("{}\n", bold.apply_to(section));
            lines.iter().for_each(|line| self.paragraph(&mut out, "  ", line));
            out.push('\n');
        }

        let style = if review.ready { bold.green() } else { bold };
        let outcome = format!("{}: {}", printable(&review.source), verdict(review));
        out += &format!("{}\n", style.apply_to(outcome));
        let hint = how_to_dismiss.filter(|_| !review.findings.is_empty());
        for remark in [review.summary.clone()].into_iter().chain(caveats(review)).chain(hint) {
            self.paragraph(&mut out, "  ", &printable(&remark));
        }
        out
    }

    fn accent(&self, severity: Severity) -> Style {
        let bold = self.plain.clone().bold();
        match severity {
            Severity::High => bold.red(),
            Severity::Medium => bold.yellow(),
            Severity::Low => bold.cyan(),
        }
    }

    /// Starts with `path:line`, which editors and terminals open on a click.
    fn heading(&self, review: &Review, finding: &Finding) -> String {
        let line = finding.clauses.first().and_then(|&id| review.clause(id)?.line);
        format!(
            "{}{}: {} {} [{}]",
            printable(&review.source),
            line.map(|line| format!(":{line}")).unwrap_or_default(),
            self.accent(finding.severity).apply_to(format!("{}:", finding.severity)),
            self.plain.clone().bold().apply_to(printable(&title(finding))),
            printable(&finding.id),
        )
    }

    fn finding(&self, out: &mut String, review: &Review, finding: &Finding) {
        *out += &(self.heading(review, finding) + "\n");
        let mut span = finding.span.as_deref();
        for clause in
            finding.clauses.iter().take(QUOTED_CLAUSES).filter_map(|&id| review.clause(id))
        {
            self.quote(out, clause, span.take(), finding.severity);
        }
        for (label, text) in advice(finding) {
            self.paragraph(out, "      = ", &format!("{label}: {}", printable(text)));
        }
        out.push('\n');
    }

    fn quote(&self, out: &mut String, clause: &ReadClause, span: Option<&str>, severity: Severity) {
        let Excerpt { before, fault, after } = Excerpt::new(&clause.text, span);
        let faulted = before.len()..before.len() + fault.len();
        let text = before + &fault + &after;
        let (accent, faint) = (self.accent(severity), self.plain.clone().dim());
        let mut number = clause.line.map(|line| line.to_string());
        for row in self.rows(&text, GUTTER) {
            let [start, end] = [faulted.start, faulted.end].map(|it| it.clamp(row.start, row.end));
            let (before, fault, after) =
                (&text[row.start..start], &text[start..end], &text[end..row.end]);
            let gutter = faint.apply_to(format!("{:>5} |", number.take().unwrap_or_default()));
            *out += &format!("{gutter} {before}{}{after}\n", accent.apply_to(fault));
            if !fault.is_empty() {
                let indent = " ".repeat(measure_text_width(before));
                let carets = accent.apply_to("^".repeat(measure_text_width(fault)));
                *out += &format!("{} {indent}{carets}\n", faint.apply_to("      |"));
            }
        }
    }

    fn paragraph(&self, out: &mut String, lead: &str, text: &str) {
        for row in self.rows(text, lead.len()) {
            let shown = if row.start == 0 { lead } else { "" };
            *out += &format!("{shown:0$}{1}\n", lead.len(), text[row].trim_end());
        }
    }

    /// The text's rows after an indent, broken at spaces.
    fn rows(&self, text: &str, indent: usize) -> Vec<Range<usize>> {
        let Some(width) = self.width else {
            return Some(0..text.len()).filter(|row| !row.is_empty()).into_iter().collect();
        };
        let mut rows: Vec<Range<usize>> = Vec::new();
        let (mut position, mut column) = (0, 0);
        for word in text.split_inclusive(' ') {
            let (end, columns) = (position + word.len(), measure_text_width(word));
            match rows.last_mut() {
                Some(row) if column + columns <= width => row.end = end,
                _ => {
                    rows.push(position..end);
                    column = indent;
                }
            }
            (position, column) = (end, column + columns);
        }
        rows
    }
}
