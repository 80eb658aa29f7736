//! Which of two forms of a variable the response follows.

use std::collections::BTreeSet;

use gamlss::design::{Design, Role, Term};
use resample::{Cancel, Failure};
use rustc_hash::FxHashMap;

use super::stepwise::best_model;
use super::tester::Tester;
use super::{Criterion, Replicate, TermData};

/// Those of some columns of `design` whose other form, which is given, suits μ better.
///
/// Both forms compete in a search for μ alone, and those that it finds are tested against each other
/// (Davidson and MacKinnon 1981). A form wins only if it pays a term's price beside its rival, so the
/// second look gives a column without an effect hardly any more chance. The undecided keep the first
/// form, unless several columns together speak as clearly for the other.
pub fn better_forms(
    design: &Design,
    forms: Vec<(usize, Vec<f64>)>,
    cancel: &Cancel,
) -> Result<BTreeSet<usize>, Failure> {
    let (data, pairs) = with_both(design.clone(), forms);
    let whole = Replicate::whole(&data)?;
    let best = best_model(&whole, cancel)?;
    let found = pairs
        .iter()
        .filter(|pair| pair.iter().any(|&term| best.holds(term)));
    let lacking = found.flatten().copied().filter(|&term| !best.holds(term));
    let [held, lacking] = [best.candidates().collect(), Vec::from_iter(lacking)];
    let both = best.refit_what_can_be(&held, &lacking, cancel)?;

    let criterion = &Criterion::automatic(data.candidate_counts(), 1.0, true);
    let (tester, price) = (Tester { criterion, cancel }, criterion.k());
    // How clearly the other form is the better: from −1 to 1, at which it has paid its price.
    let lead = |&[first, other]: &[usize; 2]| -> Result<f64, Failure> {
        if !(both.holds(first) && both.holds(other)) {
            return Ok(0.0);
        }
        let robust = tester.insider(&both, other)?.finding.z.powi(2);
        let lead = robust.min(both.wald(&[other]) - both.wald(&[first]));
        Ok((lead / price).clamp(-1.0, 1.0))
    };
    let leads = pairs.iter().map(lead).collect::<Result<Vec<_>, _>>()?;
    let is_usual = leads.iter().sum::<f64>() > 1.0;
    let wins = |lead: f64| lead == 1.0 || (is_usual && lead > -1.0);
    let better = pairs.iter().zip(leads).filter(|of| wins(of.1));
    let column =
        |(&[first, _], _): (&[usize; 2], _)| data.described(&data.terms()[first]).columns[0];
    Ok(better.map(column).collect())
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
