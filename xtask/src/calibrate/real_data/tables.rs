//! Simulated tables with the blemishes of real ones.

use anyhow::Result;
use rand::RngExt;
use rand::seq::index;
use rand_distr::{Poisson, StandardNormal};
use stabsel::dataset::{Column, Factor, Table};
use stabsel::graph_core::{EdgeKind, Graph, GraphClass, NamedGraph};
use stabsel::resample::{Purpose, Seed, Stream};
use stabsel::simulate::graph::{self, Options};

/// The visits of one subject.
pub(super) const VISITS: usize = 10;

/// Numeric columns with a known graph, and a stream from which to spoil them.
#[derive(Clone)]
pub(super) struct Draft {
    columns: Vec<Vec<f64>>,
    /// A further column, which is no node.
    extra: Option<Column>,
    pub(super) truth: NamedGraph,
    pub(super) seed: Seed,
    stream: Stream,
}

impl Draft {
    /// Data in the form that `learner` is meant for.
    pub(super) fn new(learner: &str, options: &Options, seed: Seed) -> Result<Self> {
        let simulated = match learner {
            "glasso" | "mb" => graph::ggm(options, seed)?,
            _ => graph::dag(options, seed)?,
        };
        let numbers = simulated.table.columns().iter().filter_map(Column::numbers);
        Ok(Self {
            columns: numbers.map(<[f64]>::to_vec).collect(),
            extra: None,
            truth: simulated.named_truth(),
            seed,
            stream: seed.stream(Purpose::Simulation, 2, 0),
        })
    }

    pub(super) fn table(&self) -> Result<Table> {
        let columns = self.truth.names.iter().zip(&self.columns);
        let columns = columns.map(|(name, values)| Column::numeric(name, values.clone()));
        Ok(Table::new(columns.chain(self.extra.clone()).collect())?)
    }

    pub(super) fn rows(&self) -> usize {
        self.columns[0].len()
    }

    fn normal(&mut self) -> f64 {
        self.stream.sample(StandardNormal)
    }

    fn change_cells(&mut self, mut change: impl FnMut(f64, &mut Stream) -> f64) {
        let cells = self.columns.iter_mut().flatten();
        cells.for_each(|x| *x = change(*x, &mut self.stream));
    }

    fn change_rows(&mut self, count: usize, change: impl Fn(f64) -> f64) {
        let rows = self.rows();
        for row in index::sample(&mut self.stream, rows, count) {
            self.columns
                .iter_mut()
                .for_each(|x| x[row] = change(x[row]));
        }
    }

    pub(super) fn row_in_other_units(&mut self) {
        let factor = [10.0, 100.0, 1000.0][self.stream.random_range(0..3)];
        self.change_rows(1, |x| factor * x);
    }

    pub(super) fn coded_rows(&mut self) {
        self.change_rows(self.rows() / 50, |_| -999.0);
    }

    /// Failed records, no cell of which is wild.
    pub(super) fn shifted_rows(&mut self) {
        self.change_rows(self.rows() / 33, |x| x + 3.0);
    }

    /// Makes each column the running total of its cells, like a price of its returns.
    pub(super) fn walks(&mut self) {
        for column in &mut self.columns {
            (1..column.len()).for_each(|row| column[row] += column[row - 1]);
        }
    }

    pub(super) fn coded_cells(&mut self) {
        self.change_cells(|x, stream| if stream.random_bool(0.02) { -999.0 } else { x });
    }

    /// Slips that look like no code.
    pub(super) fn wild_cells(&mut self) {
        self.change_cells(|x, stream| match stream.random_bool(0.02) {
            true => stream.random_range(50.0..500.0),
            false => x,
        });
    }

    pub(super) fn log_normal(&mut self) {
        self.change_cells(|x, _| x.exp());
    }

    pub(super) fn sorted(&mut self) {
        let key = self.columns[0].clone();
        let mut order = Vec::from_iter(0..self.rows());
        order.sort_by(|&a, &b| key[a].total_cmp(&key[b]));
        for column in &mut self.columns {
            *column = order.iter().map(|&row| column[row]).collect();
        }
    }

    /// Five batches in a row, each of which shifts every column.
    pub(super) fn batches(&mut self) {
        let size = self.rows().div_ceil(5);
        for batch in self.columns.iter_mut().flat_map(|x| x.chunks_mut(size)) {
            let shift: f64 = self.stream.sample(StandardNormal);
            batch.iter_mut().for_each(|x| *x += shift);
        }
        self.label_runs("batch", size);
    }

    /// Adds a column that labels runs of `size` rows.
    pub(super) fn label_runs(&mut self, name: &str, size: usize) {
        let labels = Vec::from_iter((0..self.rows()).map(|row| (row / size) as f64));
        self.extra = Some(Column::categorical(name, Factor::from_numbers(&labels)));
    }

    pub(super) fn zeros(&mut self) {
        /// The standard normal distribution's 70th centile.
        const FLOOR: f64 = 0.5244;
        self.change_cells(|x, _| if x < FLOOR { 0.0 } else { x.exp() });
    }

    /// Cuts each column into `levels` levels, at thresholds of its own.
    pub(super) fn cut(&mut self, levels: usize) {
        for column in &mut self.columns {
            let centre = self.stream.random_range(-0.8..0.8);
            let step = 3.5 / levels as f64;
            let level = |x: f64| ((x - centre) / step + levels as f64 / 2.0).floor();
            let top = (levels - 1) as f64;
            column
                .iter_mut()
                .for_each(|x| *x = level(*x).clamp(0.0, top));
        }
    }

    /// Reads of log-normal abundances, at depths from about 2,000 to 50,000.
    pub(super) fn counts(&mut self) {
        for column in 0..self.columns.len() {
            let mean = self.normal();
            self.columns[column]
                .iter_mut()
                .for_each(|x| *x = (mean + *x).exp());
        }
        for row in 0..self.rows() {
            let total: f64 = self.columns.iter().map(|x| x[row]).sum();
            let depth = 10_000.0 * (0.8 * self.normal()).exp();
            for column in &mut self.columns {
                let reads = Poisson::new(depth * column[row] / total).expect("a positive mean");
                column[row] = self.stream.sample(reads);
            }
        }
    }

    /// Makes each row remember the last, which leaves the columns' graph as it is.
    pub(super) fn series(&mut self) {
        let memory: f64 = self.stream.random_range(0.6..0.95);
        for column in &mut self.columns {
            column[0] /= (1.0 - memory * memory).sqrt();
            (1..column.len()).for_each(|row| column[row] += memory * column[row - 1]);
        }
    }

    /// Makes runs of rows into the visits of a subject, who has a level of its own in each column.
    pub(super) fn visits(&mut self) {
        let spread = self.stream.random_range(0.8..1.5);
        let subjects = self.rows() / (VISITS + 1);
        for column in &mut self.columns {
            let levels = column.split_off(subjects * VISITS);
            let visits = column.iter_mut().enumerate();
            visits.for_each(|(row, x)| *x += spread * levels[row / VISITS]);
        }
    }

    /// Turns independent columns into a vector autoregression, in which each depends on its own
    /// last value and on that of one other.
    pub(super) fn autoregression(&mut self) {
        let p = self.columns.len();
        let mut links = Vec::new();
        for to in 0..p {
            let other = (to + self.stream.random_range(1..p)) % p;
            let sign = if self.stream.random() { 1.0 } else { -1.0 };
            links.push((to, to, self.stream.random_range(0.3..0.5)));
            links.push((other, to, sign * self.stream.random_range(0.25..0.45)));
        }
        for row in 1..self.rows() {
            for &(from, to, weight) in &links {
                self.columns[to][row] += weight * self.columns[from][row - 1];
            }
        }
        let lagged = self.truth.names.iter().map(|name| format!("{name}:1"));
        let names = self.truth.names.iter().cloned().chain(lagged).collect();
        let edges = links
            .iter()
            .map(|&(from, to, _)| (p + from, EdgeKind::Directed, to));
        self.truth = NamedGraph::new(names, Graph::from_edges(GraphClass::Dag, 2 * p, edges));
    }
}
