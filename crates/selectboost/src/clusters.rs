//! Clusters of interchangeable candidates, counted beside the terms.

use std::sync::{Arc, OnceLock};

use learners::regression::{Replicate, Selector, Sign, TermData};
use resample::correlated::{Correlation, Correlations};
use resample::{Context, Failure, Fit, Item, Learner, Selection, View};

/// Each parameter's candidates, clustered by complete linkage at an |correlation| of `bound`.
///
/// They are found on first use, so that this work can overlap the first replicates.
pub(crate) struct Clusters {
    correlation: Correlation,
    bound: f64,
    found: OnceLock<Found>,
}

struct Found {
    /// Each cluster's terms: two or more, of one parameter.
    members: Vec<Vec<usize>>,
    /// The item of each term's cluster, if it is in one. These follow the terms' own items.
    item_of: Vec<Option<Item>>,
}

impl Clusters {
    pub(crate) fn new(correlation: Correlation, bound: f64) -> Self {
        Self {
            correlation,
            bound,
            found: OnceLock::new(),
        }
    }

    /// Whether they are clusters of this kind.
    pub(crate) fn are(&self, correlation: Correlation, bound: f64) -> bool {
        (self.correlation, self.bound) == (correlation, bound)
    }

    fn find(&self, data: &TermData) -> Found {
        let mut members: Vec<Vec<usize>> = Vec::new();
        // Parameters often have the same candidates, whose clusters are then found once.
        let (mut known_columns, mut known) = (Vec::new(), Vec::new());
        let parameter = |term: &usize| data.terms()[*term].parameter;
        let candidates = data.candidates();
        for own in candidates.chunk_by(|a, b| parameter(a) == parameter(b)) {
            let keyed = own.iter().filter_map(|&t| Some((t, key_column(data, t)?)));
            let (terms, columns): (Vec<usize>, Vec<usize>) = keyed.unzip();
            if columns != known_columns {
                let values = columns.iter().map(|&j| &data.design().columns[j]);
                known = Correlations::new(values, self.correlation).clusters(self.bound);
                known_columns = columns;
            }
            let several = known.iter().filter(|cluster| cluster.len() > 1);
            members.extend(several.map(|cluster| cluster.iter().map(|&j| terms[j]).collect()));
        }

        let mut item_of = vec![None; data.terms().len()];
        for (item, cluster) in (data.terms().len() as Item..).zip(&members) {
            cluster.iter().for_each(|&term| item_of[term] = Some(item));
        }
        Found { members, item_of }
    }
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

/// A selector that also selects the item of each cluster from which it takes a term.
///
/// Paired counting thus credits a cluster when the draws only swap one member for another.
pub(crate) struct Clustered<'a> {
    pub selector: Selector<'a>,
    data: &'a TermData,
    /// Only the proportion rule has any.
    clusters: Option<Arc<Clusters>>,
}

impl<'a> Clustered<'a> {
    pub(crate) fn new(
        selector: Selector<'a>,
        data: &'a TermData,
        clusters: Option<Arc<Clusters>>,
    ) -> Self {
        Self {
            selector,
            data,
            clusters,
        }
    }

    /// Each cluster's item and terms.
    pub(crate) fn clusters(&self) -> impl Iterator<Item = (Item, &[usize])> {
        let members = self.found().into_iter().flat_map(|found| &found.members);
        (self.data.terms().len() as Item..).zip(members.map(Vec::as_slice))
    }

    fn found(&self) -> Option<&Found> {
        let clusters = self.clusters.as_ref()?;
        Some(clusters.found.get_or_init(|| clusters.find(self.data)))
    }

    /// The terms of `selection`, and their clusters.
    pub(crate) fn with_clusters(&self, selection: &Selection) -> Selection {
        let terms = selection.items().iter().copied();
        let cluster = |(term, _): (Item, u8)| self.found()?.item_of[term as usize];
        let clusters = terms.clone().filter_map(cluster);
        terms
            .chain(clusters.map(|cluster| (cluster, Sign::Neither as u8)))
            .collect()
    }
}

impl<'a> Learner for Clustered<'a> {
    type Setting = Option<f64>;
    type Prepared = Replicate<'a>;

    fn prepare(&self, view: View<'_>) -> Result<Replicate<'a>, Failure> {
        self.selector.prepare(view)
    }

    fn fit(&self, replicate: &Replicate<'a>, lambda: &Option<f64>, context: &mut Context) -> Fit {
        Ok(self.with_clusters(&self.selector.fit(replicate, lambda, context)?))
    }
}
