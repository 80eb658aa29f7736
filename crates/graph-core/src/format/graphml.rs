//! GraphML.

use std::fmt;

use super::Export;
use crate::GraphClass;

const PROLOGUE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="class" for="graph" attr.name="class" attr.type="string"/>
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="kind" for="edge" attr.name="kind" attr.type="string"/>
  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>
  <key id="frequency" for="edge" attr.name="frequency" attr.type="double"/>
  <key id="required" for="edge" attr.name="required" attr.type="boolean"><default>false</default></key>"#;

/// Common readers refuse a mix of directed and undirected edges, so `kind` carries the marks.
pub(super) fn write(export: &Export, out: &mut fmt::Formatter) -> fmt::Result {
    let default = match export.graph.class() {
        GraphClass::Undirected => "undirected",
        _ => "directed",
    };
    let data = |key: &str, value: &str| format!(r#"<data key="{key}">{}</data>"#, escaped(value));
    writeln!(out, "{PROLOGUE}\n  <graph edgedefault=\"{default}\">")?;
    writeln!(out, "    {}", data("class", export.graph.class().name()))?;
    for name in &export.names {
        writeln!(
            out,
            r#"    <node id="{}">{}</node>"#,
            escaped(name),
            data("label", name)
        )?;
    }
    for (edge, annotation) in &export.edges {
        let [from, to] = [edge.from, edge.to].map(|node| escaped(export.names[node]));
        let kind = data("kind", edge.kind.symbol());
        let rest: String = annotation
            .entries()
            .map(|(key, value)| data(key, &value))
            .collect();
        writeln!(
            out,
            r#"    <edge source="{from}" target="{to}">{kind}{rest}</edge>"#
        )?;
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
