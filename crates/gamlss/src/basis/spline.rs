//! R's `bs` and `ns`, and the penalised splines, each a set of sums of B-splines.

use ndarray::Array2;
use numerics::simd::{axpy, dot};
use serde::{Deserialize, Serialize};

use super::b_splines::{BSplines, Rows};
use super::piecewise::{self, Cubic, Piece};
use super::{Piecewise, Scaling, mean, penalised, quantile, range};
use crate::limits;

const CUBIC: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spline {
    degree: usize,
    /// The whole sequence, with the knots at and beyond the boundary.
    knots: Vec<f64>,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// The B-splines themselves; the first only with `intercept`.
    Plain { intercept: bool },
    /// The sums of those that have no curvature at the boundary.
    Natural { intercept: bool },
    /// The [ramps](penalised::ramps) of a P-spline. Each has its least-squares line on the training
    /// rows taken off; `trends` holds their intercepts and slopes.
    Curve { trends: Vec<[f64; 2]> },
    /// The same, between knots that follow the rows.
    Uneven { trends: Vec<[f64; 2]> },
    /// Likewise the [bends](penalised::bends) of a smoothing spline.
    Smoothing { trends: Vec<[f64; 2]> },
    /// The [waves](penalised::waves) of a cyclic P-spline, whose period is its boundary.
    Cyclic,
}

/// Where the knots of `bs` or `ns` lie.
pub(crate) struct Placement {
    pub boundary: [f64; 2],
    /// In ascending order.
    pub interior: Vec<f64>,
}

impl Placement {
    /// `count` knots at equally spaced quantiles of those `x` that lie within the boundary.
    pub(crate) fn at_quantiles(x: &[f64], count: usize, boundary: [f64; 2]) -> Self {
        let [low, high] = boundary;
        let mut sorted: Vec<f64> = x
            .iter()
            .copied()
            .filter(|x| (low..=high).contains(x))
            .collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let count = if sorted.is_empty() { 0 } else { count };
        let knot = |knot: usize| quantile(&sorted, knot as f64 / (count + 1) as f64);
        let mut interior: Vec<f64> = (1..=count).map(knot).collect();

        // Like R, move a knot off the boundary, an eighth of the way to the next one.
        let first_inside = interior.iter().copied().find(|&knot| knot > low);
        let last_inside = interior.iter().copied().rfind(|&knot| knot < high);
        for (end, next) in [(low, first_inside), (high, last_inside)] {
            let moved = end + (next.unwrap_or(end) - end) / 8.0;
            for knot in interior.iter_mut().filter(|knot| **knot == end) {
                *knot = moved;
            }
        }
        Self { boundary, interior }
    }

    /// At most so many [knots](penalised::spread_knots), the boundary included.
    fn spread(x: &[f64], most: usize) -> Self {
        let knots = penalised::spread_knots(x, most);
        Self {
            boundary: range(&knots),
            interior: knots[1..knots.len() - 1].to_vec(),
        }
    }

    fn sequence(&self, degree: usize) -> Vec<f64> {
        let [low, high] = self.boundary.map(|end| vec![end; degree + 1]);
        [low, self.interior.clone(), high].concat()
    }
}

impl Spline {
    /// R's `bs`.
    pub(crate) fn plain(placement: &Placement, degree: usize, intercept: bool) -> Self {
        Self {
            degree,
            knots: placement.sequence(degree),
            kind: Kind::Plain { intercept },
        }
    }

    /// R's `ns`.
    pub(crate) fn natural(placement: &Placement, intercept: bool) -> Self {
        Self {
            degree: CUBIC,
            knots: placement.sequence(CUBIC),
            kind: Kind::Natural { intercept },
        }
    }

    /// The non-linear part of `pb`, on equal intervals that reach 1% beyond the range of `x`.
    pub(crate) fn curve(x: &[f64], intervals: usize) -> Self {
        let [low, high] = range(x);
        let margin = 0.01 * (high - low);
        let knots = equal_intervals([low - margin, high + margin], intervals);
        Self::without_trends(x, knots, |trends| Kind::Curve { trends })
    }

    /// The same, with about so many `intervals` among the rows, and as many along their range.
    pub(crate) fn uneven(x: &[f64], intervals: usize) -> Self {
        let knots = Placement::spread(x, 2 * intervals + 1).sequence(CUBIC);
        Self::without_trends(x, knots, |trends| Kind::Uneven { trends })
    }

    /// The non-linear part of `cs`, on at most this many knots.
    pub(crate) fn smoothing(x: &[f64], knots: usize) -> Self {
        let knots = Placement::spread(x, knots).sequence(CUBIC);
        Self::without_trends(x, knots, |trends| Kind::Smoothing { trends })
    }

    /// All of `pbc`, on equal intervals of one `cycle`.
    pub(crate) fn cyclic(cycle: [f64; 2], intervals: usize) -> Self {
        Self {
            degree: CUBIC,
            knots: equal_intervals(cycle, intervals),
            kind: Kind::Cyclic,
        }
    }

    /// The cubic spline of this `kind` whose columns have no trend on `x`.
    fn without_trends(x: &[f64], knots: Vec<f64>, kind: fn(Vec<[f64; 2]>) -> Kind) -> Self {
        let mut spline = Self {
            degree: CUBIC,
            kind: kind(vec![[0.0; 2]; knots.len()]),
            knots,
        };
        // Trends are in units of the B-splines' own line.
        let (b_splines, line) = (spline.b_splines(), spline.line());
        let [low, high] = b_splines.boundary();
        let ends = spline.rows(&[low, high]).combine(&line);
        let (rise, middle) = ((ends[1] - ends[0]) / (high - low), mean(x));
        let centre = ends[0] + rise * (middle - low);
        let columns = spline.piecewise(x, None);
        let centred = Vec::from_iter(x.iter().map(|x| rise * (x - middle)));
        let (spread, moments) = (dot(&centred, &centred), columns.sums(&centred));
        let means = columns.sums(&vec![(x.len() as f64).recip(); x.len()]);
        let trend = |(mean, moment): (f64, f64)| [mean - moment / spread * centre, moment / spread];
        spline.kind = kind(means.into_iter().zip(moments).map(trend).collect());
        spline
    }

    /// The coefficients of the B-splines that sum to a straight line.
    fn line(&self) -> Vec<f64> {
        let ([low, high], each) = (self.b_splines().boundary(), 0..self.b_splines().count());
        match self.kind {
            Kind::Curve { .. } => each.map(|k| k as f64).collect(),
            _ => each
                .map(|k| (mean(&self.knots[k + 1..=k + CUBIC]) - low) / (high - low))
                .collect(),
        }
    }

    /// For a P-spline: the rise from each B-spline's coefficient to the next, as a combination of
    /// the coefficients of a line with this `scaling` and of the curve.
    pub(crate) fn steps(&self, scaling: Scaling) -> Array2<f64> {
        let (sums, side) = (self.sums(), self.b_splines().count() - 1);
        Array2::from_shape_fn((side, side), |(k, column)| match column.checked_sub(1) {
            None => (self.knots[k + 1 + CUBIC] - self.knots[k + 1]) / CUBIC as f64 / scaling.scale,
            Some(j) => sums[j][k + 1] - sums[j][k],
        })
    }

    pub(super) fn width(&self) -> usize {
        let count = self.b_splines().count();
        match &self.kind {
            Kind::Plain { intercept } => count - usize::from(!intercept),
            Kind::Natural { intercept } => count - usize::from(!intercept) - 2,
            Kind::Curve { trends } | Kind::Uneven { trends } => trends.len().min(count - 2),
            Kind::Smoothing { trends } => trends.len().min(count - 4),
            Kind::Cyclic => count - 4,
        }
    }

    pub(super) fn columns(&self, x: &[f64]) -> Vec<Vec<f64>> {
        let rows = self.rows(x);
        self.sums().iter().map(|sum| rows.combine(sum)).collect()
    }

    pub(super) fn is_at_most_cubic(&self) -> bool {
        self.degree <= CUBIC
    }

    /// Its columns in pieces, after any `line`. The pieces are the intervals between knots, and for
    /// a spline that goes on straight, its two tails.
    pub(super) fn piecewise(&self, x: &[f64], line: Option<Scaling>) -> Piecewise {
        let (b_splines, sums) = (self.b_splines(), self.sums());
        let [low, high] = b_splines.boundary();
        let has_tails = !matches!(self.kind, Kind::Plain { .. } | Kind::Cyclic);
        // Each piece's origin, its unit of length and its degree.
        let intervals = self.knots[self.degree..=b_splines.count()].windows(2);
        let intervals =
            intervals.map(|ends| (ends[0].midpoint(ends[1]), ends[1] - ends[0], self.degree));
        let tails = [low, high].map(|end| (end, high - low, 1));
        let frames = Vec::from_iter(intervals.chain(tails.into_iter().filter(|_| has_tails)));

        let piece = |&(origin, unit, degree): &(f64, f64, usize)| -> Piece {
            let derivatives = Vec::from_iter((0..=degree).map(|k| b_splines.at(origin, k)));
            let taylor = |sum: &Vec<f64>| {
                let (mut cubic, mut factor): (Cubic, _) = ([0.0; 4], 1.0);
                for (k, local) in derivatives.iter().enumerate() {
                    let terms = sum[local.first..].iter().zip(&local.values[..=self.degree]);
                    cubic[k] = factor * terms.map(|(c, b)| c * b).sum::<f64>();
                    factor *= unit / (k + 1) as f64;
                }
                cubic
            };
            let line = line.map(|of| [(origin - of.centre) / of.scale, unit / of.scale, 0.0, 0.0]);
            let columns = line.into_iter().chain(sums.iter().map(taylor)).enumerate();
            columns.filter(|(_, cubic)| *cubic != [0.0; 4]).collect()
        };
        let locate = |&x: &f64| {
            let x = match self.kind {
                Kind::Cyclic => low + (x - low).rem_euclid(high - low),
                _ => x,
            };
            let piece = match has_tails && (x < low || x > high) {
                true => frames.len() - 1 - usize::from(x < low),
                false => b_splines.first_at(x),
            };
            (piece as u32, (x - frames[piece].0) / frames[piece].1)
        };
        let (pieces, places) = x.iter().map(locate).unzip();
        let rows = piecewise::Rows {
            pieces,
            places: Some(places),
            scales: None,
        };
        let width = usize::from(line.is_some()) + sums.len();
        Piecewise::new(rows, frames.iter().map(piece).collect(), width)
    }

    fn rows(&self, x: &[f64]) -> Rows {
        let b_splines = self.b_splines();
        let [low, high] = b_splines.boundary();
        let local = |&x: &f64| match self.kind {
            Kind::Plain { .. } => b_splines.at(x, 0),
            Kind::Cyclic => b_splines.at(low + (x - low).rem_euclid(high - low), 0),
            _ => b_splines.with_linear_tails(x),
        };
        Rows::new(self.degree, x.iter().map(local))
    }

    pub(super) fn is_sound(&self) -> bool {
        let degrees = match self.kind {
            Kind::Plain { .. } => 1..=limits::DEGREE,
            _ => CUBIC..=CUBIC,
        };
        degrees.contains(&self.degree) && self.knots.len() >= 2 * (self.degree + 1)
    }

    fn b_splines(&self) -> BSplines<'_> {
        BSplines {
            knots: &self.knots,
            degree: self.degree,
        }
    }

    /// For each column, its coefficient on each B-spline.
    fn sums(&self) -> Vec<Vec<f64>> {
        let count = self.b_splines().count();
        let unit = |one: usize| (0..count).map(|k| f64::from(k == one)).collect();
        match &self.kind {
            Kind::Plain { intercept } => (usize::from(!intercept)..count).map(unit).collect(),
            Kind::Natural { intercept } => {
                let first = usize::from(!intercept);
                let reflections = self.boundary_reflections(first);
                let column = |k| {
                    let mut sum = unit(k);
                    reflections
                        .iter()
                        .rev()
                        .for_each(|normal| reflect(normal, &mut sum));
                    sum
                };
                (first + 2..count).map(column).collect()
            }
            Kind::Curve { trends } | Kind::Uneven { trends } => {
                self.less_trends(penalised::ramps(&self.line()), trends)
            }
            Kind::Smoothing { trends } => self.less_trends(penalised::bends(&self.knots), trends),
            Kind::Cyclic => penalised::waves(count - CUBIC),
        }
    }

    fn less_trends(&self, mut sums: Vec<Vec<f64>>, trends: &[[f64; 2]]) -> Vec<Vec<f64>> {
        let line = self.line();
        sums.truncate(trends.len());
        for (sum, [intercept, slope]) in sums.iter_mut().zip(trends) {
            (sum.iter_mut().zip(&line)).for_each(|(own, at)| *own = *own - intercept - slope * at);
        }
        sums
    }

    /// The normals of the Householder QR of the B-splines' curvatures at the two ends, from
    /// B-spline `first` on. Q's later columns span the natural splines, and LINPACK's choice of
    /// signs makes them R's.
    fn boundary_reflections(&self, first: usize) -> Vec<Vec<f64>> {
        let b_splines = self.b_splines();
        let mut normals: Vec<Vec<f64>> = Vec::new();
        for (pivot, end) in (first..).zip(b_splines.boundary()) {
            let local = b_splines.at(end, 2);
            let mut normal = vec![0.0; b_splines.count()];
            normal[local.first..=local.first + CUBIC].copy_from_slice(&local.values[..=CUBIC]);
            normals
                .iter()
                .for_each(|earlier| reflect(earlier, &mut normal));
            normal[..pivot].fill(0.0);
            let length = dot(&normal, &normal).sqrt();
            normal[pivot] += if normal[pivot] < 0.0 { -length } else { length };
            normals.push(normal);
        }
        normals
    }
}

/// The knots of cubic B-splines on equal intervals between two ends.
fn equal_intervals([low, high]: [f64; 2], intervals: usize) -> Vec<f64> {
    let step = (high - low) / intervals as f64;
    let knot = |i: usize| low + (i as f64 - CUBIC as f64) * step;
    (0..=intervals + 2 * CUBIC).map(knot).collect()
}

fn reflect(normal: &[f64], vector: &mut [f64]) {
    axpy(
        -2.0 * dot(normal, vector) / dot(normal, normal),
        normal,
        vector,
    );
}
