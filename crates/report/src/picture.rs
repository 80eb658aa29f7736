//! What all pictures share: the title, the legend, the caption and the SVG document around them.

use maud::{Markup, Render, html};

use crate::legend::{self, Key};
use crate::{Tone, text};

/// Journals ask for these, and their widths are known.
const FONTS: &str = "Helvetica, Arial, sans-serif";
const LINE_HEIGHT: f64 = 18.0;

/// The space around a picture's contents.
pub(crate) const MARGIN: f64 = 12.0;

/// The width of a picture on a phone.
pub(crate) const NARROW: f64 = 356.0;

/// How much of the page's width a picture takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Width {
    /// All of it.
    Full,
    /// Half, beside another.
    Half,
}

impl Width {
    pub(crate) fn pixels(self) -> f64 {
        match self {
            Self::Full => 880.0,
            Self::Half => 430.0,
        }
    }
}

/// A coordinate, written to a tenth of a pixel.
#[derive(Clone, Copy)]
pub(crate) struct Px(pub(crate) f64);

impl Render for Px {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&((self.0 * 10.0).round() / 10.0).to_string());
    }
}

/// The contents of a picture, at one size.
#[derive(Debug, Clone)]
pub(crate) struct Drawing {
    pub(crate) across: f64,
    pub(crate) down: f64,
    pub(crate) body: Markup,
}

/// A drawing with its title, legend and caption.
#[derive(Debug, Clone)]
pub struct Picture {
    title: String,
    caption: String,
    width: Width,
    keys: Vec<Key>,
    wide: Drawing,
    /// For a phone, where the wide one would be too small to read.
    narrow: Option<Drawing>,
    /// What a page sets above the drawing.
    controls: Option<Markup>,
}

impl Picture {
    /// A picture that `draw` makes at each width in pixels.
    pub(crate) fn new(
        title: &str,
        width: Width,
        keys: Vec<Key>,
        draw: impl Fn(f64) -> Drawing,
    ) -> Self {
        Self {
            narrow: Some(draw(NARROW)),
            ..Self::scaled(title, width, keys, draw(width.pixels()))
        }
    }

    /// A picture that only shrinks on a phone.
    pub(crate) fn scaled(title: &str, width: Width, keys: Vec<Key>, wide: Drawing) -> Self {
        Self {
            title: title.to_owned(),
            caption: String::new(),
            width,
            keys,
            wide,
            narrow: None,
            controls: None,
        }
    }

    pub(crate) fn with_controls(self, controls: Markup) -> Self {
        let controls = Some(controls);
        Self { controls, ..self }
    }

    /// Says how to read the picture, and what it leaves out.
    pub fn caption(self, caption: impl Into<String>) -> Self {
        let caption = caption.into();
        Self { caption, ..self }
    }

    /// The picture with its title, legend and caption, as an SVG document that needs nothing else.
    pub fn svg(&self) -> String {
        text::printable(&self.document(false).0)
    }

    /// On a page the words are HTML, which flows, and the view is cropped to the drawing.
    /// The script uncrops a copy to save it.
    fn document(&self, is_cropped: bool) -> Markup {
        let Drawing { across, down, body } = &self.wide;
        let room = across - 2.0 * MARGIN;
        let title = text::wrap(&self.title, room / 1.25);
        let caption = text::wrap(&self.caption.replace('`', ""), room);
        let (legend, legend_height) = legend::flow(&self.keys, *across);
        let top = -LINE_HEIGHT * title.len() as f64 - MARGIN;
        let caption_top = down + legend_height + 4.0;
        // The last line is for the script to say what the controls hide.
        let lines = caption.len() + usize::from(self.controls.is_some());
        let height = (caption_top + LINE_HEIGHT * lines as f64 + MARGIN - top).ceil();
        let whole = format!("0 {top} {across} {height}");
        let baseline = |top: f64, line: usize| Px(top + LINE_HEIGHT * (line + 1) as f64);
        let frame = html! {
            g.frame {
                rect y=(top) width=(across) height=(height) fill="#fff" {}
                @for (number, line) in title.iter().enumerate() {
                    text x=(MARGIN) y=(baseline(top + 4.0, number)) font-size="15" font-weight="bold" { (line) }
                }
                g transform={ "translate(0 " (Px(*down)) ")" } { (legend) }
                @for (number, line) in caption.iter().enumerate() {
                    text x=(MARGIN) y=(baseline(caption_top, number)) { (line) }
                }
                @if self.controls.is_some() {
                    text.state x=(MARGIN) y=(baseline(caption_top, caption.len())) {}
                }
            }
            (body)
        };
        match is_cropped {
            true => self.root(&self.wide.view(), Some(&whole), frame),
            false => self.root(&whole, None, frame),
        }
    }

    fn root(&self, view: &str, whole: Option<&str>, body: Markup) -> Markup {
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(view) data-whole=[whole] role="img"
                aria-label=(self.title) font-family=(FONTS) font-size=(text::SIZE) fill=(Tone::Ink.css())
            { (body) }
        }
    }

    /// The picture on a page.
    pub(crate) fn figure(&self) -> Markup {
        html! {
            figure.half[self.width == Width::Half] {
                div.heading {
                    h3 { (text::breakable(&self.title)) }
                    button.save type="button" { "Save SVG" }
                }
                @if let Some(controls) = &self.controls { (controls) }
                div.wide[self.narrow.is_some()] { (self.document(true)) }
                @if let Some(narrow) = &self.narrow {
                    div.narrow { (self.root(&narrow.view(), None, narrow.body.clone())) }
                }
                (legend::list(&self.keys))
                @if !self.caption.is_empty() { figcaption { (text::prose(&self.caption)) } }
            }
        }
    }
}

impl Drawing {
    fn view(&self) -> String {
        format!("0 0 {} {}", self.across, self.down.ceil())
    }
}
