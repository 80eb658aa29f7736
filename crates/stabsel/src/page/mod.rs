//! A result as an HTML page.

mod confidence;
mod graph;
mod model;
mod path;
mod predictions;
mod settings;
mod tables;
mod terms;
#[cfg(test)]
mod tests;

use dataset::wording::count;
use report::{Block, Layer, Page, Section, Shape, Tone};

use crate::{Outcome, Task};

impl Outcome {
    /// The result as one self-contained HTML page: the answer, warnings, pictures, tables and
    /// settings. Long lists are cut, and the page says where.
    pub fn to_html(&self) -> String {
        let (headline, summary) = self.opening();
        let warnings = self.warnings.iter();
        let sections = vec![
            Section::new(
                count(warnings.len(), "warning"),
                warnings.map(|warning| Block::Warning(warning.message.clone())),
            ),
            Section::new("Notes", self.notes.iter().cloned().map(Block::Text)),
            Section::new("Graph", graph::pictures(self).unwrap_or_default()),
            Section::new("Terms", terms::pictures(self).unwrap_or_default()),
            Section::new("Tuning", path::pictures(self).unwrap_or_default()),
            Section::new("Configurations", terms::scores(self)),
            Section::new("Confidence", confidence::pictures(self).unwrap_or_default()),
            Section::new(
                "Predictions",
                predictions::pictures(self).unwrap_or_default(),
            ),
            Section::new(
                "Model",
                self.fitted().map(model::pictures).unwrap_or_default(),
            ),
            Section::new("Tables", tables::all(self)),
            Section::new("Settings", settings::blocks(self)),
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
            summary,
            sections,
        }
        .to_html()
    }

    /// The first sentence of the text, and the rest of its prose. Its tables, which are indented,
    /// are on the page in full.
    fn opening(&self) -> (String, Vec<String>) {
        let mut prose = self.paragraphs();
        prose.retain(|paragraph| !paragraph.is_empty() && !paragraph.starts_with(' '));
        let Some(first) = prose.first_mut() else {
            return (predictions::answer(self).unwrap_or_default(), prose);
        };
        let (answer, rest) = first.split_once('\n').unwrap_or((first, ""));
        let answer = plain(answer);
        *first = rest.to_owned();
        (answer, prose)
    }

    /// The model that the result fitted or applied.
    fn fitted(&self) -> Option<&gamlss::Model> {
        match &self.settings.task {
            Task::Predict(spec) => Some(&spec.model),
            _ => self.model.as_deref(),
        }
    }
}

/// Terms without the backticks that only a formula needs.
fn plain(terms: &str) -> String {
    terms.replace('`', "")
}

/// A threshold's name in a legend.
fn threshold_label(threshold: f64) -> String {
    format!("threshold {}", (threshold * 1000.0).round() / 1000.0)
}

/// The rule that marks what was chosen.
fn choice(x: f64, what: impl std::fmt::Display) -> Layer {
    Layer::new(Shape::Vertical(x), Tone::Orange).label(format!("chosen: {what}"))
}

/// The end of a caption, if not `all` are shown: ` Shown: 3 of 8 edges, the strongest.`
fn left_out(shown: usize, all: usize, which: &str) -> String {
    if shown < all {
        format!(" Shown: {shown} of {all} {which}.")
    } else {
        String::new()
    }
}
