//! The HTML page.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::{self, prose};
use crate::{Picture, Table};

/// The browser itself refuses to fetch anything for the page.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    include_str!("script/tables.js"),
    include_str!("script/graph.js"),
    include_str!("script/page.js"),
);

/// A headline with more characters is set smaller.
const LONG_HEADLINE: usize = 130;

/// A page that needs no other file. In its sentences, what stands between backticks is set as a name.
#[derive(Debug, Clone, Default)]
pub struct Page {
    /// What the page is of, in a few words.
    pub title: String,
    /// The answer, in a sentence.
    pub headline: String,
    /// The paragraphs under it, each after a few words that say what it is about.
    pub findings: Vec<(String, String)>,
    /// The rest. An empty section is left out.
    pub sections: Vec<Section>,
}

/// A part of a [`Page`] under a heading.
#[derive(Debug, Clone)]
pub struct Section {
    heading: String,
    blocks: Vec<Block>,
}

/// One thing in a [`Section`].
#[derive(Debug, Clone)]
pub enum Block {
    /// A paragraph. An indented line is set as code.
    Text(String),
    /// A paragraph that must not be missed.
    Warning(String),
    /// A picture that can be saved.
    Picture(Picture),
    /// A table that can be searched and sorted.
    Table(Table),
    /// A command line that can be copied.
    Command(String),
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
                    style { (asset(STYLE)) }
                    noscript { style { "tr[hidden] { display: table-row } .controls, .save, .copy { display: none }" } }
                }
                body {
                    header {
                        p.title { (self.title) }
                        h1.long[self.headline.chars().count() > LONG_HEADLINE] { (prose(&self.headline)) }
                        dl.findings {
                            @for (topic, text) in &self.findings { dt { (topic) } dd { (prose(text)) } }
                        }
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
                    div #tip role="tooltip" hidden {}
                    script type="module" { (asset(SCRIPT)) }
                }
            }
        };
        text::printable(&page.0) + "\n"
    }
}

/// A checkout on Windows may give the style sheet and the script other line ends.
fn asset(source: &str) -> Markup {
    PreEscaped(source.replace('\r', ""))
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
                Self::Text(text) => {
                    p { @for line in text.lines() {
                        @if line.starts_with(' ') { code { (line.trim_start()) } } @else { (prose(line)) " " }
                    } }
                }
                Self::Warning(text) => { p.warning { (prose(text)) } }
                Self::Picture(picture) => { (picture.figure()) }
                Self::Table(table) => { (table.markup()) }
                Self::Command(line) => {
                    // Each word is kept whole, where a browser would break it at a hyphen.
                    div.command {
                        code { @for word in line.split_inclusive(' ') { span { (word) } } }
                        button.copy type="button" { "Copy" }
                    }
                }
                Self::Facts(facts) => {
                    dl.facts { @for (name, value) in facts { div { dt { (name) } dd { (value) } } } }
                }
                Self::Code { title, text } => { details { summary { (title) } pre { (text) } } }
            }
        }
    }
}
