//! Clusters of interchangeable candidates, counted beside the terms.

use learners::regression::{Replicate, Selector, Sign, TermData};
use resample::correlated::{Correlation, Correlations};
use resample::{Context, Failure, Fit, Item, Learner, View};

/// A selector that also selects the item of each cluster from which it takes a term.
///
/// Paired counting thus credits a cluster when the draws only swap one member for another.
pub(crate) struct Clustered<'a> {
    pub selector: Selector<'a>,
    /// Each cluster's terms: two or more, of one parameter.
    clusters: Vec<Vec<usize>>,
    /// The item of each term's cluster, if it is in one. These follow the terms' own items.
    cluster_of: Vec<Option<Item>>,
}

impl<'a> Clustered<'a> {
    pub(crate) fn new(selector: Selector<'a>, data: &TermData, clusters: Vec<Vec<usize>>) -> Self {
        let mut cluster_of = vec![None; data.terms().len()];
        for (item, members) in (data.terms().len() as Item..).zip(&clusters) {
            members.iter().for_each(|&t| cluster_of[t] = Some(item));
        }
        Self {
            selector,
            clusters,
            cluster_of,
        }
    }

    /// Each cluster's item and terms.
    pub(crate) fn clusters(&self) -> impl Iterator<Item = (Item, &[usize])> {
        (self.cluster_of.len() as Item..).zip(self.clusters.iter().map(Vec::as_slice))
    }
}

/// Clusters each parameter's candidates by complete linkage at an |correlation| of `bound`, and
/// returns those of two terms or more.
pub(crate) fn find(data: &TermData, correlation: Correlation, bound: f64) -> Vec<Vec<usize>> {
    let mut clusters = Vec::new();
    // Parameters often have the same candidates, whose clusters are then found once.
    let (mut known_columns, mut known) = (Vec::new(), Vec::new());
    let parameter = |term: &usize| data.terms()[*term].parameter;
    let candidates = data.candidates();
    for own in candidates.chunk_by(|a, b| parameter(a) == parameter(b)) {
        let keyed = own.iter().filter_map(|&t| Some((t, key_column(data, t)?)));
        let (terms, columns): (Vec<usize>, Vec<usize>) = keyed.unzip();
        if columns != known_columns {
            let values = columns.iter().map(|&j| &data.design().columns[j]);
            known = Correlations::new(values, correlation).clusters(bound);
            known_columns = columns;
        }
        let several = known.iter().filter(|members| members.len() > 1);
        clusters.extend(several.map(|members| members.iter().map(|&j| terms[j]).collect()));
    }
    clusters
}

/// The design's column by which a term is compared with others: its only one, or the variable of
/// its basis. A term that builds on other candidates, or a factor of many levels, has none.
fn key_column(data: &TermData, term: usize) -> Option<usize> {
    let term = &data.terms()[term];
    let described = data.described(term);
    match (&described.columns[..], &described.inputs[..]) {
        _ if !described.marginals.is_empty() => None,
        (&[only], _) | (_, &[only]) => Some(only),
        _ => None,
    }
}

impl<'a> Learner for Clustered<'a> {
    type Setting = Option<f64>;
    type Prepared = Replicate<'a>;

    fn prepare(&self, view: View<'_>) -> Result<Replicate<'a>, Failure> {
        self.selector.prepare(view)
    }

    fn fit(&self, replicate: &Replicate<'a>, lambda: &Option<f64>, context: &mut Context) -> Fit {
        let selection = self.selector.fit(replicate, lambda, context)?;
        let terms = selection.items().iter().copied();
        let cluster = |(term, _): (Item, u8)| self.cluster_of[term as usize];
        let clusters = terms.clone().filter_map(cluster);
        let clusters = clusters.map(|cluster| (cluster, Sign::Neither as u8));
        Ok(terms.chain(clusters).collect())
    }
}
