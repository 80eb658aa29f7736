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
mod layout;
mod network;
mod page;
mod picture;
mod ranking;
mod scale;
#[cfg(test)]
mod tests;
mod text;

pub use chart::{Chart, Layer, Shape};
pub use heat_map::HeatMap;
pub use layout::positions;
pub use network::{Link, Mark, Network, Nodes};
pub use page::{Block, Column, Page, Section, Table};
pub use picture::{Picture, Tone, Width};
pub use ranking::{Ranking, Row};
pub use scale::{Axis, Scale};
