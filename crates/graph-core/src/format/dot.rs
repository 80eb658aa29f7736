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
        let is_doubtful = annotation.direction_stable == Some(false);
        let [tail, head] = [at_from, at_to].map(|mark| shape(mark, is_doubtful));
        write!(
            out,
            "  {from} {joint} {to} [dir=both, arrowtail={tail}, arrowhead={head}"
        )?;
        for (key, value) in annotation.signed_entries() {
            write!(out, ", {key}=\"{value}\"")?;
        }
        if annotation.stable == Some(false) {
            write!(out, ", style=dotted")?;
        }
        if let Some(shown) = annotation.frequency.or(annotation.weight) {
            write!(out, ", label=\"{shown:.2}\"")?;
        }
        writeln!(out, "];")?;
    }
    writeln!(out, "}}")
}

/// An arrowhead that the subsamples do not support is hollow.
fn shape(mark: Mark, is_doubtful: bool) -> &'static str {
    match mark {
        Mark::Tail => "none",
        Mark::Circle => "odot",
        Mark::Arrow if is_doubtful => "onormal",
        Mark::Arrow => "normal",
    }
}
