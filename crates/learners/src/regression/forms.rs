//! Which of two forms of a variable the response follows.

use gamlss::design::{Design, Role, Term};
use resample::{Cancel, Failure};
use rustc_hash::FxHashMap;

use super::stepwise::best_model;
use super::tester::Tester;
use super::{Criterion, Replicate, TermData};

/// Those of some columns of `design` whose other form, which is given, clearly suits μ better.
///
/// Both forms compete in a search for μ alone. The other must be in its best model, and beside the
/// first it must be the stronger and still pay a term's price (Davidson and MacKinnon 1981). So the
/// second look gives a column without an effect hardly any more chance.
pub fn better_forms(
    design: &Design,
    forms: Vec<(usize, Vec<f64>)>,
    cancel: &Cancel,
) -> Result<Vec<usize>, Failure> {
    let (data, pairs) = with_both(design.clone(), forms);
    let whole = Replicate::whole(&data)?;
    let best = best_model(&whole, cancel)?;
    let pairs = Vec::from_iter(pairs.into_iter().filter(|&[_, other]| best.holds(other)));
    let firsts = Vec::from_iter(pairs.iter().map(|&[first, _]| first));
    let both = best.refit_what_can_be(&Vec::from_iter(best.candidates()), &firsts, cancel)?;

    let criterion = &Criterion::automatic(data.candidate_counts(), 1.0, true);
    let (tester, mut better) = (Tester { criterion, cancel }, Vec::new());
    for [first, other] in pairs {
        let is_fitted = both.holds(first) && both.holds(other);
        if is_fitted
            && both.wald(&[other]) > both.wald(&[first])
            && tester.insider(&both, other)?.finding.z > criterion.k().sqrt()
        {
            better.push(data.described(&data.terms()[first]).columns[0]);
        }
    }
    Ok(better)
}

/// The data in which only μ has candidates, the other forms among them, and each pair of terms.
fn with_both(mut design: Design, forms: Vec<(usize, Vec<f64>)>) -> (TermData, Vec<[usize; 2]>) {
    let (mu, others) = design.predictors.split_first_mut().expect("a parameter");
    for predictor in others {
        predictor.terms.retain(|term| term.role == Role::Base);
    }
    let lone = |(place, term): (usize, &Term)| match term.columns[..] {
        [column] => Some((column, place)),
        _ => None,
    };
    let places = FxHashMap::from_iter(mu.terms.iter().enumerate().filter_map(lone));
    let mut pairs = Vec::new();
    for (column, form) in forms {
        let Some(&first) = places.get(&column) else {
            continue;
        };
        let mut other = mu.terms[first].clone();
        other.columns = vec![design.columns.len()];
        design.columns.push(form);
        pairs.push([first, mu.terms.len()]);
        mu.terms.push(other);
    }
    (TermData::new(design), pairs)
}
