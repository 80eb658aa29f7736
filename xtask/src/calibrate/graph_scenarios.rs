//! The simulated graphs of the study.

use rand::seq::SliceRandom;
use stabsel::resample::{Purpose, Seed};
use stabsel::simulate::graph::{self, Error, Noise, Options, Simulated, Structure};
use stabsel::{Column, Table};

/// The number of scenarios in a set; each factor's levels divide it.
const SCENARIOS: usize = 120;

/// The kinds of data: the noise, and the share of categorical columns.
const KINDS: [(Noise, f64); 5] = [
    (Noise::Gaussian, 0.0),
    (Noise::Gaussian, 0.0),
    (Noise::Skewed, 0.0),
    (Noise::HeavyTailed, 0.0),
    (Noise::Gaussian, 1.0),
];

/// A data set to simulate.
#[derive(Clone)]
pub(super) struct Scenario {
    pub(super) options: Options,
    pub(super) seed: Seed,
}

impl Scenario {
    /// The data in the form that `learner` is meant for: from an undirected graph, from a DAG
    /// with latent variables, or from a plain DAG.
    pub(super) fn simulate(&self, learner: &str) -> Result<Simulated, Error> {
        let mut options = self.options.clone();
        match learner {
            "glasso" | "mb" => return graph::ggm(&options, self.seed),
            "fci" | "gfci" if options.degree > 0.0 => options.latents = options.variables / 10,
            "dagma" => options.categorical_share = 0.0,
            _ => {}
        }
        graph::dag(&options, self.seed)
    }

    pub(super) fn is_weak(&self) -> bool {
        self.options.max_weight < 0.5
    }
}

/// Scenarios in which each factor's levels are equally frequent, and are combined at random.
pub(super) fn varied(choosing: bool, first_seed: u64) -> Vec<Scenario> {
    fn balanced<T: Copy>(levels: &[T], seed: u64, factor: u64) -> Vec<T> {
        let mut column: Vec<T> = levels.iter().copied().cycle().take(SCENARIOS).collect();
        column.shuffle(&mut Seed(seed).stream(Purpose::Simulation, 1, factor));
        column
    }
    let (variables, rows) = match choosing {
        true => ([12, 24, 40, 80], [120, 250, 600, 2000, 8000]),
        false => ([10, 20, 50, 100], [100, 300, 1000, 3000, 10_000]),
    };
    let shapes = [
        (Structure::Random, 2.0),
        (Structure::Random, 5.0),
        (Structure::ScaleFree, 3.0),
        (Structure::Hub, 2.0),
        (Structure::Chain, 2.0),
    ];
    let (variables, rows) = (
        balanced(&variables, first_seed, 0),
        balanced(&rows, first_seed, 1),
    );
    let (shapes, kinds) = (
        balanced(&shapes, first_seed, 2),
        balanced(&KINDS, first_seed, 3),
    );
    let weights = balanced(&[(0.25, 1.0), (0.1, 0.4)], first_seed, 4);
    let scenario = |k: usize| Scenario {
        options: Options {
            variables: variables[k],
            rows: rows[k],
            structure: shapes[k].0,
            degree: shapes[k].1,
            noise: kinds[k].0,
            categorical_share: kinds[k].1,
            min_weight: weights[k].0,
            max_weight: weights[k].1,
            ..Options::default()
        },
        seed: Seed(first_seed + k as u64),
    };
    (0..SCENARIOS).map(scenario).collect()
}

/// Hundreds of variables, with strong and with weak edges.
pub(super) fn large(first_seed: u64) -> Vec<Scenario> {
    let shapes = [
        (300, 100, 1.0),
        (300, 1000, 0.4),
        (1000, 300, 0.4),
        (1000, 1000, 1.0),
    ];
    let scenario = |((variables, rows, max_weight), seed)| Scenario {
        options: Options {
            variables,
            rows,
            degree: 2.0,
            min_weight: max_weight / 4.0,
            max_weight,
            ..Options::default()
        },
        seed: Seed(seed),
    };
    shapes
        .into_iter()
        .zip(first_seed + 1000..)
        .map(scenario)
        .collect()
}

/// What becomes of a standard normal value.
pub(super) type Margin = Option<fn(f64) -> f64>;

/// The margins of noise: as simulated, with 5% ones, and counts of which 70% are zero.
pub(super) const MARGINS: [(&str, Margin); 3] = [
    ("continuous or categorical", None),
    ("rare 0/1", Some(|x| f64::from(x > 1.645))),
    ("sparse counts", Some(|x| (1.5 * (x - 0.524)).exp().floor())),
];

pub(super) fn with_margin(table: Table, margin: Margin) -> anyhow::Result<Table> {
    let column = |column: Column| match column.numbers().zip(margin) {
        Some((numbers, margin)) => {
            Column::numeric(&column.name, numbers.iter().copied().map(margin).collect())
        }
        None => column,
    };
    Ok(Table::new(
        table.into_columns().into_iter().map(column).collect(),
    )?)
}

/// Columns that are all independent: of every kind, or a third as many tables of `normal` ones.
pub(super) fn noise(first_seed: u64, normal: bool) -> Vec<Scenario> {
    let kinds = if normal { &KINDS[..1] } else { &KINDS };
    let scenario = |k: usize| Scenario {
        options: Options {
            variables: [10, 20, 50, 100][k % 4],
            rows: [100, 1000][k / 4 % 2],
            noise: kinds[k / 8 % kinds.len()].0,
            categorical_share: kinds[k / 8 % kinds.len()].1,
            degree: 0.0,
            ..Options::default()
        },
        seed: Seed(first_seed + 2000 + k as u64),
    };
    (0..if normal { SCENARIOS / 3 } else { SCENARIOS })
        .map(scenario)
        .collect()
}
