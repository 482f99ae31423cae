//! A document's clauses in one column, and their findings in the other.

use std::collections::{HashMap, HashSet};

use reqreview_document::{ClauseId, ClauseKind};
use reqreview_review::{Finding, ReadClause, Review, Severity};

use super::text;
use crate::text::{Excerpt, locate};
use crate::wording;

/// How many findings the list at the top links to.
const WORST: usize = 5;
const RELATED_CLAUSES: usize = 10;

struct Page<'a> {
    review: &'a Review,
    /// Which of the page's documents this is. It keeps their anchors apart.
    number: usize,
    still_open: HashSet<&'a str>,
    confirmed: HashSet<ClauseId>,
    /// The worst finding that cites a clause from beside another one.
    cited_by: HashMap<ClauseId, &'a Finding>,
}

pub fn annotated(review: &Review, number: usize) -> String {
    let page = Page::new(review, number);
    let mut beside: HashMap<Option<ClauseId>, Vec<&Finding>> = HashMap::new();
    for finding in &review.findings {
        let clause = finding.clauses.first().copied().filter(|&id| review.clause(id).is_some());
        beside.entry(clause).or_default().push(finding);
    }

    let mut html = page.worst();
    if let Some(findings) = beside.get(&None) {
        let cards = page.cards(findings);
        html += &format!("<h2>The document as a whole</h2><div class=\"whole\">{cards}</div>\n");
    }
    if !review.clauses.is_empty() {
        html += "<h2>The document</h2>\n";
    }
    // A row starts at each faulted clause, so the text that follows flows beside its findings.
    for row in review.clauses.chunk_by(|_, next| !beside.contains_key(&Some(next.id))) {
        let findings = beside.get(&Some(row[0].id)).map_or(&[][..], Vec::as_slice);
        let (first, cards) = (page.clause(&row[0], findings), page.cards(findings));
        let rest: String = row[1..].iter().map(|next| page.clause(next, &[])).collect();
        html +=
            &format!("<div class=\"row\">{first}<aside>{cards}</aside><div>{rest}</div></div>\n");
    }
    html
}

impl<'a> Page<'a> {
    fn new(review: &'a Review, number: usize) -> Self {
        let citations =
            |finding: &'a Finding| finding.clauses.iter().skip(1).map(move |&id| (id, finding));
        Self {
            review,
            number,
            still_open: wording::still_open(review),
            confirmed: review.confirmed_facts.iter().copied().collect(),
            cited_by: review.findings.iter().rev().flat_map(citations).collect(),
        }
    }

    /// What follows a clause: a link to a finding that stands elsewhere, or a tick.
    fn remark(&self, clause: ClauseId) -> String {
        if let Some(finding) = self.cited_by.get(&clause) {
            let (severity, anchor) = (finding.severity, self.anchor(&finding.id));
            let label = text(&format!("{} {}", wording::kind_name(&finding.kind), finding.id));
            format!(
                r##" <a class="see {severity}" data-severity="{severity}" href="#{anchor}">{label}</a>"##
            )
        } else if self.confirmed.contains(&clause) {
            r#" <span class="fact" title="No fault found">✓</span>"#.to_owned()
        } else {
            String::new()
        }
    }

    fn anchor(&self, id: &str) -> String {
        format!("d{}-{}", self.number, text(id))
    }

    fn worst(&self) -> String {
        if self.review.findings.len() < 2 {
            return String::new();
        }
        let items = self.review.findings.iter().take(WORST).map(|finding| {
            let (severity, anchor) = (finding.severity, self.anchor(&finding.id));
            let (badge, title) = (badge(severity), text(&wording::title(finding)));
            format!(r##"<li class="{severity}">{badge} <a href="#{anchor}">{title}</a></li>"##)
        });
        format!(
            "<nav class=\"worst\"><h2>Start here</h2><ul>{}</ul></nav>\n",
            items.collect::<String>()
        )
    }

    fn clause(&self, clause: &ReadClause, findings: &[&Finding]) -> String {
        let (tag, class) = match clause.kind {
            ClauseKind::Heading => ("h3", "heading"),
            ClauseKind::Code => ("pre", "code"),
            ClauseKind::ListItem => ("p", "item"),
            ClauseKind::TableRow => ("p", "cells"),
            ClauseKind::Sentence => ("p", "sentence"),
        };
        let anchor = format!("d{}.{}", self.number, clause.id);
        let line = clause.line.map(|line| format!(" data-line=\"{line}\"")).unwrap_or_default();
        let content = highlighted(&clause.text, findings);
        let remark = self.remark(clause.id);
        format!(
            r#"<{tag} id="{anchor}" class="clause {class}" dir="auto"{line}>{content}{remark}</{tag}>"#
        )
    }

    fn cards(&self, findings: &[&Finding]) -> String {
        findings.iter().map(|finding| self.card(finding)).collect()
    }

    fn card(&self, finding: &Finding) -> String {
        let (severity, anchor, id) =
            (finding.severity, self.anchor(&finding.id), text(&finding.id));
        let (badge, title) = (badge(severity), text(&wording::title(finding)));
        let age = match self.review.change {
            Some(_) if self.still_open.contains(finding.id.as_str()) => " <em>still open</em>",
            Some(_) => " <em>new</em>",
            None => "",
        };
        let others = finding.clauses.iter().skip(1).take(RELATED_CLAUSES);
        let related = others.filter_map(|&id| self.review.clause(id)).map(|other| {
            let quote = text(&Excerpt::new(&other.text, None).after);
            format!(
                r##"<blockquote><a href="#d{}.{}">{quote}</a></blockquote>"##,
                self.number, other.id
            )
        });
        let advice = wording::advice(finding)
            .map(|(label, content)| format!("<p><b>{label}:</b> <bdi>{}</bdi></p>", text(content)));
        let body: String = related.chain(advice).collect();
        format!(
            "<section id=\"{anchor}\" class=\"finding {severity}\" data-severity=\"{severity}\">\
             <h4>{badge} {title} <code>{id}</code>{age}</h4>{body}</section>"
        )
    }
}

fn badge(severity: Severity) -> String {
    format!(r#"<span class="badge" data-severity="{severity}">{severity}</span>"#)
}

/// Spans may overlap, so each piece between two edges is marked with every severity over it.
fn highlighted(clause: &str, findings: &[&Finding]) -> String {
    let mut edges = vec![(clause.len(), Severity::Low, 0)];
    for finding in findings {
        let span = finding.span.as_deref().and_then(|span| locate(clause, span));
        let span = span.unwrap_or(0..clause.len());
        edges.extend([(span.start, finding.severity, 1), (span.end, finding.severity, -1)]);
    }
    edges.sort_unstable();

    let (mut html, mut start, mut depths) = (String::new(), 0, [0; 3]);
    for (end, severity, step) in edges {
        let lines: Vec<String> = clause[start..end].split('\n').map(text).collect();
        let piece = lines.join("\n");
        let classes: Vec<String> = [Severity::Low, Severity::Medium, Severity::High]
            .into_iter()
            .filter(|&severity| depths[severity as usize] > 0)
            .map(|severity| format!("on-{severity}"))
            .collect();
        if classes.is_empty() || piece.is_empty() {
            html += &piece;
        } else {
            html += &format!(r#"<mark class="{}">{piece}</mark>"#, classes.join(" "));
        }
        depths[severity as usize] += step;
        start = end;
    }
    html
}
