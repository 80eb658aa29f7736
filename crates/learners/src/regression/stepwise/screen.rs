//! Score and Wald statistics, which tell from one fit which steps are worth a refit.

use gamlss::Parameter;
use ndarray::{Array1, Array2, Axis};
use numerics::Columns;
use numerics::dense::{product, symmetric_eigen};
use numerics::simd::{sum, weighted_dot};

use super::step::Line;
use crate::regression::fitted::Fitted;
use crate::regression::{Replicate, Task, Term};

/// A column is aliased if the model leaves less than this share of its information.
const ALIASED: f64 = 1e-9;

/// The most that a refit is likely to gain, given its score statistic. The two differ by as much
/// as the log-likelihood differs from a parabola.
fn most_gain(score: f64) -> f64 {
    1.2 * score + 1.0
}

/// The least that a refit is likely to lose, given its Wald statistic.
pub(super) fn least_loss(wald: f64) -> f64 {
    0.6 * wald - 1.0
}

/// How far a refit's change of deviance can lie from the `probed` change after one Newton step, for
/// which the quadratic model had promised `statistic`. The better it holds, the less is left.
fn doubt(probed: f64, statistic: f64, task: &Task<'_>) -> f64 {
    let rows = task.replicate.rows() as f64;
    let units = (task.replicate.response().weights).map_or(rows, |weights| sum(weights).min(rows));
    (probed - statistic).abs() + 0.01 + statistic * (0.02 + 1.5 * statistic / units)
}

/// Like [`least_loss`], but closer, for the cost of one evaluation of the deviance.
pub(super) fn probed_loss(task: &Task<'_>, model: &Fitted<'_>, term: usize) -> f64 {
    let wald = model.wald(&[term]);
    let loss = match model.is_closed() {
        // The smooths' penalties would change too.
        _ if model.has_smooths() => return least_loss(wald),
        true => wald,
        false => model.rise_after(-1.0, model.effect(&[term])),
    };
    least_loss(wald).max(loss - doubt(loss, wald, task))
}

/// Rao's score statistics for adding terms to one fit, on its joint observed information.
pub(super) struct Scores<'a> {
    task: &'a Task<'a>,
    model: &'a Fitted<'a>,
    /// A row for each column of the replicate. For each parameter that has candidates, it holds
    /// the information that the column would share with each of the model's coefficients, and
    /// its score.
    products: Array2<f64>,
    /// For each of those parameters.
    links: [Option<Links>; 4],
}

/// How each column of the replicate would relate to the model, as a column of one parameter.
struct Links {
    /// Where the parameter's part of a row of products begins.
    start: usize,
    /// Each column's shared information times the model's covariance.
    solved: Array2<f64>,
    /// Each column's own information.
    own: Vec<f64>,
}

impl<'a> Scores<'a> {
    pub(super) fn new(task: &'a Task<'a>, model: &'a Fitted<'a>) -> Self {
        let replicate = task.replicate;
        let terms = replicate.data().terms();
        let mut open: Vec<Parameter> = task.parameters.to_vec();
        open.retain(|&of| (task.candidates.iter()).any(|&term| terms[term].parameter == of));

        let (products, mut own) = products(replicate, model, &open);
        let width = model.columns().len();
        let links = Parameter::ALL.map(|parameter| {
            let place = open.iter().position(|&of| of == parameter)?;
            let start = place * (width + 1);
            let shared = products.slice_axis(Axis(1), (start..start + width).into());
            let solved = product(shared, model.covariance().view());
            let own = std::mem::take(&mut own[place]);
            Some(Links { start, solved, own })
        });
        Self {
            task,
            model,
            products,
            links,
        }
    }

    /// A generous estimate of how far the criterion falls if `added`, terms of one parameter, join
    /// the model. It is infinite where the likelihood is not concave.
    pub(super) fn hope(&self, added: &[usize]) -> f64 {
        let data = self.task.replicate.data();
        if let Some(Line {
            parameter, column, ..
        }) = Line::of(added, data)
        {
            let (whole, left) = self.information(parameter, column, column);
            let statistic = statistic(self.score(parameter, column), whole, left);
            return most_gain(statistic.unwrap_or(0.0)) - self.task.criterion.k();
        }
        let added: Vec<&Term> = added.iter().map(|&term| &data.terms()[term]).collect();
        self.hope_of_block(&added, added[added.len() - 1])
    }

    /// Whether one evaluation of the deviance shows that adding `line` cannot lower the criterion
    /// by more than `to_beat`.
    pub(super) fn rules_out(&self, line: Line, to_beat: f64) -> bool {
        if self.model.has_smooths() {
            return false;
        }
        let (parameter, column) = (line.parameter, line.column);
        let (score, needed) = (
            self.score(parameter, column),
            to_beat + self.task.criterion.k(),
        );
        let (whole, left) = self.information(parameter, column, column);
        let is_open =
            |&statistic: &f64| statistic + doubt(statistic, statistic, self.task) < needed;
        let Some(statistic) = statistic(score, whole, left).filter(is_open) else {
            return false;
        };
        let solved = self.links(parameter).solved.row(column);
        let others = (self.model.columns().iter().copied()).zip(solved.iter().map(|pace| -pace));
        let moves = self.model.moves(others.chain([((parameter, column), 1.0)]));
        let gain = -self.model.rise_after(score / left, moves);
        gain + doubt(gain, statistic, self.task) < needed
    }

    /// Takes the unpenalised columns in turn, each given those before it, and then the curve of the
    /// `last` term at whichever smoothness suits it best.
    fn hope_of_block(&self, added: &[&Term], last: &Term) -> f64 {
        let (parameter, criterion) = (last.parameter, self.task.criterion);
        let columns: Vec<usize> = added.iter().flat_map(|term| term.all_columns()).collect();
        let size = columns.len();
        let mut scores = Array1::from_iter(columns.iter().map(|&j| self.score(parameter, j)));
        let (mut left, mut whole) = (Array2::zeros((size, size)), vec![0.0; size]);
        for (i, j) in (0..size).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            (whole[i], left[[i, j]]) = self.information(parameter, columns[i], columns[j]);
            left[[j, i]] = left[[i, j]];
        }

        let (mut gain, mut price, mut df, mut next) = (0.0, 0.0, 0.0, 0);
        for term in added {
            df = 0.0;
            for j in next..next + term.columns.len() {
                let Some(statistic) = statistic(scores[j], whole[j], left[[j, j]]) else {
                    continue;
                };
                if statistic.is_infinite() {
                    return f64::INFINITY;
                }
                (gain, df) = (gain + statistic, df + 1.0);
                let pivot = left.row(j).to_owned();
                for i in j + 1..size {
                    scores[i] -= pivot[i] / pivot[j] * scores[j];
                    left.row_mut(i).scaled_add(-pivot[i] / pivot[j], &pivot);
                }
            }
            next += term.columns.len();
            price += criterion.price(df);
        }
        let straight = most_gain(gain) - price;
        if next == size {
            return straight;
        }
        let curve = left.slice_each_axis(|_| (next..size).into());
        let scores = scores.slice_each_axis(|_| (next..size).into());
        let Some(eigen) = symmetric_eigen(curve) else {
            return f64::INFINITY;
        };
        let rotated = scores.dot(&eigen.vectors);
        let bent = |lambda: &f64| {
            let (mut gain, mut bent) = (gain, 0.0);
            for (value, score) in eigen.values.iter().zip(&rotated) {
                let (value, penalised) = (value.abs(), value.abs() + lambda);
                gain += score * score / penalised * (2.0 - value / penalised);
                bent += value / penalised;
            }
            most_gain(gain) - price + criterion.price(df) - criterion.price_of_smooth(df, bent)
        };
        let floor = ALIASED * whole[next..].iter().fold(0.0, |a, &b| b.abs().max(a));
        let lambdas = eigen.values.iter().filter(|&&value| value > floor);
        lambdas.map(bent).fold(straight, f64::max)
    }

    fn score(&self, parameter: Parameter, column: usize) -> f64 {
        self.products[[
            column,
            self.links(parameter).start + self.model.columns().len(),
        ]]
    }

    /// The information between two new columns, and what is left of it given the model.
    fn information(&self, parameter: Parameter, a: usize, b: usize) -> (f64, f64) {
        let replicate = self.task.replicate;
        let curvature = self.model.evaluation().curvature(parameter, parameter);
        let Links { start, solved, own } = self.links(parameter);
        let whole = match a == b {
            true => own[a],
            false => weighted_dot(curvature, replicate.column(a), replicate.column(b)),
        };
        let explained = (*start..).zip(solved.row(b));
        let explained = explained.map(|(j, solved)| self.products[[a, j]] * solved);
        (whole, whole - explained.sum::<f64>())
    }

    fn links(&self, parameter: Parameter) -> &Links {
        let links = self.links[parameter.index()].as_ref();
        links.expect("the parameter has candidates")
    }
}

/// [`Scores::products`], and each column's own information for each of the `open` parameters. They
/// come from one pass over the replicate, a panel of rows at a time.
fn products(
    replicate: &Replicate<'_>,
    model: &Fitted<'_>,
    open: &[Parameter],
) -> (Array2<f64>, Vec<Vec<f64>>) {
    let (columns, evaluation) = (replicate.columns(), model.evaluation());
    let count = open.len() * (model.columns().len() + 1);
    let mut products = Array2::zeros((columns.count(), count));
    let mut own = vec![vec![0.0; columns.count()]; open.len()];
    for rows in columns.panels() {
        let column = |j: usize| &columns.column(j)[rows.clone()];
        let curvature = |a, b| &evaluation.curvature(a, b)[rows.clone()];
        let mut weighted = Columns::with_capacity(rows.len(), count);
        for &parameter in open {
            for &(other, j) in model.columns() {
                let pairs = curvature(parameter, other).iter().zip(column(j));
                weighted.push(pairs.map(|(c, x)| c * x));
            }
            weighted.push(evaluation.score(parameter)[rows.clone()].iter().copied());
        }
        columns.add_cross(rows.start, &weighted, &mut products);
        for j in 0..columns.count() {
            for (own, &parameter) in own.iter_mut().zip(open) {
                own[j] += weighted_dot(curvature(parameter, parameter), column(j), column(j));
            }
        }
    }
    (products, own)
}

/// The score statistic of one column, unless it is aliased.
fn statistic(score: f64, whole: f64, left: f64) -> Option<f64> {
    if left.abs() <= ALIASED * whole.abs() {
        return None;
    }
    Some(match left > 0.0 {
        true => score * score / left,
        false => f64::INFINITY,
    })
}
