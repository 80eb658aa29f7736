mod estimates;
mod invariance;
mod limits;

use ndarray::Array2;
use numerics::Threads;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::family::tests::{TRIALS, family, likelihood, members};
use crate::family::{Family, Link, Parameter, Response, Support};

/// An intercept and two uniform columns on (−1, 1).
struct Sample {
    one: Vec<f64>,
    x: Vec<f64>,
    z: Vec<f64>,
    rng: ChaCha8Rng,
}

impl Sample {
    fn new(rows: usize, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let [x, z] = [(); 2].map(|()| (0..rows).map(|_| rng.random_range(-1.0..1.0)).collect());
        Self {
            one: vec![1.0; rows],
            x,
            z,
            rng,
        }
    }

    /// A response whose parameters are a function of x and z.
    fn draw(&mut self, family: Family, theta: impl Fn(f64, f64) -> Vec<f64>) -> Vec<f64> {
        let member = |(&x, &z)| {
            family
                .at(&theta(x, z))
                .with_trials(TRIALS)
                .draw(&mut self.rng)
        };
        self.x.iter().zip(&self.z).map(member).collect()
    }

    /// μ on x, σ on z, and constant shapes.
    fn predictors(&self, family: Family) -> Vec<Predictor<'_>> {
        let slopes = [Some(&self.x), Some(&self.z), None, None];
        let predictor = |k: &Parameter| {
            [&self.one]
                .into_iter()
                .chain(slopes[k.index()])
                .map(Vec::as_slice)
                .collect()
        };
        family
            .parameters()
            .iter()
            .map(predictor)
            .map(Predictor::new)
            .collect()
    }
}

fn fit(family: Family, y: &[f64], predictors: &[Predictor<'_>]) -> Fit {
    Fitter::default().fit(
        &likelihood(family, family.default_links(), y, None),
        predictors,
        Start::Cold,
    )
}

fn coefficients(fit: &Fit) -> Vec<f64> {
    fit.parameters
        .iter()
        .flat_map(|parameter| parameter.coefficients.clone())
        .collect()
}

#[track_caller]
fn assert_close(a: f64, b: f64, tolerance: f64) {
    assert!((a - b).abs() <= tolerance, "{a} against {b}");
}

fn gamma_sample() -> (Sample, Vec<f64>) {
    let mut sample = Sample::new(300, 2);
    let y = sample.draw(family("GA"), |x, z| {
        vec![(1.0 + x).exp(), (0.4 * z - 1.0).exp()]
    });
    (sample, y)
}
