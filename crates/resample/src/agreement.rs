//! What the fits on two disjoint subsamples have in common.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::{Item, Selection};

/// What a fit's own rows say of an item that it selected. Two fits agree on an item only if they
/// support it in the same way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// They support it, and it has no sign or was not checked.
    #[default]
    Unsigned,
    /// They support it, with a positive sign.
    Positive,
    /// They support it, with a negative sign.
    Negative,
    /// They do not support it, so it agrees with nothing.
    Lacking,
}

/// Sums over the disjoint pairs of subsamples in which both fits succeeded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agreement {
    /// The number of such pairs.
    pub pairs: u64,
    /// Σ of the items that both fits selected with the same support.
    pub shared: u64,
    /// Σ of those that were in the same state too.
    pub shared_alike: u64,
    /// Σ (a + b), where the fits selected a and b items.
    pub sum: u64,
    /// Σ ab, for the items with support: over the number of candidates, it is how many two fits
    /// would both select by chance. Items with a sign and those without are taken apart.
    pub product: u64,
    /// The part of `product` that is of items with a sign.
    #[serde(default)]
    pub signed_product: u64,
}

impl Agreement {
    /// The agreement of one pair. The sorted items `fixed` are no evidence of it.
    pub(crate) fn of_pair(first: &Selection, second: &Selection, fixed: &[Item]) -> Self {
        let [first, second] = [first, second].map(|fit| {
            let is_free = |(item, ..): &(Item, _, _)| fixed.binary_search(item).is_err();
            fit.supported().filter(is_free).collect::<Vec<_>>()
        });
        let product = |kinds: &[Support]| {
            let count = |items: &[(_, _, Support)]| {
                items.iter().filter(|item| kinds.contains(&item.2)).count()
            };
            (count(&first) * count(&second)) as u64
        };
        let signed_product = product(&[Support::Positive, Support::Negative]);
        let mut agreement = Self {
            pairs: 1,
            sum: (first.len() + second.len()) as u64,
            product: signed_product + product(&[Support::Unsigned]),
            signed_product,
            ..Self::default()
        };
        let mut others = second.into_iter().peekable();
        for (item, state, support) in first {
            while others.next_if(|other| other.0 < item).is_some() {}
            let agrees = |other: &(_, _, _)| (other.0, other.2) == (item, support);
            if let Some(other) = others
                .next_if(agrees)
                .filter(|_| support != Support::Lacking)
            {
                agreement.shared += 1;
                agreement.shared_alike += u64::from(other.1 == state);
            }
        }
        agreement
    }
}

impl AddAssign for Agreement {
    fn add_assign(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.shared += other.shared;
        self.shared_alike += other.shared_alike;
        self.sum += other.sum;
        self.product += other.product;
        self.signed_product += other.signed_product;
    }
}

#[cfg(test)]
mod tests {
    use super::Support::{Lacking, Negative, Positive, Unsigned};
    use super::*;

    #[test]
    fn only_the_same_support_agrees() {
        let fit = |supports: [Support; 6], state| {
            let supported = |(item, support)| ((item, state * u8::from(item == 0)), support);
            (0..).zip(supports).map(supported).collect::<Selection>()
        };
        let first = fit(
            [Positive, Positive, Negative, Lacking, Unsigned, Unsigned],
            0,
        );
        let second = fit(
            [Positive, Negative, Lacking, Lacking, Unsigned, Unsigned],
            1,
        );
        let expected = Agreement {
            pairs: 1,
            shared: 2,
            shared_alike: 1,
            sum: 10,
            product: 3 * 2 + 1,
            signed_product: 3 * 2,
        };
        assert_eq!(Agreement::of_pair(&first, &second, &[5]), expected);
    }
}
