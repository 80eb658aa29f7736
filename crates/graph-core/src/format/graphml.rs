//! GraphML.

use std::fmt;

use super::{Annotation, Export};
use crate::GraphClass;

const PROLOGUE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="class" for="graph" attr.name="class" attr.type="string"/>
  <key id="name" for="node" attr.name="name" attr.type="string"/>
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="kind" for="edge" attr.name="kind" attr.type="string"/>
  <key id="signed_weight" for="edge" attr.name="signed_weight" attr.type="double"/>"#;

/// Common readers refuse a mix of directed and undirected edges. So `kind` carries the marks, and in
/// a directed graph an edge with the same mark at both ends runs both ways.
pub(super) fn write(export: &Export, out: &mut fmt::Formatter) -> fmt::Result {
    let is_directed = export.graph.class() != GraphClass::Undirected;
    let default = if is_directed {
        "directed"
    } else {
        "undirected"
    };
    let data = |key: &str, value: &str| format!(r#"<data key="{key}">{}</data>"#, escaped(value));
    writeln!(out, "{PROLOGUE}")?;
    for (key, kind) in Annotation::KEYS {
        writeln!(
            out,
            r#"  <key id="{key}" for="edge" attr.name="{key}" attr.type="{kind}"/>"#
        )?;
    }
    writeln!(out, "  <graph edgedefault=\"{default}\">")?;
    writeln!(out, "    {}", data("class", export.graph.class().name()))?;
    for name in &export.names {
        let (id, names) = (escaped(name), data("name", name) + &data("label", name));
        writeln!(out, r#"    <node id="{id}">{names}</node>"#)?;
    }
    for (edge, annotation) in &export.edges {
        // Searches for paths use `weight` unasked, and refuse one that is negative or absent.
        let size = annotation
            .weight
            .or(annotation.strength)
            .filter(|x| x.is_finite())
            .map_or(1.0, f64::abs);
        let mut all = data("kind", edge.kind.symbol()) + &data("weight", &size.to_string());
        all.extend(
            annotation
                .signed_entries()
                .map(|(key, value)| data(key, &value)),
        );
        // networkx does not apply a key's default.
        all.extend((!annotation.required).then(|| data("required", "false")));

        let [from, to] = [edge.from, edge.to].map(|node| escaped(export.names[node]));
        writeln!(
            out,
            r#"    <edge source="{from}" target="{to}">{all}</edge>"#
        )?;
        let (at_from, at_to) = edge.kind.marks();
        if is_directed && at_from == at_to {
            writeln!(
                out,
                r#"    <edge source="{to}" target="{from}">{all}</edge>"#
            )?;
        }
    }
    writeln!(out, "  </graph>\n</graphml>")
}

/// `text` as XML content or as an attribute's value.
fn escaped(text: &str) -> String {
    let mut xml = String::new();
    for c in text.chars() {
        match c {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '"' => xml.push_str("&quot;"),
            '\t' | '\n' | '\r' => xml.push_str(&format!("&#{};", u32::from(c))),
            // XML cannot hold these in any form.
            '\0'..'\x20' | '\u{fffe}' | '\u{ffff}' => xml.extend(c.escape_unicode()),
            _ => xml.push(c),
        }
    }
    xml
}
