//! Each column's group at a correlation threshold, and the draw that replaces the column.

use ndarray::ArrayView2;
use numerics::{dense, simd};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Correlations, Sphere, VonMisesFisher, normalize};
use crate::{Cancel, Failure, Purpose, Redrawn, Seed};

/// How groups follow from the graph that links columns with |correlation| ≥ c0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    /// A column's group is itself and its neighbours, so groups overlap.
    #[default]
    Neighbours,
    /// Groups are disjoint communities, found by label propagation (Raghavan, Albert and Kumara
    /// 2007) with the |correlations| as weights.
    Communities,
}

/// A column and those that it is grouped with.
#[derive(Debug, Clone)]
pub(super) struct Group {
    pub column: usize,
    /// The number of members, `column` among them.
    pub size: usize,
    /// The sum of their normalised values, each flipped to agree in sign with `column`.
    pub resultant: Vec<f64>,
}

impl Correlations {
    /// A draw for each grouped column, keyed by its position. It has the column's mean, spread and
    /// missing values, and its stream depends on the seed, c0 and the position alone.
    pub fn redraw(
        &self,
        c0: f64,
        grouping: Grouping,
        seed: Seed,
        cancel: &Cancel,
    ) -> Result<Redrawn, Failure> {
        let mut redrawn = Redrawn::new();
        self.for_each_group(c0, grouping, cancel, |group| {
            let column = group.column;
            let Some(law) = VonMisesFisher::fit(Sphere::Centred, group.resultant, group.size)
            else {
                return;
            };
            let mut stream = seed.stream(Purpose::Draws, c0.to_bits(), column as u64);
            // A draw is nearly all normal deviates, and this generator supplies them faster.
            let mut draw = law.draw(&mut Xoshiro256PlusPlus::from_rng(&mut stream));
            let missing = &self.missing[column];
            let blank = |draw: &mut [f64]| missing.iter().for_each(|&row| draw[row] = f64::NAN);
            if !missing.is_empty() {
                blank(&mut draw);
                normalize(&mut draw);
                blank(&mut draw);
            }
            self.scales[column].restore(&mut draw);
            redrawn.insert(column, draw);
        })?;
        Ok(redrawn)
    }

    /// Visits the group of each column that is not alone in it, in order. At c0 = 1 all are alone.
    pub(super) fn for_each_group(
        &self,
        c0: f64,
        grouping: Grouping,
        cancel: &Cancel,
        visit: impl FnMut(Group),
    ) -> Result<(), Failure> {
        match grouping {
            _ if c0 >= 1.0 => Ok(()),
            Grouping::Neighbours if self.holds_links(c0, cancel)? => {
                self.sum_by_links(c0, cancel, visit)
            }
            Grouping::Neighbours => {
                let varies: Vec<bool> = self.scales.iter().map(|of| of.length > 0.0).collect();
                self.sum_by_products(&varies, |a, b, r| a & b & (r.abs() >= c0), cancel, visit)
            }
            Grouping::Communities => {
                let labels = self.communities(c0, cancel)?;
                self.sum_by_products(&labels, |a, b, _| a == b, cancel, visit)
            }
        }
    }

    /// Small groups are summed a member at a time.
    fn sum_by_links(
        &self,
        c0: f64,
        cancel: &Cancel,
        mut visit: impl FnMut(Group),
    ) -> Result<(), Failure> {
        self.for_each_neighbourhood(c0, cancel, |column, links| {
            if links.is_empty() {
                return;
            }
            let mut resultant = self.unit(column).to_vec();
            for link in links {
                simd::axpy(sign(link.r), self.unit(link.other as usize), &mut resultant);
            }
            visit(Group {
                column,
                size: links.len() + 1,
                resultant,
            });
        })
    }

    /// Large groups are summed by multiplying the columns with a matrix of their members' signs.
    /// Two columns are together by what `is_member` makes of their `keys` and their correlation.
    fn sum_by_products<Key: Copy>(
        &self,
        keys: &[Key],
        is_member: impl Fn(Key, Key, f64) -> bool,
        cancel: &Cancel,
        mut visit: impl FnMut(Group),
    ) -> Result<(), Failure> {
        let (mut signs, mut grouped) = (Vec::new(), Vec::new());
        for band in self.bands() {
            for (column, row) in band.rows() {
                let (start, own) = (signs.len(), keys[column]);
                signs.extend_from_slice(row);
                simd::vectorized(
                    #[inline(always)]
                    || {
                        for (r, &other) in signs[start..].iter_mut().zip(keys) {
                            *r = if is_member(own, other, *r) {
                                sign(*r)
                            } else {
                                0.0
                            };
                        }
                    },
                );
                match simd::dot(&signs[start..], &signs[start..]) as usize {
                    ..=1 => signs.truncate(start),
                    size => grouped.push((column, size)),
                }
            }
            let members = ArrayView2::from_shape((grouped.len(), self.columns()), &signs);
            let resultants = dense::product(members.expect("whole rows"), self.units().t());
            for ((column, size), resultant) in grouped.drain(..).zip(resultants.rows()) {
                cancel.check()?;
                let resultant = resultant.to_vec();
                visit(Group {
                    column,
                    size,
                    resultant,
                });
            }
            signs.clear();
        }
        Ok(())
    }
}

#[inline(always)]
fn sign(r: f64) -> f64 {
    1.0_f64.copysign(r)
}
