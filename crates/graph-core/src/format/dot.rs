//! Graphviz's DOT.

use std::fmt;

use super::Export;
use crate::text::quoted;
use crate::{GraphClass, Mark};

pub(super) fn write(export: &Export, out: &mut fmt::Formatter) -> fmt::Result {
    let (keyword, joint) = match export.graph.class() {
        GraphClass::Undirected => ("graph", "--"),
        _ => ("digraph", "->"),
    };
    let names: Vec<String> = export.names.iter().map(|name| quoted(name)).collect();
    writeln!(out, "{keyword} {} {{", export.graph.class().name())?;
    for (id, name) in names.iter().zip(&export.names) {
        // Graphviz renames a node that starts with `%`, and reads `&amp;` in a label as `&`.
        let label = quoted(&name.replace('&', "&amp;"));
        writeln!(out, "  {id} [label={label}];")?;
    }
    for (edge, annotation) in &export.edges {
        let (from, to) = (&names[edge.from], &names[edge.to]);
        let (at_from, at_to) = edge.kind.marks();
        let (tail, head) = (shape(at_from), shape(at_to));
        write!(
            out,
            "  {from} {joint} {to} [dir=both, arrowtail={tail}, arrowhead={head}"
        )?;
        for (key, value) in annotation.signed_entries() {
            write!(out, ", {key}=\"{value}\"")?;
        }
        if let Some(shown) = annotation.frequency.or(annotation.weight) {
            write!(out, ", label=\"{shown:.2}\"")?;
        }
        writeln!(out, "];")?;
    }
    writeln!(out, "}}")
}

fn shape(mark: Mark) -> &'static str {
    match mark {
        Mark::Tail => "none",
        Mark::Circle => "odot",
        Mark::Arrow => "normal",
    }
}
