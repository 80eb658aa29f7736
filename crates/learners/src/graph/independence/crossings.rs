//! The tables of counts that χ² tests ask for.
//!
//! Counting reads every row. So a table is counted together with the variables that are likely to be
//! asked for next, and later tables are its margins. Those are kept too, since the same few variables
//! come up again with another two of them as the pair.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::graph::Sample;
use crate::graph::counts::{Cells, SPARE, sum_over};
use crate::graph::sample::Categories;

/// A kept table has no more cells than rows, nor more than this, so that it stays in the processor's cache.
const MOST_CELLS: usize = 1 << 15;

/// The tables that are kept. The oldest makes room for a new one.
const MOST_TABLES: usize = 256;

/// The bytes of margins past which all are forgotten.
const MEMORY: usize = 8 << 20;

/// A variable of a table, with its number of places: its levels, and perhaps one for its holes.
type Axis = (usize, usize);

/// The counts of all rows, with the first axis varying fastest.
#[derive(Debug, Clone, Default)]
struct Joint {
    axes: Vec<Axis>,
    /// With [`SPARE`] counts past the end.
    counts: Vec<u32>,
}

impl Joint {
    fn holds(&self, variables: &[usize]) -> bool {
        variables
            .iter()
            .all(|v| self.axes.iter().any(|axis| axis.0 == *v))
    }

    /// Puts the counts of a table of just the `wanted` variables in `cells`, with the last varying fastest.
    /// The places of holes are passed over.
    fn arrange(&self, sample: &Sample, wanted: &[usize], cells: &mut Vec<u32>) {
        // Where each cell lies, and then its count.
        cells.clear();
        cells.push(0);
        for &variable in wanted.iter().rev() {
            let faster = self.axes.iter().take_while(|axis| axis.0 != variable);
            let (stride, filled) = (
                faster.map(|axis| axis.1 as u32).product::<u32>(),
                cells.len(),
            );
            cells.resize(filled * levels(sample, variable), 0);
            let (first, later) = cells.split_at_mut(filled);
            for (level, cells) in (1..).zip(later.chunks_exact_mut(filled)) {
                for (cell, start) in cells.iter_mut().zip(&*first) {
                    *cell = start + level * stride;
                }
            }
        }
        for cell in cells {
            *cell = self.counts[*cell as usize];
        }
    }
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
    /// The margins so far, by the [`signature`] of their variables, and roughly their bytes.
    margins: FxHashMap<u64, Joint>,
    bytes: usize,
    cells: Cells,
    counts: Vec<u32>,
}

impl<'a> Crossings<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            kept: VecDeque::new(),
            summed: 0,
            sums: vec![Default::default(); MOST_CELLS.ilog2() as usize + 1],
            counts: Vec::new(),
            margins: FxHashMap::default(),
            bytes: 0,
            cells: Cells::default(),
        }
    }

    /// The table of the `wanted` variables, a pair and then any others, of which the last varies
    /// fastest. Those that are `upcoming` may join the pair in later calls.
    pub(super) fn table(
        &mut self,
        wanted: &[usize],
        upcoming: impl Iterator<Item = usize>,
    ) -> &[u32] {
        let needed = signature(wanted.iter().copied());
        let is_wanted = |margin: &Joint| margin.axes.len() == wanted.len() && margin.holds(wanted);
        if !self.margins.get(&needed).is_some_and(is_wanted) {
            let holds =
                |(bits, joint): &(u64, Joint)| bits & needed == needed && joint.holds(wanted);
            let joint = self.kept.iter().position(holds);
            let margin = match joint.or_else(|| self.keep(wanted, upcoming)) {
                Some(joint) => self.margin(joint, wanted),
                None => self.count(
                    wanted
                        .iter()
                        .map(|&v| (v, levels(self.sample, v)))
                        .collect(),
                    Vec::new(),
                ),
            };
            if self.bytes > MEMORY {
                self.margins.clear();
                self.bytes = 0;
            }
            self.bytes +=
                size_of::<Joint>() + size_of_val(&*margin.axes) + size_of_val(&*margin.counts);
            self.margins.insert(needed, margin);
        }
        self.margins[&needed].arrange(self.sample, wanted, &mut self.counts);
        &self.counts
    }

    /// Counts and keeps the table of the `wanted` variables and of as many `upcoming` ones as fit, if
    /// any does. Returns its place.
    fn keep(&mut self, wanted: &[usize], upcoming: impl Iterator<Item = usize>) -> Option<usize> {
        let sample = self.sample;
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
            return None;
        }
        // Sets change at their ends, so their first members are to be summed over first.
        axes[2..].reverse();
        self.sums[0].0 = None;
        let oldest = (self.kept.len() == MOST_TABLES).then(|| self.kept.pop_back());
        let (_, Joint { counts, .. }) = oldest.flatten().unwrap_or_default();
        let bits = signature(axes.iter().map(|axis| axis.0));
        let joint = self.count(axes, counts);
        self.kept.push_front((bits, joint));
        Some(0)
    }

    /// Reads the rows, and reuses the room of some old `counts`.
    fn count(&mut self, axes: Vec<Axis>, mut counts: Vec<u32>) -> Joint {
        let sample = self.sample;
        let columns = axes
            .iter()
            .map(|&(v, places)| (categories(sample, v), places));
        self.cells.locate(sample.rows(), &Vec::from_iter(columns));
        counts.reserve_exact((self.cells.size() + SPARE).saturating_sub(counts.len()));
        self.cells.count(&mut counts);
        counts.extend([0; SPARE]);
        Joint { axes, counts }
    }

    /// The margin of a kept table for the `wanted` variables.
    fn margin(&mut self, joint: usize, wanted: &[usize]) -> Joint {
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

        let counts = self.sums[..depth]
            .last()
            .map_or(&joint.counts, |sums| &sums.1);
        let axes = joint
            .axes
            .iter()
            .copied()
            .filter(|axis| wanted.contains(&axis.0));
        Joint {
            axes: axes.collect(),
            counts: counts.clone(),
        }
    }
}

fn categories(sample: &Sample, variable: usize) -> &Categories {
    sample.categories(variable).expect("it is categorical")
}

fn levels(sample: &Sample, variable: usize) -> usize {
    categories(sample, variable).levels().max(1)
}

/// A bit for each variable, which tells quickly that a table lacks one.
fn signature(variables: impl Iterator<Item = usize>) -> u64 {
    variables.fold(0, |bits, v| bits | 1 << (v % 64))
}
