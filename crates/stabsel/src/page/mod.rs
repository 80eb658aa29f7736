//! A result as an HTML page.

mod answer;
mod centiles;
mod confidence;
mod edges;
mod effect_plots;
mod effects;
mod graph;
mod path;
mod predictions;
mod reference;
mod scores;
mod settings;
mod tables;
mod term_table;
mod terms;
#[cfg(test)]
mod tests;
mod words;
mod worms;

use dataset::wording::count;
use report::{Block, Layer, Page, Section, Shape, Tone};

use crate::{Outcome, Task};
use effects::Effects;
pub(crate) use graph::network;

/// The most rows of a table, and edges of a graph.
const MOST_ITEMS: usize = 30_000;

impl Outcome {
    /// The result as one self-contained HTML page: the answer in plain words, warnings, pictures,
    /// tables, and the command that repeats it.
    pub fn to_html(&self) -> String {
        let model = self.fitted();
        let effects = model.map(Effects::all).unwrap_or_default();
        let (headline, findings) = answer::of(self, &effects);
        let warnings =
            (self.warnings.iter()).map(|warning| Block::Warning(warning.message.clone()));
        let part = |heading: &str, pictures: Option<Vec<Block>>, names: &[&str]| {
            let tables = names.iter().filter_map(|name| tables::named(self, name));
            Section::new(heading, pictures.into_iter().flatten().chain(tables))
        };
        let sections = vec![
            Section::new(count(warnings.len(), "warning"), warnings),
            part("Graph", graph::blocks(self), &["frequencies"]),
            part("Terms", terms::blocks(self), &["clusters"]),
            part("Centiles", centiles::blocks(self), &[]),
            part("Predictions", predictions::pictures(self), &["predictions"]),
            part("Effects", effect_plots::blocks(self, &effects), &[]),
            part("Fit", model.map(worms::pictures), &["centiles", "families"]),
            part(
                "Estimates",
                None,
                &["coefficients", "smooths", "tests", "variances", "levels"],
            ),
            part("Tuning", path::pictures(self), &["path"]),
            part("Configurations", scores::pictures(self), &["scores"]),
            part(
                "Confidence",
                confidence::pictures(self),
                &["confidence", "c0_scores"],
            ),
            Section::new("Method", self.method()),
            Section::new("Repeat the run", settings::blocks(self)),
        ];
        let title = format!(
            "stabsel {} · {} × {}",
            self.settings.task.command(),
            count(self.data.rows, "row"),
            count(self.data.columns, "column"),
        );
        Page {
            title,
            headline,
            findings,
            sections,
        }
        .to_html()
    }

    /// The prose of the terminal's text. Its tables, which are indented, are on the page in full.
    fn method(&self) -> impl Iterator<Item = Block> {
        let is_prose = |paragraph: &String| !paragraph.is_empty() && !paragraph.starts_with(' ');
        self.paragraphs()
            .into_iter()
            .filter(is_prose)
            .map(Block::Text)
    }

    /// The model that the result fitted or applied.
    fn fitted(&self) -> Option<&gamlss::Model> {
        match &self.settings.task {
            Task::Predict(spec) => Some(&spec.model),
            _ => self.model.as_deref(),
        }
    }
}

/// The rule that marks what was chosen.
fn choice(x: f64, what: impl std::fmt::Display) -> Layer {
    Layer::new(Shape::Vertical(x), Tone::Orange).label(format!("chosen: {what}"))
}
