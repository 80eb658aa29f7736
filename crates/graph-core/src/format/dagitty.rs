//! The text of dagitty (Textor et al. 2016).

use std::fmt;

use super::Export;
use crate::{EdgeKind, GraphClass};

pub(super) fn write(export: &Export, out: &mut fmt::Formatter) -> fmt::Result {
    let has = |kind| export.graph.edges().any(|edge| edge.kind == kind);
    let class = match export.graph.class() {
        GraphClass::Undirected => "graph",
        GraphClass::Pag => "pag",
        _ if has(EdgeKind::PartiallyDirected) || has(EdgeKind::Nondirected) => "pag",
        _ if has(EdgeKind::Undirected) => "pdag",
        _ => "dag",
    };
    let names: Vec<String> = export.names.iter().map(|name| quoted(name)).collect();
    writeln!(out, "{class} {{\n{}", names.join("\n"))?;
    for (edge, annotation) in &export.edges {
        let joint = match edge.kind {
            EdgeKind::Directed => "->",
            EdgeKind::Undirected => "--",
            EdgeKind::Bidirected => "<->",
            EdgeKind::PartiallyDirected => "@->",
            EdgeKind::Nondirected => "@-@",
        };
        write!(out, "{} {joint} {}", names[edge.from], names[edge.to])?;
        let entries = annotation
            .entries()
            .map(|(key, value)| format!("{key}=\"{value}\""));
        match entries.reduce(|all, next| all + "," + &next) {
            Some(entries) => writeln!(out, " [{entries}]")?,
            None => writeln!(out)?,
        }
    }
    writeln!(out, "}}")
}

/// Only `"` can be escaped, so control characters become spaces, and one follows a last backslash.
fn quoted(name: &str) -> String {
    let text = name.replace(char::is_control, " ").replace('"', "\\\"");
    format!("\"{text}{}\"", if text.ends_with('\\') { " " } else { "" })
}
