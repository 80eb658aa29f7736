//! False discovery rates and expected false counts, from p-values.

/// A test of one item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Claim {
    /// Its family. Each family's level follows its own discoveries, so that many in one do not
    /// carry false ones in another.
    pub family: usize,
    /// The p-value for there being nothing.
    pub p: f64,
    /// The chance that there is something, but that it belongs to another item.
    pub risk: f64,
}

impl Claim {
    /// Whether the item is no likelier than its rivals together, as one of two copies is.
    fn is_toss_up(&self) -> bool {
        self.risk > 0.5 - 1e-3
    }
}

/// The lowest false discovery rate at which each claim is accepted.
///
/// Claims are ordered by their risk plus their q-value within their family (Benjamini and Hochberg
/// 1995). Among the first R, a family of m with r claims up to p holds (m + 1 − r)·p/(1 − p) false
/// ones (Blanchard and Roquain 2009), and to those come the risks. No q is below its own p, nor below
/// the risk of a toss-up.
pub fn q_values(claims: &[Claim]) -> Vec<f64> {
    let count = claims
        .iter()
        .map(|claim| claim.family + 1)
        .max()
        .unwrap_or(0);
    let mut families = vec![Family::default(); count];
    claims
        .iter()
        .for_each(|claim| families[claim.family].size += 1.0);
    let within = within_families(claims, &families);
    let order = ordered(claims, |place| within[place] + claims[place].risk);

    let (mut risks, mut level, mut largest) = (0.0, 0.0_f64, 0.0_f64);
    let mut q = vec![1.0; claims.len()];
    for (accepted, &place) in (1..).zip(&order) {
        let claim = claims[place];
        let family = &mut families[claim.family];
        (family.accepted, family.p) = (family.accepted + 1.0, family.p.max(claim.p));
        (risks, level, largest) = (
            risks + claim.risk,
            level.max(within[place]),
            largest.max(claim.p),
        );
        let nulls: f64 = families.iter().map(|family| family.nulls(level)).sum();
        q[place] = ((nulls + risks) / f64::from(accepted)).max(largest);
    }
    take_least_ahead(&mut q, &order);
    for (q, claim) in q.iter_mut().zip(claims).filter(|of| of.1.is_toss_up()) {
        *q = q.max(claim.risk);
    }
    q
}

/// For each claim, the expected number of false ones if it is accepted with all stronger ones: m·p
/// for m claims in all, plus the risks. A toss-up is never accepted.
pub fn expected_false(claims: &[Claim]) -> Vec<f64> {
    let nulls = |place: usize| claims.len() as f64 * claims[place].p;
    let (mut risks, mut most) = (0.0, 0.0_f64);
    let mut expected = vec![f64::INFINITY; claims.len()];
    for place in ordered(claims, |place| nulls(place) + claims[place].risk) {
        if !claims[place].is_toss_up() {
            (risks, most) = (risks + claims[place].risk, most.max(nulls(place)));
            expected[place] = most + risks;
        }
    }
    expected
}

#[derive(Clone, Default)]
struct Family {
    size: f64,
    accepted: f64,
    /// The largest that was accepted.
    p: f64,
}

impl Family {
    /// The false claims that it is expected to give, when the families are tested at `level`. It
    /// had the chance of any p that this level allows, whether or not it has such a claim.
    fn nulls(&self, level: f64) -> f64 {
        if self.size == 0.0 {
            return 0.0;
        }
        let accepted = self.accepted.max(1.0);
        let p = self.p.max(level * accepted / self.size);
        (self.size + 1.0 - accepted) * p / (1.0 - p)
    }
}

fn within_families(claims: &[Claim], families: &[Family]) -> Vec<f64> {
    let (order, mut q) = (ordered(claims, |_| 0.0), vec![1.0; claims.len()]);
    for (number, family) in families.iter().enumerate() {
        let mut own = order.clone();
        own.retain(|&place| claims[place].family == number);
        for (rank, &place) in (1..).zip(&own) {
            q[place] = family.size * claims[place].p / f64::from(rank);
        }
        take_least_ahead(&mut q, &own);
    }
    q
}

/// The places of the claims that have any evidence, by `key` and then by p.
fn ordered(claims: &[Claim], key: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut order = Vec::from_iter((0..claims.len()).filter(|&place| claims[place].p < 1.0));
    order.sort_by(|&a, &b| (key(a).total_cmp(&key(b))).then(claims[a].p.total_cmp(&claims[b].p)));
    order
}

/// Lowers each value to 1, or to the least of those after it in `order`.
fn take_least_ahead(values: &mut [f64], order: &[usize]) {
    let mut least = 1.0_f64;
    for &place in order.iter().rev() {
        least = least.min(values[place]);
        values[place] = least;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claims(families: &[&[f64]]) -> Vec<Claim> {
        let own = |(family, p): (usize, &&[f64])| {
            Vec::from_iter(p.iter().map(|&p| Claim {
                family,
                p,
                risk: 0.0,
            }))
        };
        families.iter().enumerate().flat_map(own).collect()
    }

    fn assert_near(found: &[f64], expected: &[f64]) {
        let mut pairs = found.iter().zip(expected);
        assert!(pairs.all(|(a, b)| (a / b - 1.0).abs() < 0.01), "{found:?}");
    }

    #[test]
    fn one_family_gives_the_adaptive_step_up() {
        let q = q_values(&claims(&[&[0.003, 0.001, 0.9, 0.002]]));
        assert_near(&q, &[0.003, 0.003, 1.0, 0.003]);
        let q = q_values(&claims(&[&[0.001, 0.004, 1.0, 1.0, 1.0]]));
        assert_near(&q, &[5.0 * 0.001, 4.0 * 0.004 / 2.0, 1.0]);
    }

    #[test]
    fn a_lone_claim_pays_for_every_family() {
        let q = q_values(&claims(&[&[0.001, 1.0, 1.0], &[1.0; 50]]));
        assert_near(&q, &[2.0 * 3.0 * 0.001]);
    }

    #[test]
    fn a_family_of_strong_claims_had_its_chance_of_a_false_one() {
        let family = |third| [&[third, 1e-9, 1e-9][..], &[1.0; 97]].concat();
        let q = q_values(&claims(&[&family(0.0003), &family(1.0)]));
        assert_near(&q, &[(98.0 * 0.0003 + 99.0 * 0.0002) / 5.0]);
    }

    #[test]
    fn risks_add_up_and_a_toss_up_never_passes() {
        let mut all = claims(&[&[1e-9; 30]]);
        (all[0].risk, all[1].risk) = (0.29, 0.5);
        assert_near(&q_values(&all), &[0.01, 0.5]);
        let expected = expected_false(&all);
        assert!((expected[0] - 0.29).abs() < 1e-6 && expected[1].is_infinite());
    }
}
