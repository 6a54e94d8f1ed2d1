//! JSON Schemas of the course files, made from the structs that read them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};

use super::{case, generate, item, policy, rubric, suite, wrong};
use crate::compare::expect;
use crate::kinds::call::config as call;
use crate::kinds::dialogue::config as dialogue;
use crate::rules::config as rule;

pub fn rubric() -> Value {
    let rule = || Object::default().keys::<rule::Keys>();
    let item = Object::default()
        .keys::<item::Keys>()
        .table("rule", "A rule about the source, which decides the item.", rule())
        .table(
            "gate",
            "A rule about the source, which must hold for the item to earn anything.",
            rule(),
        );
    Object::default()
        .keys::<rubric::Keys>()
        .list("item", "One thing that marks are for.", item)
        .list(
            "group",
            "Items that share a floor or a cap.",
            Object::default().keys::<rubric::GroupKeys>(),
        )
        .table(
            "late",
            "The due date, and what lateness costs.",
            Object::default().keys::<policy::LateKeys>(),
        )
        .file("Markwell rubric")
}

pub fn suite() -> Value {
    let shared = |own: Object| {
        let own = own.keys::<case::SharedKeys>().keys::<expect::CompareKeys>();
        own.keys::<call::SharedKeys>().keys::<dialogue::SharedKeys>()
    };
    let generate = Object::default().keys::<generate::Keys>();
    let suite = Object::default().keys::<suite::Keys>().keys::<call::SuiteKeys>();
    let case = Object::default().keys::<case::Keys>().keys::<call::Keys>();
    shared(suite.keys::<dialogue::SuiteKeys>())
        .table("generate", "What the suite's valid inputs look like.", generate)
        .list("case", "One test.", shared(case.keys::<dialogue::CaseKeys>()))
        .file("Markwell suite")
}

pub fn wrong() -> Value {
    let entry = Object::default().keys::<wrong::Keys>();
    let description = "A submission that is known to be wrong: the reference, with some changes.";
    Object::default().list("wrong", description, entry).file("Markwell known-wrong submissions")
}

pub fn harmless() -> Value {
    let entry = Object::default().keys::<wrong::Harmless>();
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
    fn keys<T: JsonSchema>(mut self) -> Self {
        // Many structs are called `Keys`, so none is referred to by name.
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let settings = settings.with_transform(RecursiveTransform(drop_null));
        let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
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
fn drop_null(schema: &mut schemars::Schema) {
    let null = |value: &Value| value.is_null() || value == "null" || value["type"] == "null";
    for key in ["type", "anyOf", "enum"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| !null(choice));
        }
    }
}
