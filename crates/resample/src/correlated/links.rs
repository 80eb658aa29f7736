//! The graph that links the columns whose |correlation| reaches a bound.

use std::ops::ControlFlow;

use super::Correlations;
use crate::{Cancel, Failure};

/// A graph is sparse if it has no more than this share of the possible links.
const SPARSE: f64 = 0.125;

/// A link, seen from one of its ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link {
    pub other: u32,
    /// The signed correlation.
    pub r: f64,
}

/// Each column's links at `bound`, in ascending order. They serve any higher bound too.
#[derive(Debug, Clone)]
pub(super) struct Links {
    bound: f64,
    of: Vec<Vec<Link>>,
}

impl Correlations {
    /// Whether two columns, whose correlation is `r`, are linked at `bound`.
    pub(super) fn are_linked(&self, first: usize, second: usize, r: f64, bound: f64) -> bool {
        let varies = |column: usize| self.scales[column].length > 0.0;
        r.abs() >= bound && first != second && varies(first) && varies(second)
    }

    /// Visits each pair that is linked at `bound` once, with its correlation.
    pub(super) fn for_each_link(&self, bound: f64, mut visit: impl FnMut(usize, usize, f64)) {
        let _ = self.try_for_each_link(bound, &Cancel::default(), |earlier, later, r| {
            visit(earlier, later, r);
            ControlFlow::Continue(())
        });
    }

    /// The same, until `visit` or `cancel` ends it.
    fn try_for_each_link(
        &self,
        bound: f64,
        cancel: &Cancel,
        mut visit: impl FnMut(usize, usize, f64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for band in self.triangle() {
            if cancel.check().is_err() {
                return ControlFlow::Break(());
            }
            for (later, row) in band.rows() {
                for (earlier, &r) in row[..later].iter().enumerate() {
                    if self.are_linked(earlier, later, r, bound) {
                        visit(earlier, later, r)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether the graph at `bound` is held. The first that is sparse enough is kept, so that along
    /// a rising grid no correlation is computed again.
    pub(super) fn holds_links(&self, bound: f64, cancel: &Cancel) -> Result<bool, Failure> {
        if let Some(held) = self.links.get() {
            return Ok(held.bound <= bound);
        }
        let mut of = vec![Vec::new(); self.columns()];
        let mut room = (self.most_held / 2).min((SPARSE * of.len().pow(2) as f64) as usize) / 2;
        let search = self.try_for_each_link(bound, cancel, |earlier, later, r| {
            if room == 0 {
                return ControlFlow::Break(());
            }
            room -= 1;
            for (column, other) in [(earlier, later as u32), (later, earlier as u32)] {
                of[column].push(Link { other, r });
            }
            ControlFlow::Continue(())
        });
        cancel.check()?;
        Ok(search.is_continue() && self.links.set(Links { bound, of }).is_ok())
    }

    /// Visits each column in order, with its links at `bound`.
    pub(super) fn for_each_neighbourhood(
        &self,
        bound: f64,
        cancel: &Cancel,
        mut visit: impl FnMut(usize, &[Link]),
    ) -> Result<(), Failure> {
        let mut own = Vec::new();
        let mut offer = |column, links: &mut dyn Iterator<Item = Link>| {
            own.clear();
            own.extend(links);
            visit(column, &own);
            cancel.check()
        };
        if self.holds_links(bound, cancel)? {
            for (column, links) in self
                .links
                .get()
                .iter()
                .flat_map(|held| &held.of)
                .enumerate()
            {
                let links = links.iter().copied();
                offer(column, &mut links.filter(|link| link.r.abs() >= bound))?;
            }
            return Ok(());
        }
        for band in self.bands() {
            for (column, row) in band.rows() {
                let all = (0..).zip(row).map(|(other, &r)| Link { other, r });
                let holds = |to: &Link| self.are_linked(column, to.other as usize, to.r, bound);
                offer(column, &mut all.filter(holds))?;
            }
        }
        Ok(())
    }
}
