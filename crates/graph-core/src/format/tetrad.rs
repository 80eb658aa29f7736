//! Tetrad's graph text.

use std::collections::HashSet;
use std::fmt;

use super::{Draft, Export, Symbol};
use crate::limits::MAX_WORDS_IN_NAME;
use crate::text::{Word, quoted, words};
use crate::{GraphClass, NamedGraph, ParseError};

/// Tetrad reads the nodes and the edges, each up to a blank line, and skips all else. So what its
/// format cannot hold follows in sections of its own.
pub(super) fn write(export: &Export, out: &mut fmt::Formatter) -> fmt::Result {
    let names = stand_ins(&export.names);
    writeln!(out, "Graph Nodes:\n{}\n\nGraph Edges:", names.join(";"))?;
    for (number, (edge, _)) in (1..).zip(&export.edges) {
        let (from, to) = (&names[edge.from], &names[edge.to]);
        writeln!(out, "{number}. {from} {} {to}", edge.kind.symbol())?;
    }
    writeln!(
        out,
        "\nGraph Attributes:\nClass: {}",
        export.graph.class().name()
    )?;
    let mut heading = "\nNode Names:\n";
    for (stand_in, name) in names.iter().zip(&export.names).filter(|(a, b)| a != *b) {
        let heading = std::mem::take(&mut heading);
        writeln!(out, "{heading}{stand_in} = {}", quoted(name))?;
    }
    let mut heading = "\nEdge Attributes:\n";
    for (number, (_, annotation)) in (1..).zip(&export.edges) {
        let entries = annotation
            .entries()
            .map(|(key, value)| format!(" {key}={value}"));
        let entries: String = entries.collect();
        if !entries.is_empty() {
            writeln!(
                out,
                "{}Edge {number}:{entries}",
                std::mem::take(&mut heading)
            )?;
        }
    }
    Ok(())
}

/// Distinct names that Tetrad can read. It has no quoting, and splits at spaces, `,` and `;`.
fn stand_ins(names: &[&str]) -> Vec<String> {
    let splits = |c: char| c.is_whitespace() || c.is_control() || ",;\"".contains(c);
    let mut taken: HashSet<String> = names.iter().map(ToString::to_string).collect();
    let stand_in = |name: &&str| {
        let mut word = name.replace(splits, "_").replace("//", "__");
        if word.is_empty() || Symbol::parse(&word).is_some() || unbracketed(&word) != word {
            word.push('_');
        }
        while word != *name && !taken.insert(word.clone()) {
            word.push('_');
        }
        word
    };
    names.iter().map(stand_in).collect()
}

enum Section {
    Preamble,
    Nodes,
    Edges,
    Trailer,
}

pub(super) fn read(text: &str) -> Result<NamedGraph, ParseError> {
    let mut draft = Draft::default();
    let mut class = None;
    let mut section = Section::Preamble;
    let mut last = 1;
    for (number, line) in (1..).zip(text.lines()) {
        last = number;
        let nodes_heading = after_heading(line, "graph nodes");
        let outcome = match (&section, nodes_heading, after_heading(line, "graph edges")) {
            (Section::Preamble, Some(rest), _) => {
                section = Section::Nodes;
                read_nodes(rest, &mut draft)
            }
            (_, Some(_), _) => Err("a second graph starts here; keep one graph in a file".into()),
            (Section::Preamble, ..) => Ok(()),
            (_, _, Some(rest)) => {
                section = Section::Edges;
                read_edge(rest, &mut draft)
            }
            (Section::Nodes, ..) => read_nodes(line, &mut draft),
            (Section::Edges, ..) if is_heading(line) => {
                section = Section::Trailer;
                Ok(())
            }
            (Section::Edges, ..) => read_edge(line, &mut draft),
            (Section::Trailer, ..) => {
                class = class.or_else(|| GraphClass::parse(after_heading(line, "class")?));
                restore_name(line, &mut draft);
                Ok(())
            }
        };
        outcome.map_err(|problem| ParseError::new(number, problem))?;
    }
    match section {
        Section::Preamble => Err(ParseError::new(
            1,
            "this is not a graph; give Tetrad's text, which starts with `Graph Nodes:`, or a CSV \
             edge list with the columns `from` and `to`",
        )),
        Section::Nodes => Err(ParseError::new(
            last,
            "the file ends here; add `Graph Edges:`",
        )),
        Section::Edges | Section::Trailer => Ok(draft.finish(class)),
    }
}

/// What follows `heading` and its colon, if `line` starts with them.
fn after_heading<'a>(line: &'a str, heading: &str) -> Option<&'a str> {
    let (start, rest) = line.split_once(':').unwrap_or((line, ""));
    let found = start.split_whitespace().map(str::to_ascii_lowercase);
    found.eq(heading.split(' ')).then_some(rest)
}

fn is_heading(line: &str) -> bool {
    let is_edge = line.split_whitespace().any(|w| Symbol::parse(w).is_some());
    line.trim_end().ends_with(':') && line.trim_start().starts_with(char::is_alphabetic) && !is_edge
}

/// Follows a line such as `body_mass = "body mass"`, unless the name is taken.
fn restore_name(line: &str, draft: &mut Draft) {
    if let Ok([Word::Bare(stand_in), Word::Bare(sign), Word::Quoted(name)]) =
        words(line, &[]).as_deref()
        && sign == "="
        && !draft.numbers.contains_key(name)
        && let Some(node) = draft.numbers.remove(stand_in)
    {
        draft.numbers.insert(name.clone(), node);
        draft.names[node].clone_from(name);
    }
}

fn read_nodes(line: &str, draft: &mut Draft) -> Result<(), String> {
    let mut list = words(line, &[';'])?;
    if !list.contains(&Word::Separator) {
        list = words(line, &[','])?;
    }
    for entry in list.split(|word| *word == Word::Separator) {
        let name = match entry {
            [] => continue,
            [Word::Bare(name)] => unbracketed(name).to_owned(),
            _ => joined(entry),
        };
        if draft.numbers.contains_key(&name) {
            let name = name.escape_debug();
            return Err(format!("the node `{name}` is listed twice; rename one"));
        }
        draft.node(&name);
    }
    Ok(())
}

/// Tetrad lists a latent node in round brackets and a selection node in square ones, and names them
/// without in edges.
fn unbracketed(name: &str) -> &str {
    let inside = |open, close| name.strip_prefix(open)?.strip_suffix(close);
    inside('(', ')').or(inside('[', ']')).unwrap_or(name)
}

fn read_edge(line: &str, draft: &mut Draft) -> Result<(), String> {
    let words = words(line, &[])?;
    if words.is_empty() {
        return Ok(());
    }
    let mut symbols = words
        .iter()
        .map(|word| word.bare().and_then(Symbol::parse))
        .zip(0..);
    let inner = |(symbol, at)| Some((symbol?, at)).filter(|_| 0 < at && at + 1 < words.len());
    let (symbol, at): (Symbol, usize) = symbols.find_map(inner).ok_or_else(|| {
        format!(
            "this is not an edge such as `1. A --> B`; between two names, {}",
            Symbol::ADVICE
        )
    })?;
    let is_counter = |word: &str| word.trim_end_matches('.').parse::<u64>().is_ok();
    let start = usize::from(at > 1 && words[0].bare().is_some_and(is_counter));
    let (before, after) = (&words[start..at], &words[at + 1..]);

    // A name may hold spaces without being quoted, and properties may follow the second one.
    let node = |words: &[Word]| draft.numbers.get(&joined(words)).copied();
    let unknown = |words: &[Word]| {
        let name = joined(words);
        format!(
            "`{}` is not a node; list it under `Graph Nodes:`",
            name.escape_debug()
        )
    };
    let first = node(before).ok_or_else(|| unknown(before))?;
    let mut lengths = (1..=after.len().min(MAX_WORDS_IN_NAME)).rev();
    let second = lengths.find_map(|length| node(&after[..length]));
    draft.join(first, symbol, second.ok_or_else(|| unknown(&after[..1]))?)
}

fn joined(words: &[Word]) -> String {
    words.iter().map(Word::text).collect::<Vec<_>>().join(" ")
}
