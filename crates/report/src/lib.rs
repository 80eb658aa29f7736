//! SVG plots and a self-contained HTML page, from plain plot data.
//!
//! A [`Chart`], [`Ranking`], [`HeatMap`] or [`Network`] draws itself as a [`Picture`], and a
//! [`Page`] gathers pictures and tables. All text is escaped, numbers that are not finite are left
//! out, and equal data give equal bytes. Callers decide how much is worth showing.
//!
//! ```
//! use report::{Axis, Block, Chart, Layer, Page, Section, Shape, Tone, Width};
//!
//! let chart = Chart {
//!     width: Width::Full,
//!     x: Axis::fitted("dose"),
//!     y: Axis::fitted("response"),
//!     layers: vec![Layer::new(Shape::Line(vec![[0.0, 1.0], [2.0, 5.0]]), Tone::Blue)],
//! };
//! let picture = chart.draw("Response < dose");
//! assert!(picture.svg().contains("Response &lt; dose"));
//!
//! let page = Page {
//!     headline: "The response rises with the dose.".into(),
//!     sections: vec![Section::new("Pictures", [Block::Picture(picture)])],
//!     ..Page::default()
//! };
//! assert!(page.to_html().starts_with("<!DOCTYPE html>"));
//! ```

mod chart;
mod heat_map;
mod layer;
mod legend;
mod network;
mod page;
mod picture;
mod ranking;
mod scale;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tone;

pub use chart::Chart;
pub use heat_map::HeatMap;
pub use layer::{Layer, Shape};
pub use network::{Link, Mark, Network};
pub use page::{Block, Page, Section};
pub use picture::{Picture, Width};
pub use ranking::{Ranking, Row};
pub use scale::{Axis, Scale, extent, round_values};
pub use table::{Column, Table};
pub use tone::Tone;
