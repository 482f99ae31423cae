//! Answer schemas, in the subset of JSON Schema that every provider accepts.

use serde_json::{Map, Value, json};

use super::grading::{ANSWERED, REPEAT};
use super::plan::Task;
use crate::kind;

const WORDING_KINDS: [&str; 6] = [
    "ambiguity",
    "vague_term",
    "ambiguous_pronoun",
    "escape_clause",
    "open_ended_list",
    "placeholder",
];

/// Asks for exactly what the task covers. `named_kinds` are those that its message mentions.
pub(super) fn draft(task: &Task, named_kinds: &[&str], asks_settled: bool) -> Value {
    let on_wording = task.judges_wording();
    let on_whole = task.whole.is_some() || task.is_revision;
    let mut kinds = Vec::new();
    kinds.extend(WORDING_KINDS.iter().filter(|_| on_wording));
    kinds.extend([kind::GAP].iter().filter(|_| on_whole));
    if task.leads() || task.is_revision {
        kinds.extend([kind::CONTRADICTION, kind::DUPLICATE]);
    }
    for named in named_kinds {
        if !kinds.contains(named) {
            kinds.push(named);
        }
    }
    let finding = object([
        task.is_revision.then(|| ("replaces", nullable_text())),
        Some(("kind", choice(&kinds))),
        Some(("clauses", list(text()))),
        on_wording.then(|| ("span", nullable_text())),
        on_whole.then(|| ("topic", if on_wording { nullable_text() } else { text() })),
        Some(("reason", text())),
        Some(("resolved_by", text())),
        Some(("edge_case", text())),
        Some(("question", text())),
        Some(("assumption", text())),
        // Late, so that the model has spelled out the cost and the default that it ranks.
        Some(("severity", choice(&["high", "medium", "low"]))),
        on_wording.then(|| ("rewrite", nullable_text())),
    ]);
    object([
        task.summarises.then(|| ("missing", nullable_text())),
        asks_settled.then(|| ("settled", list(text()))),
        Some(("findings", list(finding))),
        on_wording.then(|| ("confirmed", list(text()))),
        on_wording.then(|| ("background", list(text()))),
        task.summarises.then(|| ("summary", text())),
    ])
}

pub(super) fn verdict(criteria: &[&str]) -> Value {
    let objection = object([
        Some(("target", text())),
        Some(("criterion", choice(&[criteria, &[ANSWERED, REPEAT]].concat()))),
        Some(("reason", text())),
    ]);
    let judgements = criteria.iter().map(|&name| Some((name, json!({"type": "boolean"}))));
    object([Some(("objections", list(objection))), Some(("criteria", object(judgements)))])
}

fn object<'a>(fields: impl IntoIterator<Item = Option<(&'a str, Value)>>) -> Value {
    let properties: Map<String, Value> =
        fields.into_iter().flatten().map(|(name, schema)| (name.to_owned(), schema)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn choice(options: &[&str]) -> Value {
    json!({"type": "string", "enum": options})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn nullable_text() -> Value {
    json!({"type": ["string", "null"]})
}
