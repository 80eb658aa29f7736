//! Graph files: Tetrad's text and CSV edge lists in and out, DOT, GraphML and dagitty out.

mod dagitty;
mod dot;
mod edge_list;
mod graphml;
mod tetrad;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use crate::{Edge, EdgeKind, Graph, GraphClass, Mark, NamedGraph, ParseError, text};

/// Spells a name as a CSV cell. It may put a `'` before what a spreadsheet would run as a formula.
pub type Guard = fn(&str) -> Cow<'_, str>;

/// A format in which a graph can be written.
#[derive(Debug, Clone, Copy)]
pub enum Format {
    /// Tetrad's text.
    Tetrad,
    /// Graphviz's DOT.
    Dot,
    /// GraphML.
    GraphMl,
    /// The text of dagitty, which finds adjustment sets and implied independences.
    Dagitty,
    /// A CSV edge list, whose names go through this guard.
    Csv(Guard),
}

/// What a file says about an edge besides its nodes and kind.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Annotation {
    /// Its signed strength.
    pub weight: Option<f64>,
    /// The share of replicates that had it.
    pub frequency: Option<f64>,
    /// Whether knowledge required it.
    pub required: bool,
    /// Whether its frequency reaches the threshold.
    pub stable: Option<bool>,
    /// The share of replicates that had this very kind of edge.
    pub direction: Option<f64>,
    /// Whether that reaches the threshold.
    pub direction_stable: Option<bool>,
    /// Its regression coefficient, in the data's units.
    pub coefficient: Option<f64>,
    /// Its strength from 0 to 1, which an edge without a sign has too.
    pub strength: Option<f64>,
}

impl Annotation {
    /// Each key with its type in GraphML.
    const KEYS: [(&str, &str); 8] = [
        ("weight", "double"),
        ("frequency", "double"),
        ("required", "boolean"),
        ("stable", "boolean"),
        ("direction", "double"),
        ("direction_stable", "boolean"),
        ("coefficient", "double"),
        ("strength", "double"),
    ];

    /// The text for each of [`Self::KEYS`] that has something to say.
    fn values(self) -> [Option<String>; 8] {
        let number = |x: Option<f64>| x.filter(|x| x.is_finite()).map(|x| x.to_string());
        let truth = |is: Option<bool>| is.map(|is| is.to_string());
        [
            number(self.weight),
            number(self.frequency),
            truth(self.required.then_some(true)),
            truth(self.stable),
            number(self.direction),
            truth(self.direction_stable),
            number(self.coefficient),
            number(self.strength),
        ]
    }

    fn entries(self) -> impl Iterator<Item = (&'static str, String)> {
        let entries = Self::KEYS.into_iter().zip(self.values());
        entries.filter_map(|((key, _), value)| Some((key, value?)))
    }

    /// The entries for a format whose readers cannot take a negative `weight`.
    fn signed_entries(self) -> impl Iterator<Item = (&'static str, String)> {
        self.entries().map(|(key, value)| match key {
            "weight" => ("signed_weight", value),
            _ => (key, value),
        })
    }
}

/// Writes `graph`, whose node `i` is called `names[i]`.
///
/// # Panics
/// If a node has no name.
pub fn write(
    format: Format,
    names: &[impl AsRef<str>],
    graph: &Graph,
    mut annotate: impl FnMut(Edge) -> Annotation,
) -> String {
    let export = Export {
        graph,
        names: names.iter().map(AsRef::as_ref).collect(),
        edges: graph.edges().map(|edge| (edge, annotate(edge))).collect(),
    };
    let write = |out: &mut fmt::Formatter| match format {
        Format::Tetrad => tetrad::write(&export, out),
        Format::Dot => dot::write(&export, out),
        Format::GraphMl => graphml::write(&export, out),
        Format::Dagitty => dagitty::write(&export, out),
        Format::Csv(guard) => edge_list::write(&export, guard, out),
    };
    fmt::from_fn(write).to_string()
}

/// Reads a graph in Tetrad's text or a CSV edge list, whichever `text` holds.
///
/// Unless the file states a class, it is the narrowest that the edges suggest. It is not checked:
/// see [`Graph::validate`].
pub fn read(text: &str) -> Result<NamedGraph, ParseError> {
    read_guarded(text, |name| name.into())
}

/// Like [`read`], but takes off the `'` that `guard` puts before a name in an edge list.
pub fn read_guarded(text: &str, guard: Guard) -> Result<NamedGraph, ParseError> {
    let text = text::normalized(text);
    edge_list::read(&text, guard).unwrap_or_else(|| tetrad::read(&text))
}

/// All that a writer needs.
struct Export<'a> {
    graph: &'a Graph,
    names: Vec<&'a str>,
    edges: Vec<(Edge, Annotation)>,
}

/// The marks between two names, or none for Tetrad's `...`, which says that there is no edge.
#[derive(Debug, Clone, Copy)]
struct Symbol(Option<[Mark; 2]>);

impl Symbol {
    const ADVICE: &str = "use one of -->, <--, ---, <->, o->, <-o, o-o";

    fn parse(text: &str) -> Option<Self> {
        let mark = |end: u8, arrow: u8| match end {
            b'-' => Some(Mark::Tail),
            b'o' | b'O' => Some(Mark::Circle),
            _ => (end == arrow).then_some(Mark::Arrow),
        };
        match *text.as_bytes() {
            [b'.', b'.', b'.'] => Some(Self(None)),
            [first, b'-', last] => Some(Self(Some([mark(first, b'<')?, mark(last, b'>')?]))),
            _ => None,
        }
    }
}

/// The nodes and edges read so far.
#[derive(Default)]
struct Draft {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    /// For each adjacent pair in ascending order, the marks at its nodes.
    edges: HashMap<(usize, usize), [Mark; 2]>,
    /// Whether some pair had edges of several kinds.
    is_mixed: bool,
}

impl Draft {
    /// The number of the node called `name`, which is added if it is new.
    fn node(&mut self, name: &str) -> usize {
        *self.numbers.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// A pair with several edges, as in a cycle of two, gets one that has all their arrowheads.
    fn join(&mut self, a: usize, symbol: Symbol, b: usize) -> Result<(), String> {
        let Symbol(Some([at_a, at_b])) = symbol else {
            return Ok(());
        };
        if a == b {
            let name = self.names[a].escape_debug();
            return Err(format!("`{name}` has an edge to itself; remove it"));
        }
        let marks = if a < b { [at_a, at_b] } else { [at_b, at_a] };
        let known = self.edges.entry((a.min(b), a.max(b))).or_insert(marks);
        self.is_mixed |= *known != marks;
        *known = [0, 1].map(|end| known[end].max(marks[end]));
        Ok(())
    }

    fn finish(self, stated: Option<GraphClass>) -> NamedGraph {
        let edges = self.edges.iter().map(|(&(a, b), &[at_a, at_b])| {
            let forward = EdgeKind::from_marks(at_a, at_b).map(|kind| (a, kind, b));
            let backward = EdgeKind::from_marks(at_b, at_a).map(|kind| (b, kind, a));
            // `--o` comes of selection, which no learner here allows for. It has no arrowhead.
            forward
                .or(backward)
                .unwrap_or((a, EdgeKind::Nondirected, b))
        });
        let graph = Graph::from_edges(GraphClass::Mixed, self.names.len(), edges);
        let stated = stated.filter(|class| graph.edges().all(|edge| class.admits(edge.kind)));
        let class = stated.or(self.is_mixed.then_some(GraphClass::Mixed));
        let class = class.unwrap_or_else(|| GraphClass::suggested_by(&graph));
        NamedGraph::new(self.names, graph.with_class(class))
    }
}
