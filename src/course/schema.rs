//! JSON Schemas of the course files, generated from the structs that read them.

use std::io;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::{generate, item, policy, rubric, suite, wrong};
use crate::atomic;
use crate::kinds::keys::{KeySet, Level};
use crate::rules::config as rule;

type Builder = fn() -> Value;

pub const SCHEMAS: [(&str, Builder); 4] =
    [("rubric", rubric), ("suite", suite), ("wrong", wrong), ("harmless", harmless)];

pub fn write_schemas(folder: &Path) -> io::Result<()> {
    SCHEMAS.iter().try_for_each(|(name, build)| {
        atomic::write(&folder.join(format!("{name}.json")), format!("{:#}\n", build()).as_bytes())
    })
}

fn rubric() -> Value {
    let search = Object::of::<rule::SearchKeys>;
    let rule = || {
        Object::of::<rule::RuleKeys>()
            .tables("text", "What the file's text must have.", search())
            .tables("comments", "What its comments or docstrings must have.", search())
            .tables("header", "What the comments at its top must have.", search())
    };
    let item = Object::of::<item::ItemKeys>()
        .table("rule", "A source rule that decides the item.", rule())
        .table("gate", "A source rule that must pass, or the item earns nothing.", rule());
    Object::of::<rubric::RubricKeys>()
        .list("item", "One requirement that earns or loses marks.", item)
        .list("group", "Items that share a floor or a cap.", Object::of::<rubric::GroupKeys>())
        .table("late", "The due date and the late penalty.", Object::of::<policy::LateKeys>())
        .file("Markwell rubric")
}

fn suite() -> Value {
    let add = |object: Object, set: KeySet| object.extend(set.schema);
    let at = |level| suite::key_sets(level).into_iter().fold(Object::default(), add);
    at(Level::Suite)
        .table("generate", "The format of valid inputs.", Object::of::<generate::GenerateKeys>())
        .list("case", "One test case.", at(Level::Case))
        .file("Markwell suite")
}

fn wrong() -> Value {
    let entry = Object::of::<wrong::Wrong>();
    let description = "A submission that is known to be wrong: the reference, with some changes.";
    Object::default().list("wrong", description, entry).file("Markwell known-wrong submissions")
}

fn harmless() -> Value {
    let entry = Object::of::<wrong::Harmless>();
    let description = "A mutant that no valid input can detect.";
    Object::default().list("harmless", description, entry).file("Markwell harmless mutants")
}

/// The schema of one TOML table. Its keys may come from several structs.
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
        // Subschemas are inlined, because structs in different modules may have the same name.
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let settings = settings.with_transform(RecursiveTransform(simplify));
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

    /// One table, or a list of them.
    fn tables(mut self, key: &str, description: &str, inner: Self) -> Self {
        let one = inner.described("description", description);
        let choices = json!({"anyOf": [one, {"type": "array", "items": one}]});
        self.properties.insert(key.to_owned(), choices);
        self
    }

    fn file(self, title: &str) -> Value {
        let mut schema = self.described("title", title);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema
    }

    fn described(self, field: &str, text: &str) -> Value {
        json!({
            field: text, "type": "object", "properties": self.properties,
            "required": self.required, "additionalProperties": false,
        })
    }
}

/// TOML has no null, so an editor should not offer one. A recursive type cannot be inlined, and
/// its definition is not kept, so any value is accepted where it refers to itself.
fn simplify(schema: &mut Schema) {
    schema.remove("$ref");
    let null = |value: &Value| value.is_null() || value == "null" || value["type"] == "null";
    for key in ["type", "anyOf", "enum"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| !null(choice));
        }
    }
}
