//! What each provider documents about the JSON schemas that it accepts.

use serde_json::Value;

use super::wire::require;

pub(super) struct Rules {
    max_properties: usize,
    max_levels: usize,
    max_optional: usize,
    max_unions: usize,
}

const UNLIMITED: Rules = Rules {
    max_properties: usize::MAX,
    max_levels: usize::MAX,
    max_optional: usize::MAX,
    max_unions: usize::MAX,
};

/// Strict mode, with Azure's lower limits.
pub(super) const OPENAI: Rules =
    Rules { max_properties: 100, max_levels: 5, max_optional: 0, ..UNLIMITED };
pub(super) const ANTHROPIC: Rules = UNLIMITED;
pub(super) const BEDROCK: Rules = Rules { max_optional: 12, max_unions: 16, ..UNLIMITED };

/// Bounds, formats and references are each refused, or silently skipped, by some provider.
const KEYWORDS: [&str; 9] = [
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
    "anyOf",
    "description",
    "title",
];

#[derive(Default)]
struct Counts {
    properties: usize,
    levels: usize,
    optional: usize,
    unions: usize,
}

impl Rules {
    pub fn check(&self, schema: &Value) -> Result<(), String> {
        require(schema["type"] == "object", "the schema's root must be an object")?;
        let mut counts = Counts::default();
        counts.visit(schema, 0)?;
        require(counts.properties <= self.max_properties, "too many properties")?;
        require(counts.levels <= self.max_levels, "too many levels of nesting")?;
        require(counts.optional <= self.max_optional, "too many properties are not required")?;
        require(counts.unions <= self.max_unions, "too many union types")
    }
}

impl Counts {
    fn visit(&mut self, schema: &Value, level: usize) -> Result<(), String> {
        let keywords = schema.as_object().ok_or("a schema must be an object")?;
        if let Some(keyword) = keywords.keys().find(|key| !KEYWORDS.contains(&key.as_str())) {
            return Err(format!("'{keyword}' is not permitted"));
        }
        require(!schema["type"].is_null() || schema["anyOf"].is_array(), "a type is required")?;
        require(schema["enum"].as_array().is_none_or(|values| !values.is_empty()), "empty enum")?;
        self.unions += usize::from(schema["type"].is_array() || schema["anyOf"].is_array());
        for variant in schema["anyOf"].as_array().into_iter().flatten() {
            self.visit(variant, level)?;
        }
        if allows(schema, "array") {
            self.visit(&schema["items"], level + 1)?;
        }
        if allows(schema, "object") {
            require(schema["additionalProperties"] == false, "additionalProperties must be false")?;
            self.levels = self.levels.max(level + 1);
            let properties = schema["properties"].as_object().ok_or("properties are missing")?;
            for (name, property) in properties {
                self.properties += 1;
                self.optional += usize::from(!lists(&schema["required"], name));
                self.visit(property, level + 1)?;
            }
        }
        Ok(())
    }
}

fn allows(schema: &Value, kind: &str) -> bool {
    schema["type"] == kind || lists(&schema["type"], kind)
}

fn lists(list: &Value, name: &str) -> bool {
    list.as_array().is_some_and(|entries| entries.iter().any(|entry| entry == name))
}
