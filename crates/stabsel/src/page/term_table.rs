//! A selection's terms as a table.

use report::{Column, Table};
use selectboost::TermFrequency;

use super::MOST_ITEMS;
use super::words::{left_out, plain};
use crate::render::layout::p_value;

/// Every term, those in the model and then the strongest first.
pub(super) fn of(all: &[TermFrequency]) -> Table {
    let mut terms = Vec::from_iter(all);
    terms.sort_by_key(|term| {
        let q = term.q.unwrap_or_default().to_bits();
        (
            !(term.stable || term.stand_in),
            q,
            std::cmp::Reverse(term.count),
        )
    });
    terms.truncate(MOST_ITEMS);
    let column = |name: &str, numeric, cell: fn(&TermFrequency) -> Option<String>| {
        let cells = Vec::from_iter(terms.iter().map(|term| cell(term).unwrap_or_default()));
        let name = name.to_owned();
        (cells.iter().any(|cell| !cell.is_empty())).then_some(Column {
            name,
            numeric,
            cells,
        })
    };
    let verdict = |term: &TermFrequency| {
        let verdicts = [
            (term.base, "base"),
            (term.stable, "stable"),
            (term.stand_in, "stands in"),
            (true, "not stable"),
        ];
        verdicts
            .into_iter()
            .find(|verdict| verdict.0)
            .map(|verdict| verdict.1.to_owned())
    };
    let columns = [
        column("for", false, |term| Some(term.parameter.to_string())),
        column("term", false, |term| Some(plain(&term.term))),
        column("verdict", false, verdict),
        column("q", true, |term| term.q.map(p_value)),
        column("proportion", true, |term| {
            Some(format!("{:.2}", term.proportion))
        }),
        column("positive", true, |term| {
            term.positive_share.map(|share| format!("{share:.2}"))
        }),
    ];
    Table {
        title: format!("Terms ({})", all.len()),
        caption: "The proportion is the share of the subsamples that selected the term, and positive the share \
                  of those in which its coefficient was positive."
            .to_owned()
            + &left_out(terms.len(), all.len(), "terms; --format csv gives all"),
        columns: columns.into_iter().flatten().collect(),
        ..Table::default()
    }
}
