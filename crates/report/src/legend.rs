//! A picture's legend, in an SVG and on a page.

use maud::{Markup, html};

use crate::picture::{MARGIN, Px};
use crate::{Tone, text};

const LINE_HEIGHT: f64 = 20.0;

/// An entry of a legend.
#[derive(Debug, Clone)]
pub(crate) struct Key {
    label: String,
    /// Drawn within 24 pixels to the right of the origin.
    sample: Markup,
}

impl Key {
    pub(crate) fn new(label: &str, sample: Markup) -> Self {
        let label = label.to_owned();
        Self { label, sample }
    }

    pub(crate) fn line(label: &str, tone: Tone) -> Self {
        let sample = html! { path d="M0 0h24" stroke=(tone.css()) stroke-width="2.5" {} };
        Self::new(label, sample)
    }

    pub(crate) fn dashed(label: &str, tone: Tone) -> Self {
        let sample = html! {
            path d="M0 0h24" stroke=(tone.css()) stroke-width="1.5" stroke-dasharray="6 3" {}
        };
        Self::new(label, sample)
    }

    pub(crate) fn dot(label: &str, tone: Tone) -> Self {
        Self::new(label, html! { circle cx="18" r="4" fill=(tone.css()) {} })
    }

    pub(crate) fn patch(label: &str, tone: Tone, opacity: f64) -> Self {
        let sample = html! {
            rect y="-6" width="24" height="12" rx="2" fill=(tone.css()) opacity=(opacity) {}
        };
        Self::new(label, sample)
    }
}

/// The keys flowed into lines of SVG, and the height that they take.
pub(crate) fn flow(keys: &[Key], across: f64) -> (Markup, f64) {
    let (mut x, mut lines) = (f64::INFINITY, 0.0);
    let mut place = |label: &str| {
        let length = text::width(label) + 44.0;
        if x + length > across {
            (x, lines) = (MARGIN, lines + 1.0);
        }
        x += length;
        (Px(x - length), Px((lines - 0.5) * LINE_HEIGHT))
    };
    let markup = html! {
        @for key in keys {
            @let label = text::shorten(&key.label, across - 60.0);
            @let (x, y) = place(&label);
            g transform={ "translate(" (x) " " (y) ")" } {
                (key.sample)
                text x="30" y="4" { (label) }
            }
        }
    };
    (markup, lines * LINE_HEIGHT)
}

/// The keys as HTML.
pub(crate) fn list(keys: &[Key]) -> Markup {
    html! {
        @if !keys.is_empty() {
            ul.legend {
                @for key in keys {
                    li { svg viewBox="0 -7 24 14" aria-hidden="true" { (key.sample) } (text::breakable(&key.label)) }
                }
            }
        }
    }
}
