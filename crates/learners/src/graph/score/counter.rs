//! Counting the tables of a family, and of all its additions at once.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::formula::{Fit, Judge};
use super::panel::{LANES, MOST_LEVELS, Panel, Reading};
use super::{ROWS_PER_PARENT, TOLERANCE};
use crate::graph::counts::{Cells, sum_over};
use crate::graph::sample::Categories;
use crate::graph::{Sample, screen};

/// Roughly the bytes past which no more panels are kept.
const MEMORY: usize = 64 << 20;

/// The variables that a node puts on its shortlist. With those that list it, they mostly fit one panel.
const LISTED: usize = 20;

/// What a parent loses for being a copy of an earlier column. The data cannot tell the two apart, so
/// without this the seed would share out their edges.
const COPY_COST: f64 = 10.0 * TOLERANCE;

/// The family without the parent at `place`, if one is given.
pub(super) fn without(family: &[usize], place: Option<usize>) -> Vec<usize> {
    place.map_or_else(
        || family.to_vec(),
        |place| [&family[..place], &family[place + 1..]].concat(),
    )
}

/// The variables that are offered as parents.
struct Offer {
    variables: Vec<usize>,
    /// There are none until they are needed.
    panels: Option<Vec<Panel>>,
}

/// Reads the rows of one sample. A family is given as its ascending parents and then its node.
pub(super) struct Counter<'a> {
    pub(super) judge: Judge,
    variables: Vec<&'a Categories>,
    /// One for all nodes, or one for each.
    offers: Vec<Offer>,
    /// The offers that have panels.
    with_panels: Vec<usize>,
    is_copy: Vec<bool>,
    cells: Cells,
    reading: Reading,
    counts: Vec<u32>,
    panel_counts: Vec<[u32; LANES]>,
    margin: Vec<[u32; LANES]>,
}

impl<'a> Counter<'a> {
    /// If it `is_screened`, each node is offered only a shortlist of parents.
    pub(super) fn new(sample: &'a Sample, is_screened: bool) -> Self {
        let variables =
            Vec::from_iter((0..sample.variables()).filter_map(|v| sample.categories(v)));
        let mut counter = Self {
            judge: Judge::new(sample.rows()),
            offers: Vec::new(),
            with_panels: Vec::new(),
            is_copy: copies(&variables),
            variables,
            cells: Cells::default(),
            reading: Reading::default(),
            counts: Vec::new(),
            panel_counts: Vec::new(),
            margin: Vec::new(),
        };
        counter.offer(vec![Vec::from_iter(0..counter.variables.len())]);
        if is_screened {
            counter.screen();
        }
        counter
    }

    fn offer(&mut self, lists: Vec<Vec<usize>>) {
        let offer = |variables| Offer {
            variables,
            panels: None,
        };
        self.offers = lists.into_iter().map(offer).collect();
        self.with_panels.clear();
    }

    /// Offers each node the variables that are most clearly related to it.
    fn screen(&mut self) {
        let lists = screen::shortlists_by(self.variables.len(), LISTED, |node, promise| {
            for (parent, fit) in self.additions(&[node], &[None]).remove(0) {
                promise[parent] = screen::excess(fit.explained, fit.parameters.max(1.0));
            }
        });
        self.offer(lists);
    }

    /// The place of a node's offer, whose panels are then there.
    fn offer_to(&mut self, node: usize) -> usize {
        let place = node % self.offers.len();
        if self.offers[place].panels.is_none() {
            // An offer takes up to two panels. Once there is no more room, the newest makes way.
            if self.with_panels.len() * 2 * LANES * self.judge.rows > MEMORY
                && let Some(newest) = self.with_panels.pop()
            {
                self.offers[newest].panels = None;
            }
            let offer = &mut self.offers[place];
            offer.panels = Some(Panel::all_of(&offer.variables, &self.variables));
            self.with_panels.push(place);
        }
        place
    }

    pub(super) fn fit(&mut self, family: &[usize]) -> Fit {
        let (possible, levels) = self.tabulate(family);
        self.cells.count(&mut self.counts);
        let [fit] = self
            .judge
            .fits(self.counts.as_chunks().0, levels, &[possible]);
        self.less_copies(fit, &family[..family.len() - 1])
    }

    fn less_copies(&self, mut fit: Fit, parents: &[usize]) -> Fit {
        let copies = parents.iter().filter(|&&parent| self.is_copy[parent]);
        fit.explained -= COPY_COST * copies.count() as f64;
        fit
    }

    fn levels(&self, variable: usize) -> usize {
        self.variables[variable].levels().max(1)
    }

    /// Whether the table without the parent at `place` is a margin of the family's. A sum would not bring
    /// back the rows that lack that parent, and the cells of a table larger than the rows are renumbered.
    pub(super) fn can_sum_over(&self, family: &[usize], place: usize) -> bool {
        let cells: f64 = family.iter().map(|&v| self.levels(v) as f64).product();
        self.variables[family[place]].is_complete() && cells <= self.judge.rows as f64
    }

    /// The additions to `family` without each of the parents that are `left_out`.
    pub(super) fn additions(
        &mut self,
        family: &[usize],
        left_out: &[Option<usize>],
    ) -> Vec<Vec<(usize, Fit)>> {
        let offer = self.offer_to(family[family.len() - 1]);
        let (possible, levels) = self.tabulate(family);

        let most = (self.judge.rows / ROWS_PER_PARENT).max(2) as f64;
        let summed = |place: Option<usize>| place.map_or(1, |place| self.levels(family[place]));
        let summed = Vec::from_iter(left_out.iter().copied().map(summed));
        let mut all = vec![Vec::new(); left_out.len()];
        let mut with_room = Vec::with_capacity(LANES);
        for panel in self.offers[offer].panels.iter().flatten() {
            let mut is_counted = false;
            for ((&place, &summed), additions) in left_out.iter().zip(&summed).zip(&mut all) {
                let with = |&v: &usize| possible / summed as f64 * self.levels(v) as f64;
                with_room.clear();
                with_room.extend(panel.variables.iter().map(with).take_while(|&x| x <= most));
                if with_room.is_empty() {
                    continue;
                }
                if !std::mem::replace(&mut is_counted, true) {
                    panel.count(&self.cells, &mut self.reading, &mut self.panel_counts);
                }
                let mut table = &self.panel_counts;
                if let Some(place) = place {
                    let faster: usize = family[..place].iter().map(|&v| self.levels(v)).product();
                    let shape = [table.len() * LANES, summed, faster * panel.levels * LANES];
                    self.margin.resize(table.len() / summed, [0; LANES]);
                    sum_over(table.as_flattened(), shape, self.margin.as_flattened_mut());
                    table = &self.margin;
                }
                let fits = self.judge.fits(table, levels, &with_room);
                additions.extend(panel.variables[..with_room.len()].iter().copied().zip(fits));
            }
        }
        let mut unpanelled = self.offers[offer].variables.clone();
        unpanelled.retain(|&v| self.levels(v) > MOST_LEVELS);
        for ((&place, summed), additions) in left_out.iter().zip(summed).zip(&mut all) {
            self.complete(
                &without(family, place),
                &unpanelled,
                most * summed as f64 / possible,
                additions,
            );
        }
        all
    }

    /// Adds the `unpanelled` candidates that have at `most` so many levels, and tidies the `additions`.
    fn complete(
        &mut self,
        family: &[usize],
        unpanelled: &[usize],
        most: f64,
        additions: &mut Vec<(usize, Fit)>,
    ) {
        for (candidate, fit) in additions.iter_mut() {
            *fit = self.less_copies(
                self.less_copies(*fit, &[*candidate]),
                &family[..family.len() - 1],
            );
        }
        for &candidate in unpanelled {
            if self.levels(candidate) as f64 <= most {
                additions.push((candidate, self.fit(&[&[candidate], family].concat())));
            }
        }
        additions.retain(|(candidate, _)| !family.contains(candidate));
        additions.sort_unstable_by_key(|&(candidate, _)| candidate);
        additions.shrink_to_fit();
    }

    /// Finds each row's cell, with the node's level varying slowest. Returns the number of the parents'
    /// combinations, whether they occur or not, and of the node's levels.
    fn tabulate(&mut self, family: &[usize]) -> (f64, usize) {
        let axes = Vec::from_iter(family.iter().map(|&v| (self.variables[v], self.levels(v))));
        self.cells.locate(self.judge.rows, &axes);
        let (&(_, levels), parents) = axes.split_last().expect("a family has its node");
        // Knowledge can require more parents than the rows support.
        let possible: f64 = parents.iter().map(|axis| axis.1 as f64).product();
        (possible.min(f32::MAX.into()), levels)
    }
}

/// For each variable, whether an earlier one divides the rows in just the same way.
fn copies(variables: &[&Categories]) -> Vec<bool> {
    let partition = |variable: &Categories| {
        let mut first_rows = [u32::MAX; 256];
        let codes = variable.codes().iter().zip(0..);
        Vec::from_iter(codes.map(|(&code, row)| {
            let first = &mut first_rows[usize::from(code)];
            *first = row.min(*first);
            *first
        }))
    };
    let mut seen = FxHashSet::default();
    variables
        .iter()
        .map(|variable| !seen.insert(FxBuildHasher.hash_one(partition(variable))))
        .collect()
}
