//! The HTML page.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{Picture, Width, text};

/// The browser itself refuses to fetch anything for the page.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// A headline with more characters is set smaller.
const LONG_HEADLINE: usize = 130;

/// A page that needs no other file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Page {
    /// What the page is of, in a few words.
    pub title: String,
    /// The answer, in a sentence.
    pub headline: String,
    /// The paragraphs under it. An indented line is set as code.
    pub summary: Vec<String>,
    /// The rest. An empty section is left out.
    pub sections: Vec<Section>,
}

/// A part of a [`Page`] under a heading.
#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    heading: String,
    blocks: Vec<Block>,
}

/// One thing in a [`Section`].
#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    /// A paragraph.
    Text(String),
    /// A paragraph that must not be missed.
    Warning(String),
    /// A picture that can be saved.
    Picture(Picture),
    /// A table that can be sorted.
    Table(Table),
    /// Names with their values.
    Facts(Vec<(String, String)>),
    /// Verbatim text, folded away under a title.
    Code {
        /// What the text is.
        title: String,
        /// The text.
        text: String,
    },
}

/// Rows of text under headings.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    /// What it lists.
    pub title: String,
    /// What it leaves out.
    pub caption: String,
    /// The columns.
    pub columns: Vec<Column>,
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

impl Page {
    /// The page as HTML.
    pub fn to_html(&self) -> String {
        let shown = self
            .sections
            .iter()
            .filter(|section| !section.blocks.is_empty());
        let sections = shown.enumerate();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(asset(include_str!("page.css")))) }
                }
                body {
                    header {
                        p.title { (self.title) }
                        h1.long[self.headline.chars().count() > LONG_HEADLINE] { (self.headline) }
                        @for text in &self.summary { (paragraph(text)) }
                        nav {
                            @for (number, section) in sections.clone() {
                                a.warning[section.warns()] href={ "#part-" (number) } { (section.heading) }
                            }
                        }
                    }
                    @for (number, section) in sections {
                        section id={ "part-" (number) } {
                            h2 { (section.heading) }
                            @for block in &section.blocks { (block.markup()) }
                        }
                    }
                    script { (PreEscaped(asset(include_str!("page.js")))) }
                }
            }
        };
        text::printable(&page.0) + "\n"
    }
}

/// A checkout on Windows may give the style sheet and the script other line ends.
fn asset(source: &str) -> String {
    source.replace('\r', "")
}

impl Section {
    /// The `blocks` under a `heading`.
    pub fn new(heading: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self {
            heading: heading.into(),
            blocks: blocks.into_iter().collect(),
        }
    }

    fn warns(&self) -> bool {
        self.blocks
            .iter()
            .any(|block| matches!(block, Block::Warning(_)))
    }
}

impl Block {
    fn markup(&self) -> Markup {
        html! {
            @match self {
                Self::Text(text) => { (paragraph(text)) }
                Self::Warning(text) => { p.warning { (text) } }
                Self::Picture(picture) => {
                    figure.half[picture.width == Width::Half] {
                        div.picture { (PreEscaped(picture.svg())) }
                        figcaption {
                            span { (picture.caption) }
                            button.save type="button" data-name=(picture.title) { "Save SVG" }
                        }
                    }
                }
                Self::Table(table) => { (table.markup()) }
                Self::Facts(facts) => {
                    dl { @for (name, value) in facts { div { dt { (name) } dd { (value) } } } }
                }
                Self::Code { title, text } => { details { summary { (title) } pre { (text) } } }
            }
        }
    }
}

impl Table {
    fn markup(&self) -> Markup {
        let rows = self.columns.iter().map(|column| column.cells.len()).max();
        html! {
            div.table {
                h3 { (self.title) }
                div.rows tabindex="0" {
                    table {
                        thead { tr {
                            @for column in &self.columns {
                                th class=[column.class()] scope="col" { button type="button" { (column.name) } }
                            }
                        } }
                        tbody {
                            @for row in 0..rows.unwrap_or_default() {
                                tr { @for column in &self.columns {
                                    td class=[column.class()] { (column.cells.get(row).map_or("", String::as_str)) }
                                } }
                            }
                        }
                    }
                }
                @if !self.caption.is_empty() { p.caption { (self.caption) } }
            }
        }
    }
}

impl Column {
    fn class(&self) -> Option<&'static str> {
        self.numeric.then_some("n")
    }
}

fn paragraph(text: &str) -> Markup {
    html! {
        p {
            @for line in text.lines() {
                @if line.starts_with(' ') { code { (line.trim_start()) } } @else { (line) " " }
            }
        }
    }
}
