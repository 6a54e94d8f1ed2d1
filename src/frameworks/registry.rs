//! The list of frameworks, and the value of a suite's `framework`.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, Error};

use super::framework::Framework;
use super::{c, jest, junit, junit_xml, python};

/// In the order in which `doctor` and the schema list them.
pub static ALL: &[&dyn Framework] = &[
    &python::Unittest,
    &python::Pytest,
    &junit::Junit,
    &c::GoogleTest,
    &c::Catch2,
    &c::Unity,
    &jest::Jest,
    &junit_xml::JunitXml,
];

static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| ALL.iter().map(|it| it.info().key).collect());

#[derive(Clone, Copy)]
pub struct FrameworkId(&'static dyn Framework);

impl FrameworkId {
    pub fn of(key: &str) -> Option<Self> {
        ALL.iter().find(|it| it.info().key == key).map(|it| Self(*it))
    }
}

impl Deref for FrameworkId {
    type Target = dyn Framework;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl fmt::Debug for FrameworkId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.info().key)
    }
}

impl<'de> Deserialize<'de> for FrameworkId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = String::deserialize(deserializer)?;
        Self::of(&key).ok_or_else(|| D::Error::unknown_variant(&key, &KEYS))
    }
}

impl JsonSchema for FrameworkId {
    fn schema_name() -> Cow<'static, str> {
        "Framework".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": *KEYS })
    }
}
