//! JSON Schemas of the course files, made from the structs that read them.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::{generate, item, policy, rubric, suite, wrong};
use crate::kinds::keys::{KeySet, Level};
use crate::rules::config as rule;

pub fn rubric() -> Value {
    let rule = || Object::of::<rule::Keys>();
    let item = Object::of::<item::ItemKeys>()
        .table("rule", "A rule about the source, which decides the item.", rule())
        .table(
            "gate",
            "A rule about the source, which must hold for the item to earn anything.",
            rule(),
        );
    Object::of::<rubric::RubricKeys>()
        .list("item", "One thing that marks are for.", item)
        .list("group", "Items that share a floor or a cap.", Object::of::<rubric::GroupKeys>())
        .table("late", "The due date, and what lateness costs.", Object::of::<policy::LateKeys>())
        .file("Markwell rubric")
}

pub fn suite() -> Value {
    let at = |level| {
        let add = |object: Object, set: KeySet| object.extend(set.schema);
        suite::key_sets(level).into_iter().fold(Object::default(), add)
    };
    at(Level::Suite)
        .table(
            "generate",
            "What the suite's valid inputs look like.",
            Object::of::<generate::GenerateKeys>(),
        )
        .list("case", "One test.", at(Level::Case))
        .file("Markwell suite")
}

pub fn wrong() -> Value {
    let entry = Object::of::<wrong::Wrong>();
    let description = "A submission that is known to be wrong: the reference, with some changes.";
    Object::default().list("wrong", description, entry).file("Markwell known-wrong submissions")
}

pub fn harmless() -> Value {
    let entry = Object::of::<wrong::Harmless>();
    let description = "A planted fault that no valid input can show.";
    Object::default().list("harmless", description, entry).file("Markwell harmless faults")
}

/// One table of a file. As in reading, several structs may each bring some of its keys.
#[derive(Default)]
struct Object {
    properties: Map<String, Value>,
    required: Vec<Value>,
}

impl Object {
    fn of<T: JsonSchema>() -> Self {
        Self::default().extend(SchemaGenerator::into_root_schema_for::<T>)
    }

    fn extend(mut self, schema: fn(SchemaGenerator) -> Schema) -> Self {
        // Several structs share a name, so none is referred to by name.
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let settings = settings.with_transform(RecursiveTransform(drop_null));
        let schema = schema(settings.into_generator()).to_value();
        self.properties.extend(schema["properties"].as_object().cloned().unwrap_or_default());
        self.required.extend(schema["required"].as_array().cloned().unwrap_or_default());
        self
    }

    fn table(mut self, key: &str, description: &str, inner: Self) -> Self {
        self.properties.insert(key.to_owned(), inner.described("description", description));
        self
    }

    fn list(mut self, key: &str, description: &str, inner: Self) -> Self {
        let items = inner.described("description", description);
        self.properties.insert(key.to_owned(), json!({"type": "array", "items": items}));
        self
    }

    fn file(self, title: &str) -> Value {
        let mut schema = self.described("title", title);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema
    }

    fn described(self, how: &str, words: &str) -> Value {
        let Self { properties, required } = self;
        json!({how: words, "type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }
}

/// TOML has no null, so an editor should not offer one.
fn drop_null(schema: &mut Schema) {
    let null = |value: &Value| value.is_null() || value == "null" || value["type"] == "null";
    for key in ["type", "anyOf", "enum"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| !null(choice));
        }
    }
}
