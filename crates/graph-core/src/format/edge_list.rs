//! CSV with one row for each edge.
//!
//! What a comparison needs to know of the whole graph is in last columns: `class` in every row, and
//! a PAG's `isolated` nodes in the first, since a node that a PAG lacks counts as latent. Without
//! rows, their headings hold the values, as in `class=pag`.

use std::fmt;

use csv::StringRecord;

use super::{Annotation, Draft, Export, Guard, Symbol};
use crate::text::{Word, quoted, words};
use crate::{GraphClass, NamedGraph, ParseError, Roster};

const CLASS: &str = "class";
const ISOLATED: &str = "isolated";

/// A row with its line.
type Row = (usize, StringRecord);

pub(super) fn write(export: &Export, guard: Guard, out: &mut fmt::Formatter) -> fmt::Result {
    let mut facts = vec![(CLASS, export.graph.class().name().to_owned())];
    if export.graph.compared_as() == GraphClass::Pag {
        facts.push((ISOLATED, isolated(export)));
    }
    let heading = |(name, value): &(&str, String)| match export.edges.is_empty() {
        true => format!("{name}={value}"),
        false => name.to_string(),
    };
    let header = ["from", "to", "kind"]
        .into_iter()
        .chain(Annotation::KEYS.map(|key| key.0));
    let mut rows = vec![StringRecord::from_iter(header)];
    rows[0].extend(facts.iter().map(heading));
    for (edge, annotation) in &export.edges {
        let [from, to] = [edge.from, edge.to].map(|node| guard(export.names[node]));
        let mut values = annotation.values().map(Option::unwrap_or_default);
        let [_, _, required, ..] = &mut values;
        *required = annotation.required.to_string();
        let mut row = StringRecord::from_iter([&*from, &to, edge.kind.symbol()]);
        row.extend(values);
        row.extend(facts.iter().map(|(name, value)| match *name {
            ISOLATED if rows.len() > 1 => "",
            _ => value,
        }));
        rows.push(row);
    }

    let mut table = csv::Writer::from_writer(Vec::new());
    for row in rows {
        table.write_record(&row).map_err(|_| fmt::Error)?;
    }
    let bytes = table.into_inner().map_err(|_| fmt::Error)?;
    out.write_str(&String::from_utf8_lossy(&bytes))
}

/// The names of the nodes without edges. Each is quoted, so the cell is never a formula.
fn isolated(export: &Export) -> String {
    let mut names: Vec<Option<&str>> = export.names.iter().copied().map(Some).collect();
    for edge in export.graph.edges() {
        (names[edge.from], names[edge.to]) = (None, None);
    }
    Vec::from_iter(names.into_iter().flatten().map(quoted)).join(" ")
}

/// Reads `text` if it has a header with the columns `from` and `to`, perhaps below some titles.
/// Without `kind`, edges are directed.
pub(super) fn read(text: &str, guard: Guard) -> Option<Result<NamedGraph, ParseError>> {
    const MOST_TITLES: usize = 20;
    // Tetrad's list of nodes could pass for a header.
    let is_title = |(_, row): &Row| !row.as_slice().to_lowercase().starts_with("graph nodes");
    b",;\t".iter().find_map(|&delimiter| {
        let mut rows = rows(text, delimiter);
        let mut opening = rows.by_ref().take(MOST_TITLES + 1).take_while(is_title);
        let (ends, header) = opening.find_map(|header| {
            Some(([column(&header, "from")?, column(&header, "to")?], header))
        })?;
        Some(read_rows(&header, ends, &Vec::from_iter(rows), guard))
    })
}

fn read_rows(
    header: &Row,
    ends: [usize; 2],
    rows: &[Row],
    guard: Guard,
) -> Result<NamedGraph, ParseError> {
    let mut draft = Draft::default();
    let kind = column(header, "kind");
    for (line, row) in rows {
        let cell = |column: usize| row.get(column).unwrap_or_default();
        let names = ends.map(|end| unguarded(cell(end), guard));
        add_edge(&mut draft, names, kind.map_or("-->", cell))
            .map_err(|problem| ParseError::new(*line, problem))?;
    }
    // Another program's list may have columns of these names, but not with a class in them.
    let class = fact(header, rows, CLASS).and_then(|(_, name)| GraphClass::parse(name));
    let mut roster = Roster::Connected;
    if let Some((line, names)) = class.and_then(|_| fact(header, rows, ISOLATED)) {
        let names = words(names, &[]).map_err(|problem| ParseError::new(line, problem))?;
        for name in names.iter().map(Word::text) {
            draft.node(name);
        }
        roster = Roster::Complete;
    }
    let graph = draft.finish(class);
    Ok(NamedGraph { roster, ..graph })
}

fn column((_, header): &Row, name: &str) -> Option<usize> {
    let mut headings = header.iter();
    headings.position(|heading| heading.eq_ignore_ascii_case(name))
}

/// What the column `name` says of the whole graph, and on which line.
fn fact<'a>(header: &'a Row, rows: &'a [Row], name: &str) -> Option<(usize, &'a str)> {
    let Some(column) = column(header, name) else {
        let value = |heading: &'a str| heading.strip_prefix(name)?.strip_prefix('=');
        return Some((header.0, header.1.iter().find_map(value)?));
    };
    let mut cells = rows
        .iter()
        .filter_map(|(line, row)| Some((*line, row.get(column)?)));
    Some(cells.find(|(_, cell)| !cell.is_empty()).unwrap_or_default())
}

fn unguarded(cell: &str, guard: Guard) -> &str {
    let name = cell.strip_prefix('\'');
    name.filter(|name| guard(name) == cell).unwrap_or(cell)
}

/// The rows that are not blank.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    // Reading rows of any length from valid UTF-8 in memory cannot fail.
    let rows = builder
        .from_reader(text.as_bytes())
        .into_records()
        .flatten();
    rows.filter_map(|row| {
        // A row's position lies before the empty lines that precede it.
        let position = row.position()?;
        let ahead = text.bytes().skip(position.byte() as usize);
        let line = position.line() as usize + ahead.take_while(|&byte| byte == b'\n').count();
        (!row.as_slice().is_empty()).then_some((line, row))
    })
}

fn add_edge(draft: &mut Draft, names: [&str; 2], kind: &str) -> Result<(), String> {
    if names.contains(&"") {
        return Err("an edge lacks a node; fill in both `from` and `to`".into());
    }
    // A kind can look like a formula too, and so may have been guarded.
    let symbol = Symbol::parse(kind.trim_start_matches('\'')).ok_or_else(|| {
        format!(
            "`{}` is not a kind of edge; {}",
            kind.escape_debug(),
            Symbol::ADVICE
        )
    })?;
    let [a, b] = names.map(|name| draft.node(name));
    draft.join(a, symbol, b)
}
