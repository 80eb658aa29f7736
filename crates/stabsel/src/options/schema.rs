//! From the JSON schema of an options struct to its flags.
//!
//! A field's doc comment is its help and its `title` is its placeholder. `examples` lists the usual
//! values of some text. Three keys are ours: `flag` is a name other than the field's, `switch` makes
//! two words into off and on, and the `properties` of an object are flags of their own. A
//! field with `#[schemars(skip)]` is in `settings`, but is no flag.

use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, schema_for};
use serde_json::Value;

use super::{Flag, Kind, plain};
use crate::{GraphSpec, Resampled, Rows};

/// A flag is listed under the first of these that has it, or else under "Method".
static HEADINGS: LazyLock<[(&str, Schema); 7]> = LazyLock::new(|| {
    [
        ("Data", schema_for!(dataset::ReadOptions)),
        ("Resampling", schema_for!(resample::Sampling)),
        ("Resampling", schema_for!(Rows)),
        ("Resampling", schema_for!(Resampled<(), ()>)),
        ("Model", schema_for!(gamlss::Spec)),
        ("Candidates", schema_for!(selectboost::TermSpec)),
        ("Method", schema_for!(GraphSpec)),
    ]
});

pub(super) fn flags<T: JsonSchema>() -> Vec<Flag> {
    let root = schema_for!(T).to_value();
    let mut flags = Vec::new();
    for (key, field) in properties(&root) {
        match field.get("properties") {
            None => flags.push(flag(&[key], field, &root)),
            Some(_) => flags
                .extend(properties(field).map(|(inner, field)| flag(&[key, inner], field, &root))),
        }
    }
    flags
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn flag(path: &[&String], field: &Value, root: &Value) -> Flag {
    let has_it = |(_, group): &&(_, Schema)| group.as_value()["properties"].get(path[0]).is_some();
    let kind = kind(field, root);
    let mut help = description(field);
    if let Some(examples) = field.get("examples") {
        help += &format!(" One of {}.", plain(examples));
    }
    let default = plain(&field["default"]);
    if !default.is_empty() && !matches!(kind, Kind::Switch { .. }) {
        help += &format!(" By default {default}.");
    }
    Flag {
        name: field["flag"]
            .as_str()
            .unwrap_or(path[path.len() - 1])
            .to_owned(),
        help,
        heading: HEADINGS
            .iter()
            .find(has_it)
            .map_or("Method", |group| group.0),
        placeholder: field["title"].as_str().map(str::to_owned),
        kind,
        path: path.iter().map(|&key| key.clone()).collect(),
    }
}

fn kind(schema: &Value, root: &Value) -> Kind {
    let inner = |key| Box::new(kind(&schema[key], root));
    if let Some([off, on]) = schema["switch"].as_array().map(Vec::as_slice) {
        let (is_off, stored) = (schema["default"] == *off, [off.clone(), on.clone()]);
        return Kind::Switch { stored, is_off };
    } else if let Some(pointer) = schema["$ref"].as_str() {
        let definition = root.pointer(&pointer[1..]).expect("a defined type");
        let word = |one: &Value| Some((one["const"].as_str()?.to_owned(), description(one)));
        let words = definition["oneOf"]
            .as_array()
            .and_then(|all| all.iter().map(word).collect());
        let name = pointer.trim_start_matches("#/$defs/").to_owned();
        return words.map_or_else(
            || kind(definition, root),
            |words| Kind::Choice { name, words },
        );
    } else if schema["anyOf"][1]["type"] == "null" {
        return kind(&schema["anyOf"][0], root);
    }
    // An `Option` has the types [T, "null"].
    let of_type = schema["type"].as_str().or(schema["type"][0].as_str());
    match (of_type, schema["format"].as_str()) {
        (Some("boolean"), _) => Kind::Switch {
            stored: [false.into(), true.into()],
            is_off: schema["default"] == false,
        },
        (Some("integer"), Some("uint32")) => Kind::Integer("u32"),
        (Some("integer"), Some("uint64")) => Kind::Integer("u64"),
        (Some("integer"), _) => Kind::Integer("usize"),
        (Some("number"), _) => Kind::Number,
        (Some("string"), Some("path")) => Kind::File,
        (Some("string"), _) => Kind::Text,
        (Some("array"), _) => Kind::List(inner("items")),
        (Some("object"), _) => Kind::Map(inner("additionalProperties")),
        _ => Kind::Scalar,
    }
}

fn description(schema: &Value) -> String {
    plain(&schema["description"]).replace('\n', " ")
}
