//! When σ of a normal model is better left constant, though `response` implies candidates for it.

use dataset::wording::some_of;
use learners::regression::TermData;
use resample::Cancel;

/// The note that says why, if it is. The `plain` data are the same without any whitening.
pub(crate) fn reason(data: &TermData, plain: &TermData, cancel: &Cancel) -> Option<String> {
    if !data.is_gaussian() || data.candidate_counts()[..2].contains(&0) {
        return None;
    }
    let cause = mass(&plain.design().response).or_else(|| pull(data, plain, cancel))?;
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

fn pull(data: &TermData, plain: &TermData, cancel: &Cancel) -> Option<String> {
    let pull = data.pull_on_mean(plain, cancel).ok()??;
    let label = |&term: &usize| &data.described(&data.terms()[term]).label;
    Some(format!(
        "The spread varies with {}, but in family NO that pulls mu away from the mean (an R² of \
         {:.2} against {:.2})",
        some_of(pull.terms.iter().map(label)),
        pull.explained,
        pull.explained_without,
    ))
}
