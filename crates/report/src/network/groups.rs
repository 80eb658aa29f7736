//! The groups of closely linked nodes in a small graph, as an aid to the eye.

use super::layout::{Spring, embedded};

/// Under this modularity, a graph has no groups to speak of (Clauset, Newman and Moore 2004).
const LEAST_MODULARITY: f64 = 0.3;
const FEWEST_MEMBERS: usize = 3;

/// Groups of nodes, the largest first, or none if the graph does not fall into any.
///
/// From single nodes, each step joins the two groups that raise the modularity most. The weights
/// are the layout's own, so that many weak links do not outvote a few that close triangles.
pub(super) fn find(nodes: usize, springs: &[Spring]) -> Vec<Vec<usize>> {
    let springs = embedded(nodes, springs);
    let total = 2.0 * springs.iter().map(|spring| spring.1).sum::<f64>();
    // Each pair of groups' share of the links' ends, and each group's.
    let mut between = vec![vec![0.0; nodes]; nodes];
    for ((a, b), pull) in springs {
        between[a][b] += pull / total;
        between[b][a] += pull / total;
    }
    let mut ends = Vec::from_iter(between.iter().map(|row| row.iter().sum::<f64>()));
    let mut groups = Vec::from_iter((0..nodes).map(|node| vec![node]));
    let mut modularity = -ends.iter().map(|share| share * share).sum::<f64>();
    loop {
        let pairs = (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)));
        let open = pairs.filter(|&(a, b)| !groups[a].is_empty() && !groups[b].is_empty());
        let gains = open.map(|(a, b)| (2.0 * (between[a][b] - ends[a] * ends[b]), a, b));
        let best = gains.max_by(|x, y| x.0.total_cmp(&y.0));
        let Some((gain, a, b)) = best.filter(|best| best.0 > 0.0) else {
            break;
        };
        let joining = std::mem::take(&mut groups[b]);
        groups[a].extend(joining);
        (modularity, ends[a]) = (modularity + gain, ends[a] + ends[b]);
        between[a] = (between[a].iter().zip(&between[b]))
            .map(|(x, y)| x + y)
            .collect();
        between.iter_mut().for_each(|row| row[a] += row[b]);
    }
    groups.retain(|group| group.len() >= FEWEST_MEMBERS && modularity >= LEAST_MODULARITY);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
