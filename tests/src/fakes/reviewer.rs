//! A scripted model's brain: it reads the loop's prompts and answers in the schema that they ask for.

use std::sync::atomic::{AtomicUsize, Ordering};

use reqreview_review::Severity;
use serde_json::{Map, Value, json};

/// In the edge case of every finding as first drafted.
pub const FIRST_DRAFT: &str = "As first drafted";
/// In the edge case of every finding that was written again.
pub const REVISED: &str = "As revised";
/// The heading under which no word of [`Reviewer::faults`] is faulted.
pub const OUT_OF_SCOPE: &str = "Out of scope";

/// By default it confirms the rules' candidates as high findings, finds no gap, and passes.
#[derive(Debug, Default)]
pub struct Reviewer {
    pub grading: Grading,
    /// Words to fault wherever they stand, in place of the rules' candidates.
    pub faults: Option<Vec<(String, Severity)>>,
    pub gaps: Vec<Gap>,
    /// Words every field differently on each call.
    pub varies_wording: bool,
    /// Answers that the text is no requirement document, for this reason.
    pub missing: Option<String>,
    /// Faults every other clause and finds a gap for every three, as the reference review does.
    pub is_reference: bool,
    pub calls: AtomicUsize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Grading {
    #[default]
    Passes,
    /// Rejects the first finding until it is [`REVISED`].
    RejectsFirstDraft,
    /// Rejects the first finding, or the whole review when there is none.
    NeverPasses,
    OmitsCriterion,
}

/// A high finding that stands until the document holds the words `settled_by`.
#[derive(Debug, Clone)]
pub struct Gap {
    pub topic: String,
    pub settled_by: String,
}

/// The lines under one `# Heading` of a prompt.
pub fn section<'a>(prompt: &'a str, title: &str) -> Vec<&'a str> {
    let lines = prompt.lines().skip_while(|line| line.strip_prefix("# ") != Some(title)).skip(1);
    lines.take_while(|line| !line.starts_with("# ")).collect()
}

impl Reviewer {
    pub fn graded(grading: Grading) -> Self {
        Self { grading, ..Self::default() }
    }

    /// At least the content of the Python reference's review, growing with the document.
    pub fn reference() -> Self {
        Self { is_reference: true, ..Self::default() }
    }

    pub fn answer(&self, prompt: &str, schema: &Value) -> String {
        let call = self.calls.fetch_add(1, Ordering::Relaxed);
        let fields = &schema["properties"];
        if fields["criteria"].is_object() {
            return self.verdict(prompt, &fields["criteria"]["properties"]).to_string();
        }
        let wording =
            if self.varies_wording { format!("Wording v{call}. ") } else { String::new() };
        let judged: Vec<&str> =
            section(prompt, "Judge").iter().flat_map(|l| l.split(' ')).collect();
        let finding_fields = &fields["findings"]["items"]["properties"];
        let mut findings = if finding_fields["replaces"].is_object() {
            revisions(prompt)
        } else {
            let mut findings = self.faults(prompt, &judged);
            if finding_fields["topic"].is_object() {
                findings.extend(self.whole(prompt, fields["summary"].is_object()));
            }
            findings.iter_mut().for_each(|finding| write_out(finding, &wording));
            findings
        };
        let is_faulted = |id: &&str| findings.iter().any(|finding| finding["clauses"][0] == *id);
        let confirmed: Vec<&str> = judged.iter().copied().filter(|id| !is_faulted(id)).collect();
        findings.iter_mut().for_each(|finding| *finding = only(finding, finding_fields));
        let settled = section(prompt, "Open").into_iter().filter(|line| {
            let mut settled = self.gaps.iter().filter(|gap| is_settled(gap, prompt));
            settled.any(|gap| line.contains(&format!("\"{}\"", gap.topic)))
        });
        let answer = json!({
            "missing": self.missing,
            "settled": settled.map(first_word).collect::<Vec<_>>(),
            "findings": findings,
            "confirmed": confirmed,
            "background": [],
            "summary": padded(&format!("{wording}The document describes a feature."), 310),
        });
        only(&answer, fields).to_string()
    }

    fn faults(&self, prompt: &str, judged: &[&str]) -> Vec<Value> {
        let fault = |id: &str, kind: &str, span: Option<&str>, severity: Severity| json!({"kind": kind, "clauses": [id], "span": span, "severity": severity});
        let clauses =
            section(prompt, "Document").into_iter().filter_map(|line| line.split_once(' '));
        let mut heading = "";
        let clauses = clauses.filter(|(id, text)| {
            heading = text.strip_prefix("# ").unwrap_or(heading);
            judged.contains(id) && (self.faults.is_none() || heading != OUT_OF_SCOPE)
        });
        if self.is_reference {
            let every_other = clauses.filter(|(id, _)| id.ends_with(['1', '3', '5', '7', '9']));
            let last_word = every_other.map(|(id, text)| (id, text.rsplit(' ').next()));
            return last_word
                .map(|(id, word)| fault(id, "ambiguity", word, Severity::High))
                .collect();
        }
        if let Some(words) = &self.faults {
            let hits = clauses.flat_map(|(id, text)| {
                let found = words.iter().filter(move |(word, _)| text.contains(word));
                found.map(move |(word, severity)| fault(id, "vague_term", Some(word), *severity))
            });
            return hits.collect();
        }
        let candidates = section(prompt, "Candidates").into_iter().filter_map(|line| {
            let (kind, rest) = line.split_once(" [")?;
            let (ids, span) = rest.split_once(']')?;
            let span = span.strip_prefix(" \"").and_then(|span| span.strip_suffix('"'));
            let mut finding = fault("", kind, span, Severity::High);
            finding["clauses"] = ids.split(' ').collect();
            finding["topic"] = span.unwrap_or(kind).into();
            Some(finding)
        });
        candidates.collect()
    }

    /// Of two passes over a long document, the one that leads is the one that summarises.
    fn whole(&self, prompt: &str, leads: bool) -> Vec<Value> {
        let gap =
            |topic: &str| json!({"kind": "gap", "clauses": [], "topic": topic, "severity": "high"});
        let is_recheck = !section(prompt, "Changed").is_empty();
        if self.is_reference && !is_recheck {
            let clauses = section(prompt, "Document").len();
            let count = if clauses > 24 { clauses.div_ceil(6).min(12) } else { clauses / 3 };
            let pass = if leads { "failure path" } else { "data lifecycle" };
            return (1..=count).map(|number| gap(&format!("{pass} {number}"))).collect();
        }
        let open = self.gaps.iter().filter(|gap| leads && !is_settled(gap, prompt));
        open.map(|open| gap(&open.topic)).collect()
    }

    fn verdict(&self, prompt: &str, criteria: &Value) -> Value {
        let first = section(prompt, "Findings").first().copied();
        let target = match self.grading {
            Grading::Passes | Grading::OmitsCriterion => None,
            Grading::RejectsFirstDraft => {
                first.filter(|line| !line.contains(REVISED)).map(first_word)
            }
            Grading::NeverPasses => Some(first.map_or("review", first_word)),
        };
        let reason = "The edge case restates the fault and names no failure in production.";
        let objection =
            target.map(|t| json!({"target": t, "criterion": "depth", "reason": reason}));
        let names = criteria.as_object().into_iter().flat_map(Map::keys);
        let criteria: Map<String, Value> = names
            .filter(|name| *name != "depth" || self.grading != Grading::OmitsCriterion)
            .map(|name| (name.clone(), (name != "depth" || target.is_none()).into()))
            .collect();
        json!({"objections": objection.as_slice(), "criteria": criteria})
    }
}

fn revisions(prompt: &str) -> Vec<Value> {
    let rejected = section(prompt, "Rejected").into_iter().filter_map(|line| {
        let (label, json) = line.split_once(' ')?;
        let mut finding: Value = serde_json::from_str(json).ok().filter(Value::is_object)?;
        finding["replaces"] = label.into();
        finding["edge_case"] =
            padded(&format!("{REVISED}: a customer is charged twice."), 85).into();
        Some(finding)
    });
    rejected.collect()
}

/// Fills each field to its length in the reference's review.
fn write_out(finding: &mut Value, wording: &str) {
    let about = finding["span"].as_str().or(finding["topic"].as_str()).unwrap_or("it").to_owned();
    for (field, text, length) in [
        ("reason", format!("Two teams would read {about} differently."), 100),
        ("resolved_by", format!("The owner decides what {about} means."), 95),
        ("edge_case", format!("{FIRST_DRAFT}: something goes wrong."), 85),
        ("question", format!("What is meant by {about}?"), 70),
        ("assumption", format!("Developers build the simplest reading of {about}."), 115),
        ("rewrite", "The service does it within [a stated limit].".to_owned(), 80),
    ] {
        finding[field] = padded(&format!("{wording}{text}"), length).into();
    }
}

fn padded(text: &str, length: usize) -> String {
    let filler =
        " More detail follows here.".chars().cycle().take(length.saturating_sub(text.len() + 1));
    format!("{text}{}.", filler.collect::<String>())
}

/// Exactly the fields of a schema, in its order.
fn only(value: &Value, fields: &Value) -> Value {
    let names = fields.as_object().into_iter().flat_map(Map::keys);
    Value::Object(names.map(|name| (name.clone(), value[name].clone())).collect())
}

fn is_settled(gap: &Gap, prompt: &str) -> bool {
    section(prompt, "Document").iter().any(|line| line.contains(&gap.settled_by))
}

fn first_word(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}
