//! A model's centile chart, and the same as a table.

use gamlss::family::Support;
use gamlss::{Centile, CentileCheck, Covariate, Model, Observed};
use report::{
    Axis, Block, Chart, Column, Layer, Picture, Scale, Shape, Table, Tone, Width, extent,
    round_values,
};

use super::reference::{Reference, grid, label};
use super::words::{name, number, response};
use crate::render::layout::significant;
use crate::{Error, Outcome, Task};

/// The most values of the chart's column that a table lists, and that the pointer reads out.
const MOST_ROWS: usize = 25;
const MOST_READOUTS: usize = 120;

/// The charts of more groups are set side by side.
const MOST_AT_FULL_WIDTH: usize = 3;

/// The chart of one model.
struct Centiles<'a> {
    model: &'a Model,
    reference: Reference,
    along: Covariate,
    range: [f64; 2],
    by: Option<Covariate>,
    percents: Vec<f64>,
}

/// There are none without a numeric column, or for successes in trials.
pub(super) fn blocks(outcome: &Outcome) -> Option<Vec<Block>> {
    let model = outcome
        .fitted()
        .filter(|model| model.spec.family.support() != Support::Binomial)?;
    let (along, by) = model.chart_axes()?;
    let mut percents = match &outcome.settings.task {
        Task::Predict(spec) if !spec.centiles.is_empty() => spec.centiles.clone(),
        _ => CentileCheck::CENTILES.into(),
    };
    percents.sort_by(f64::total_cmp);
    percents.dedup();
    let (reference, range) = (Reference::of(model), along.range?);
    let centiles = Centiles {
        model,
        reference,
        along,
        range,
        by,
        percents,
    };
    let undrawn = |error| {
        vec![Block::Text(format!(
            "The result holds too little to draw the centiles: {error}."
        ))]
    };
    Some(centiles.blocks().unwrap_or_else(undrawn))
}

impl Centiles<'_> {
    fn blocks(&self) -> Result<Vec<Block>, Error> {
        let (groups, grid) = (
            self.by.as_ref().map_or(1, |by| by.values.points()),
            grid(self.range),
        );
        let lines: Vec<_> = (0..groups)
            .map(|group| self.at(&grid, group))
            .collect::<Result<_, _>>()?;
        // The groups share one scale, so that they can be compared.
        let values = lines
            .iter()
            .flatten()
            .flat_map(|centile| centile.values.clone());
        let cells = self.model.observed.iter().flat_map(|observed| {
            let bins = observed
                .counts
                .iter()
                .flatten()
                .map(Vec::len)
                .max()
                .unwrap_or(0);
            [0, bins].map(|bin| observed.y.start + observed.y.width * bin as f64)
        });
        let scale = Scale::Between(extent(values.chain(cells)));
        let mut blocks = Vec::new();
        for (group, lines) in lines.iter().enumerate() {
            blocks.push(Block::Picture(self.picture(group, &grid, lines, &scale)?));
        }
        blocks.push(Block::Table(self.table(groups)?));
        Ok(blocks)
    }

    fn at(&self, xs: &[f64], group: usize) -> Result<Vec<Centile>, Error> {
        let by = self.by.as_ref().map(|by| (&*by.name, group));
        let rows =
            self.reference
                .rows(&self.along.name, &gamlss::Axis::Numbers(xs.to_vec()), by)?;
        Ok(self.model.predict(&rows, &self.percents)?.centiles)
    }

    fn picture(
        &self,
        group: usize,
        grid: &[f64],
        lines: &[Centile],
        scale: &Scale,
    ) -> Result<Picture, Error> {
        let observed = self.model.observed.as_ref();
        let mut layers = Vec::from_iter(observed.and_then(|observed| counts(observed, group)));
        layers.extend(lines.iter().map(|Centile { percent, values }| {
            let points = grid.iter().zip(values).map(|(&x, &y)| [x, y]).collect();
            let shape = if *percent == 50.0 {
                Shape::Line
            } else {
                Shape::Thin
            };
            Layer::new(shape(points), Tone::Blue).tag(format!("{percent}%"))
        }));
        let xs = round_values(self.range, MOST_READOUTS);
        let centiles = self.at(&xs, group)?;
        let readout = |(point, &x): (usize, &f64)| {
            let line = |of: &Centile| format!("\n{}%: {}", of.percent, number(of.values[point]));
            (
                x,
                format!(
                    "{} {x}{}",
                    self.along.name,
                    String::from_iter(centiles.iter().rev().map(line))
                ),
            )
        };
        layers.push(Layer::new(
            Shape::Readouts(xs.iter().enumerate().map(readout).collect()),
            Tone::Ink,
        ));

        let response = response(self.model);
        let own = (self.by.as_ref())
            .map(|by| format!(", for {} = {}", by.name, label(&by.values, group)));
        let title = format!(
            "Centiles of {response} by {}{}",
            self.along.name,
            own.unwrap_or_default()
        );
        let chart = Chart {
            width: match &self.by {
                Some(by) if by.values.points() > MOST_AT_FULL_WIDTH => Width::Half,
                _ => Width::Full,
            },
            x: Axis::fitted(&self.along.name),
            y: Axis::new(response, scale.clone()),
            layers,
        };
        Ok(chart.draw(&title).caption(self.caption()))
    }

    /// Sentences on the columns and the groups that the lines do not follow.
    fn held(&self) -> String {
        let is_axis =
            |of: &str| of == self.along.name || self.by.as_ref().is_some_and(|by| by.name == of);
        let random = match self.model.variances.is_empty() {
            true => "",
            false => " The centiles are for a group whose random effects are 0.",
        };
        self.reference.held(|of| !is_axis(of)) + random
    }

    fn caption(&self) -> String {
        let held = self.held();
        let mut caption = format!(
            "By the model, each line has that percentage of the values of {} below it.{held}",
            name(&response(self.model))
        );
        if let Some(observed) = &self.model.observed {
            if !held.is_empty() {
                caption += " The shaded rows also differ in those, and so may spread more widely.";
            }
            let counted: usize = observed
                .counts
                .iter()
                .flatten()
                .flatten()
                .map(|&count| count as usize)
                .sum();
            if counted < self.model.rows {
                caption += &format!(
                    " Too far out to be shaded: {} of all {} rows.",
                    self.model.rows - counted,
                    self.model.rows
                );
            }
        }
        caption
    }

    /// Round values of the chart's column, and the ends of its range, such as birth.
    fn steps(&self) -> (Vec<f64>, Vec<String>) {
        let [first, last] = self.range.map(|end| (end, number(end)));
        let round = round_values(self.range, MOST_ROWS).into_iter();
        let mut steps = vec![first];
        steps.extend(round.map(|x| (x, x.to_string())).chain([last]));
        steps.dedup_by(|a, b| a.0 == b.0 || a.1 == b.1);
        steps.into_iter().unzip()
    }

    fn table(&self, groups: usize) -> Result<Table, Error> {
        let column = |name: &str, numeric| Column {
            name: name.to_owned(),
            numeric,
            cells: Vec::new(),
        };
        let (xs, labels) = self.steps();
        let (mut levels, mut places) = (
            self.by.as_ref().map(|by| column(&by.name, false)),
            column(&self.along.name, true),
        );
        let mut centiles = Vec::from_iter(
            self.percents
                .iter()
                .map(|percent| column(&format!("{percent}%"), true)),
        );
        for group in 0..groups {
            if let Some((levels, by)) = levels.as_mut().zip(self.by.as_ref()) {
                levels
                    .cells
                    .extend(vec![label(&by.values, group); xs.len()]);
            }
            places.cells.extend_from_slice(&labels);
            for (column, centile) in centiles.iter_mut().zip(self.at(&xs, group)?) {
                column
                    .cells
                    .extend(centile.values.into_iter().map(significant));
            }
        }
        Ok(Table {
            title: format!(
                "Centiles of {} by {}",
                response(self.model),
                self.along.name
            ),
            caption: self.held().trim_start().to_owned(),
            columns: levels.into_iter().chain([places]).chain(centiles).collect(),
            ..Table::default()
        })
    }
}

/// The rows of one group, as cells that are darker the more rows they have.
fn counts(Observed { x, y, counts }: &Observed, group: usize) -> Option<Layer> {
    let most = *counts.iter().flatten().flatten().max()?;
    let corner = |i: usize, j: usize| [x.start + x.width * i as f64, y.start + y.width * j as f64];
    let cells = counts
        .get(group)?
        .iter()
        .enumerate()
        .flat_map(|(i, column)| {
            let filled = column.iter().enumerate().filter(|(_, count)| **count > 0);
            filled.map(move |(j, &count)| {
                let shade = 0.07 + 0.73 * (f64::from(count) / f64::from(most)).powf(0.7);
                ([corner(i, j), corner(i + 1, j + 1)], shade)
            })
        });
    let label = format!("observed rows: the darkest cell has {most}");
    Some(Layer::new(Shape::Cells(cells.collect()), Tone::Grey).label(label))
}
