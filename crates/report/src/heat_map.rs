//! A symmetric matrix of shares.

use maud::html;

use crate::legend::Key;
use crate::picture::{Drawing, MARGIN, Px};
use crate::{Picture, Tone, Width, text};

/// Cells at least this large have their number written in them.
const NUMBERED_CELL: f64 = 30.0;

/// A share from 0 to 1 for each pair of names. It is legible with up to about 60 names.
#[derive(Debug, Clone, PartialEq)]
pub struct HeatMap {
    /// The rows' names, which are also the columns'.
    pub names: Vec<String>,
    /// Two positions among the names, and their share. Other pairs have 0.
    pub cells: Vec<(usize, usize, f64)>,
}

impl HeatMap {
    /// Draws the matrix under a title.
    pub fn draw(&self, title: &str) -> Picture {
        let key = |share: f64| Key::patch(&share.to_string(), Tone::Blue, share);
        let keys = [0.1, 0.25, 0.5, 0.75, 1.0].map(key).into();
        Picture::new(title, Width::Full, keys, |across| self.drawing(across))
    }

    fn drawing(&self, across: f64) -> Drawing {
        let count = self.names.len().max(1) as f64;
        let labels = text::widest(&self.names, 0.3 * across);
        let cell = ((across - labels - 2.0 * MARGIN) / count)
            .min(560.0 / count)
            .max(1.0);
        let cell = (cell.min(44.0) * 2.0).floor() / 2.0;
        let side = cell * count;
        let font = (cell - 0.5).clamp(1.0, text::SIZE);
        let middle = |position: usize| (position as f64 + 0.5) * cell;
        let named = self.cells.iter().filter_map(|&(a, b, share)| {
            Some((a, b, share, self.names.get(a)?, self.names.get(b)?))
        });

        let body = html! {
            g transform={ "translate(" (((across - side + labels) / 2.0).round()) " 4)" } {
                rect width=(side) height=(side) fill="#f5f7fa" {}
                @for (a, b, share, first, second) in named.filter(|cell| cell.2 > 0.0) {
                    g data-tip={ (first) " – " (second) ": " (format!("{share:.2}")) } {
                        @for (row, column) in [(a, b), (b, a)] {
                            rect x=(column as f64 * cell) y=(row as f64 * cell) width=(cell) height=(cell)
                                fill=(Tone::Blue.css()) opacity=(format!("{share:.2}")) {}
                            @if cell >= NUMBERED_CELL {
                                text x=(middle(column)) y=(middle(row) + 4.0) text-anchor="middle"
                                    font-size="11" fill=[(share > 0.7).then_some("#fff")]
                                { (format!("{share:.2}")) }
                            }
                        }
                    }
                }
                @for (position, name) in self.names.iter().enumerate() {
                    @let start = position as f64 * cell;
                    @let baseline = Px(middle(position) + 0.35 * font);
                    @let label = text::shorten(name, labels * text::SIZE / font);
                    path d={ "M0 " (start) "H" (side) "M" (start) " 0V" (side) } stroke="#fff" {}
                    path d={ "M" (start) " " (start) "l" (cell) " " (cell) } stroke=(Tone::Faint.css()) {}
                    g text-anchor="end" font-size=(font) data-tip=(name) {
                        text x="-6" y=(baseline) { (label) }
                        text transform="rotate(-90)" x=(-side - 6.0) y=(baseline) { (label) }
                    }
                }
            }
        };
        let down = side + labels + 20.0;
        Drawing { across, down, body }
    }
}
