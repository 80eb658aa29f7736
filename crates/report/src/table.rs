//! A table that can be searched and sorted.

use maud::{Markup, html};

use crate::text;

/// The rows that are laid out at first. The others wait for a search, a sort or a click.
const FIRST_ROWS: usize = 500;

/// A shorter table has no search box.
const FEWEST_SEARCHED: usize = 16;

/// Rows of text under headings.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// What it lists.
    pub title: String,
    /// What its headings mean, and what it leaves out.
    pub caption: String,
    /// The columns.
    pub columns: Vec<Column>,
    /// Whether its rows are the links of the page's network, in order, and follow its controls.
    pub of_links: bool,
    /// Whether it is folded away under its title.
    pub folded: bool,
}

/// A column of a [`Table`].
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// Whether its cells are aligned and sorted as numbers.
    pub numeric: bool,
    /// Its cells, from the top.
    pub cells: Vec<String>,
}

impl Table {
    pub(crate) fn markup(&self) -> Markup {
        let rows = self.columns.iter().map(|column| column.cells.len());
        let rows = rows.max().unwrap_or_default();
        let contents = html! {
            @if !self.caption.is_empty() { p.caption { (text::prose(&self.caption)) } }
            @if rows >= FEWEST_SEARCHED {
                div.controls {
                    input type="search" placeholder="Search the table" aria-label={ "Search " (self.title) };
                }
            }
            div.rows tabindex="0" {
                table.links[self.of_links] data-first=(FIRST_ROWS) {
                    thead { tr {
                        @for column in &self.columns {
                            th class=[column.class()] scope="col" { button type="button" { (text::breakable(&column.name)) } }
                        }
                    } }
                    tbody {
                        @for row in 0..rows {
                            tr hidden[row >= FIRST_ROWS] { @for column in &self.columns {
                                (column.cell(row))
                            } }
                        }
                    }
                }
            }
            p.count { span {} " " button type="button" hidden { "Show all" } }
        };
        html! {
            @if self.folded {
                details.table { summary { (self.title) } (contents) }
            } @else {
                div.table { h3 { (text::breakable(&self.title)) } (contents) }
            }
        }
    }
}

impl Column {
    fn cell(&self, row: usize) -> Markup {
        let cell = self.cells.get(row).map_or("", String::as_str);
        match text::is_long(cell) {
            true => html! { td.long { (text::breakable(cell)) } },
            false => html! { td class=[self.class()] { (cell) } },
        }
    }

    fn class(&self) -> Option<&'static str> {
        self.numeric.then_some("n")
    }
}
