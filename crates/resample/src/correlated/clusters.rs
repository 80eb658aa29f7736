//! Clusters of interchangeable columns.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::Correlations;

impl Correlations {
    /// The complete-linkage clusters in which every pair has |correlation| ≥ `bound`. Each column
    /// is in exactly one, perhaps alone. Clusters and their members are in ascending order.
    pub fn clusters(&self, bound: f64) -> Vec<Vec<usize>> {
        let mut links = Vec::new();
        self.for_each_link(bound, |a, b, r| links.push((r.abs(), a as u32, b as u32)));
        links.sort_by(|a, b| b.0.total_cmp(&a.0));

        // Taking the links from the strongest down, two clusters join at their weakest one: when
        // the number seen between them is the product of their sizes.
        let mut cluster_of: Vec<usize> = (0..self.columns()).collect();
        let mut clusters: Vec<Vec<usize>> = cluster_of.iter().map(|&column| vec![column]).collect();
        let mut seen = vec![FxHashMap::<usize, usize>::default(); clusters.len()];
        for (_, a, b) in links {
            let (a, b) = (cluster_of[a as usize], cluster_of[b as usize]);
            let (kept, joining) = (a.min(b), a.max(b));
            if add_links(&mut seen, a, b, 1) < clusters[a].len() * clusters[b].len() {
                continue;
            }
            for (other, count) in take(&mut seen[joining]) {
                seen[other].remove(&joining);
                if other != kept {
                    add_links(&mut seen, kept, other, count);
                }
            }
            for column in take(&mut clusters[joining]) {
                cluster_of[column] = kept;
                clusters[kept].push(column);
            }
        }
        clusters.retain(|members| !members.is_empty());
        clusters
            .iter_mut()
            .for_each(|members| members.sort_unstable());
        clusters
    }
}

/// Counts more links between two clusters, and returns their total.
fn add_links(seen: &mut [FxHashMap<usize, usize>], a: usize, b: usize, count: usize) -> usize {
    let total = seen[a].get(&b).unwrap_or(&0) + count;
    seen[a].insert(b, total);
    seen[b].insert(a, total);
    total
}
