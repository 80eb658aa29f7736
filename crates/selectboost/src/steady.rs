//! When σ of a normal model is better left constant, though `response` implies candidates for it.

use dataset::wording::some_of;
use learners::regression::{Harm, TermData};
use resample::Cancel;

/// The note that says why, if it is. The `plain` data are the same without any whitening.
pub(crate) fn reason(data: &TermData, plain: &TermData, cancel: &Cancel) -> Option<String> {
    if !data.is_gaussian() || data.candidate_counts()[..2].contains(&0) {
        return None;
    }
    let cause = mass(&plain.design().response).or_else(|| harm(data, plain, cancel))?;
    Some(format!(
        "{cause}, so sigma gets no candidates. Another --family may suit the response better, and \
         `--sigma-scope '~ .'` keeps them."
    ))
}

/// A term that marks rows of one value would take their spread to 0.
fn mass(response: &[f64]) -> Option<String> {
    let mut values = response.to_vec();
    let (_, &mut median, _) = values.select_nth_unstable_by(response.len() / 2, f64::total_cmp);
    values.retain(|&y| y == median);
    (2 * values.len() > response.len())
        .then(|| format!("The response is {median} in most rows, which family NO cannot model"))
}

fn harm(data: &TermData, plain: &TermData, cancel: &Cancel) -> Option<String> {
    let (terms, harm) = data.harm_by_spread(plain, cancel).ok()??;
    let label = |&term: &usize| &data.described(&data.terms()[term]).label;
    let harm = match harm {
        Harm::Collapse => "takes the spread of some rows to 0".to_owned(),
        Harm::Pull {
            explained,
            explained_without,
        } => format!(
            "pulls mu away from the mean (an R² of {explained:.2} against {explained_without:.2})"
        ),
    };
    let terms = some_of(terms.iter().map(label));
    Some(format!(
        "The spread varies with {terms}, but in family NO that {harm}"
    ))
}
