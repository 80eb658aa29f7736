//! The tables of counts that χ² tests ask for.
//!
//! Counting reads every row. So a table is counted together with the variables that are likely to be
//! asked for next, and later tables are its margins.

use std::collections::VecDeque;

use numerics::simd;

use crate::graph::Sample;
use crate::graph::counts::{SPARE, sum_over, tally};
use crate::graph::sample::Categories;

/// A kept table has no more cells than rows, nor more than this, so that it stays in the processor's cache.
const MOST_CELLS: usize = 1 << 15;

/// The tables that are kept. The oldest makes room for a new one.
const MOST_TABLES: usize = 256;

/// The rows whose cells are worked out together.
const BATCH: usize = 1024;

/// A variable of a table, with its number of places: its levels, and perhaps one for its holes.
type Axis = (usize, usize);

/// The counts of all rows, with the first axis varying fastest.
#[derive(Debug, Clone, Default)]
struct Joint {
    axes: Vec<Axis>,
    /// With [`SPARE`] counts past the end.
    counts: Vec<u32>,
}

/// Counts tables of a sample's categorical variables, on the rows that are complete in them.
#[derive(Debug, Clone)]
pub(super) struct Crossings<'a> {
    sample: &'a Sample,
    /// The newest first, each with the [`signature`] of its variables.
    kept: VecDeque<(u64, Joint)>,
    /// The kept table that was summed last.
    summed: usize,
    /// Each variable that it was summed over, with what was left. The next margin shares the first few.
    sums: Vec<(Option<usize>, Vec<u32>)>,
    counts: Vec<u32>,
    strides: Vec<usize>,
}

impl<'a> Crossings<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            kept: VecDeque::new(),
            summed: 0,
            sums: vec![Default::default(); MOST_CELLS.ilog2() as usize + 1],
            counts: Vec::new(),
            strides: Vec::new(),
        }
    }

    /// The table of the `wanted` variables, a pair and then any others, of which the last varies
    /// fastest. Those that are `upcoming` may join the pair in later calls.
    pub(super) fn table(
        &mut self,
        wanted: &[usize],
        upcoming: impl Iterator<Item = usize>,
    ) -> &[u32] {
        let (sample, needed) = (self.sample, signature(wanted.iter().copied()));
        let holds = |(bits, joint): &(u64, Joint)| {
            let has = |v: &usize| joint.axes.iter().any(|axis| axis.0 == *v);
            bits & needed == needed && wanted.iter().all(has)
        };
        if let Some(joint) = self.kept.iter().position(holds) {
            return self.margin(joint, wanted);
        }

        let (mut cells, most_cells) = (1, MOST_CELLS.min(sample.rows()));
        let fits = |&(_, places): &Axis| {
            cells *= places;
            cells <= most_cells
        };
        let with_holes = |v| {
            (
                v,
                levels(sample, v) + usize::from(!categories(sample, v).is_complete()),
            )
        };
        let is_new = |v: &usize| !wanted.contains(v) && levels(sample, *v) > 1;
        let variables = wanted.iter().copied().chain(upcoming.filter(is_new));
        let mut axes = Vec::from_iter(variables.map(with_holes).take_while(fits));
        if axes.len() <= wanted.len() {
            let axes = Vec::from_iter(wanted.iter().rev().map(|&v| (v, levels(sample, v))));
            count(sample, &axes, &mut self.counts);
            return &self.counts;
        }
        // Sets change at their ends, so their first members are to be summed over first.
        axes[2..].reverse();
        self.sums[0].0 = None;
        let oldest = (self.kept.len() == MOST_TABLES).then(|| self.kept.pop_back());
        let (_, Joint { mut counts, .. }) = oldest.flatten().unwrap_or_default();
        count(sample, &axes, &mut counts);
        counts.extend([0; SPARE]);
        let bits = signature(axes.iter().map(|axis| axis.0));
        self.kept.push_front((bits, Joint { axes, counts }));
        self.margin(0, wanted)
    }

    /// The margin of a kept table for the `wanted` variables.
    fn margin(&mut self, joint: usize, wanted: &[usize]) -> &[u32] {
        if std::mem::replace(&mut self.summed, joint) != joint {
            self.sums[0].0 = None;
        }
        let (_, joint) = &self.kept[joint];
        // The slowest axes go first, since their sums vectorise best.
        let (mut inner, mut depth) = (joint.counts.len() - SPARE, 0);
        for &(variable, places) in joint.axes.iter().rev() {
            inner /= places;
            if places == 1 || wanted.contains(&variable) {
                continue;
            }
            let (done, later) = self.sums.split_at_mut(depth);
            if later[0].0.replace(variable) != Some(variable) {
                let counts = done.last().map_or(&joint.counts, |sums| &sums.1);
                let cells = counts.len() - SPARE;
                later[0].1.resize(cells / places + SPARE, 0);
                sum_over(counts, [cells, places, inner], &mut later[0].1);
                later[1].0 = None;
            }
            depth += 1;
        }

        self.strides.resize(wanted.len(), 0);
        let mut stride = 1;
        for &(variable, places) in &joint.axes {
            if let Some(place) = wanted.iter().position(|&v| v == variable) {
                self.strides[place] = stride;
                stride *= places;
            }
        }
        // Where each wanted cell lies, and then its count. The places of holes are passed over.
        let cells = &mut self.counts;
        cells.clear();
        cells.push(0);
        for (&variable, &stride) in wanted.iter().zip(&self.strides).rev() {
            let faster = cells.len();
            cells.resize(faster * levels(self.sample, variable), 0);
            let (first, later) = cells.split_at_mut(faster);
            for (level, cells) in (1..).zip(later.chunks_exact_mut(faster)) {
                for (cell, start) in cells.iter_mut().zip(&*first) {
                    *cell = start + level * stride as u32;
                }
            }
        }
        let counts = self.sums[..depth]
            .last()
            .map_or(&joint.counts, |sums| &sums.1);
        for cell in &mut *cells {
            *cell = counts[*cell as usize];
        }
        cells
    }
}

fn categories(sample: &Sample, variable: usize) -> &Categories {
    sample.categories(variable).expect("it is categorical")
}

fn levels(sample: &Sample, variable: usize) -> usize {
    categories(sample, variable).levels().max(1)
}

/// Counts the rows in each cell, with the first axis varying fastest. A row is left out if an axis has no
/// place for its hole.
fn count(sample: &Sample, axes: &[Axis], counts: &mut Vec<u32>) {
    let size = axes
        .iter()
        .map(|&(_, places)| places as u32)
        .product::<u32>();
    counts.clear();
    counts.resize(size as usize + 1, 0);
    let mut cells = [0_u32; BATCH];
    for first in (0..sample.rows()).step_by(BATCH) {
        let cells = &mut cells[..BATCH.min(sample.rows() - first)];
        cells.fill(0);
        let mut stride = 1;
        for &(variable, places) in axes {
            let own = categories(sample, variable);
            let hole = if places > own.levels() {
                (places as u32 - 1) * stride
            } else {
                size
            };
            let rows = cells.iter_mut().zip(&own.codes()[first..]);
            simd::vectorized(
                #[inline(always)]
                move || {
                    if own.is_complete() {
                        for (cell, &code) in rows {
                            *cell = cell.wrapping_add(stride.wrapping_mul(code.into()));
                        }
                    } else {
                        for (cell, &code) in rows {
                            let step = if code == Categories::MISSING {
                                hole
                            } else {
                                stride.wrapping_mul(code.into())
                            };
                            *cell = cell.wrapping_add(step);
                        }
                    }
                },
            );
            stride *= places as u32;
        }
        simd::vectorized(
            #[inline(always)]
            || {
                for cell in &mut *cells {
                    *cell = size.min(*cell)
                }
            },
        );
        tally(cells, counts);
    }
    counts.pop();
}

/// A bit for each variable, which tells quickly that a table lacks one.
fn signature(variables: impl Iterator<Item = usize>) -> u64 {
    variables.fold(0, |bits, v| bits | 1 << (v % 64))
}
