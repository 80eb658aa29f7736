//! Where the entries of an information matrix with random effects are kept.
//!
//! The grouping with the most effects leads. Two of its levels share no row, so each has a strip
//! of the matrix to itself: its own effects, against themselves, the dense columns, and those
//! effects of other groupings that it meets. All else is in a dense core.

use std::ops::Range;

use ndarray::Array2;

use super::design::Block;
use super::random::Grouped;

/// A symmetric matrix over some parameters' coefficients.
#[derive(Debug, Clone, Default)]
pub(super) struct Bordered {
    /// Over the dense columns, and then the effects of the groupings that do not lead.
    pub core: Array2<f64>,
    pub strips: Vec<f64>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Layout {
    /// The design's dense columns that it covers.
    pub dense: Range<usize>,
    /// The random terms that it covers, by position in the design.
    pub seats: Vec<(usize, Seat)>,
    /// The coefficient at each position of the core.
    pub core: Vec<usize>,
    /// For each row of a strip: its coefficient at level 0, and the step from level to level.
    pub slots: Vec<(usize, usize)>,
    /// For each leading level and one past the last, where its links begin.
    starts: Vec<usize>,
    /// The positions in the core of the effects that each leading level meets.
    links: Vec<usize>,
}

/// Where a random term's effects lie.
#[derive(Debug, Clone)]
pub(super) enum Seat {
    /// From this row of each strip.
    Strip(usize),
    /// From position `first` of the core. `places` has, for each row, where its effects lie among
    /// the links of its leading level.
    Core { first: usize, places: Vec<u32> },
}

impl Layout {
    /// For the coefficients of some consecutive `blocks`.
    pub(super) fn new(random: &[Grouped], blocks: &[Block]) -> Self {
        let dense = blocks[0].columns.start..blocks[blocks.len() - 1].columns.end;
        let mut layout = Self {
            core: dense.clone().collect(),
            dense,
            ..Self::default()
        };
        let is_covered = |term: &&Grouped| blocks.iter().any(|of| of.parameter == term.parameter);
        let covered = random.iter().filter(is_covered);
        let Some(leading) = covered.max_by_key(|term| term.count) else {
            return layout;
        };
        for (t, term) in random
            .iter()
            .enumerate()
            .filter(|(_, term)| is_covered(term))
        {
            let seat = if term.count == leading.count && term.levels == leading.levels {
                let seat = Seat::Strip(layout.slots.len());
                let slots = (0..term.width()).map(|a| (term.first + a, term.width()));
                layout.slots.extend(slots);
                seat
            } else {
                let (first, places) = (layout.core.len(), vec![0; term.levels.len()]);
                layout.core.extend(term.effects());
                Seat::Core { first, places }
            };
            layout.seats.push((t, seat));
        }
        layout.link(random, leading);
        layout
    }

    fn link(&mut self, random: &[Grouped], leading: &Grouped) {
        self.starts = vec![0; leading.count + 1];
        if self.core.len() == self.dense.len() {
            return;
        }
        let mut rows: Vec<usize> = (0..leading.levels.len()).collect();
        rows.sort_by_key(|&row| leading.levels[row]);
        let mut rows = rows.into_iter().peekable();
        // Where each position of the core was last linked.
        let mut linked: Vec<Option<usize>> = vec![None; self.core.len()];
        for level in 0..leading.count {
            let start = self.links.len();
            while let Some(row) = rows.next_if(|&row| leading.levels[row] as usize == level) {
                for (t, seat) in &mut self.seats {
                    let Seat::Core { first, places } = seat else {
                        continue;
                    };
                    let width = random[*t].width();
                    let position = *first + random[*t].levels[row] as usize * width;
                    let link = linked[position].filter(|&link| link >= start);
                    let link = link.unwrap_or_else(|| {
                        self.links.extend(position..position + width);
                        self.links.len() - width
                    });
                    (linked[position], places[row]) = (Some(link), (link - start) as u32);
                }
            }
            self.starts[level + 1] = self.links.len();
        }
    }

    /// The number of leading levels.
    pub(super) fn levels(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub(super) fn links(&self, level: usize) -> &[usize] {
        &self.links[self.starts[level]..self.starts[level + 1]]
    }

    /// Where a level's strip begins, and the length of each of its rows.
    #[inline(always)]
    pub(super) fn strip(&self, level: usize) -> (usize, usize) {
        let (start, fixed) = (self.starts[level], self.slots.len() + self.dense.len());
        let length = fixed + self.starts[level + 1] - start;
        (self.slots.len() * (level * fixed + start), length)
    }

    pub(super) fn zeros(&self) -> Bordered {
        let fixed = self.slots.len() + self.dense.len();
        Bordered {
            core: Array2::zeros((self.core.len(), self.core.len())),
            strips: vec![0.0; self.slots.len() * (self.levels() * fixed + self.links.len())],
        }
    }
}
