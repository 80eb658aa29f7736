//! The rows to draw from, with their groups and strata.

use std::hash::Hash;

use dataset::{Column, Values};
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::{Error, Stream};

/// The units that subsamples and folds are made of: rows, or whole groups of rows.
#[derive(Debug, Clone)]
pub struct Population {
    rows: usize,
    /// Each group's rows. Without groups, a unit is a row.
    groups: Option<Vec<Vec<u32>>>,
    /// Each stratum's units.
    strata: Vec<Vec<u32>>,
}

impl Population {
    /// Independent rows.
    pub fn of(rows: usize) -> Self {
        Self {
            rows,
            groups: None,
            strata: vec![(0..rows as u32).collect()],
        }
    }

    /// Rows that are drawn in whole groups, or in proportion to their strata, or both.
    pub fn new(
        rows: usize,
        group: Option<&Column>,
        strata: Option<&Column>,
    ) -> Result<Self, Error> {
        let groups = group.map(labels).transpose()?.map(members);
        let strata = match (strata, &groups) {
            (None, None) => return Ok(Self::of(rows)),
            (None, Some(groups)) => vec![(0..groups.len() as u32).collect()],
            (Some(column), None) => members(labels(column)?),
            (Some(column), Some(groups)) => members(strata_of_groups(column, groups)?),
        };
        Ok(Self {
            rows,
            groups,
            strata,
        })
    }

    /// Rows that are drawn together where they share a label, and a stratum if there are `strata`.
    pub(crate) fn labelled(groups: &[u32], strata: Option<&Column>) -> Result<Self, Error> {
        let within = strata.map_or(Ok(vec![0; groups.len()]), labels)?;
        let groups = members(groups.iter().zip(&within));
        Ok(Self {
            rows: within.len(),
            strata: members(groups.iter().map(|rows| within[rows[0] as usize])),
            groups: Some(groups),
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Each group's rows, if rows are grouped.
    pub fn groups(&self) -> Option<&[Vec<u32>]> {
        self.groups.as_deref()
    }

    /// The number of groups, or of rows if there are none.
    pub fn units(&self) -> usize {
        self.groups.as_ref().map_or(self.rows, Vec::len)
    }

    /// Splits all rows at random into `count` folds of nearly equal size.
    pub fn folds(&self, count: usize, stream: &mut Stream) -> Vec<Vec<u32>> {
        self.disjoint(self.units(), count, stream)
    }

    /// The rows that are `kept`, and for each a row that could stand in for it in a column that
    /// depends on no other. Whole groups stand in for groups of about their size, so that the column
    /// keeps its dependence within groups.
    pub fn shuffled(&self, kept: impl Fn(u32) -> bool, stream: &mut Stream) -> [Vec<u32>; 2] {
        let Some(groups) = &self.groups else {
            let rows = Vec::from_iter((0..self.rows as u32).filter(|&row| kept(row)));
            let mut donors = rows.clone();
            donors.shuffle(stream);
            return [rows, donors];
        };
        let kept =
            |group: &Vec<u32>| Vec::from_iter(group.iter().copied().filter(|&row| kept(row)));
        let mut groups = Vec::from_iter(groups.iter().map(kept).filter(|group| !group.is_empty()));
        groups.sort_by_key(Vec::len);
        let mut others = Vec::from_iter(&groups);
        others
            .sort_by_cached_key(|group| group.len() as u64 * stream.random_range(1 << 30..1 << 31));
        let mut donors = Vec::with_capacity(self.rows);
        for (group, other) in groups.iter().zip(others) {
            // Two columns may get the same group, whose rows must then not line up.
            let start = stream.random_range(0..other.len());
            donors.extend(other.iter().cycle().skip(start).take(group.len()));
        }
        [groups.concat(), donors]
    }

    /// Draws `size` distinct units and deals them into `parts` sets of rows.
    pub(crate) fn disjoint(&self, size: usize, parts: usize, stream: &mut Stream) -> Vec<Vec<u32>> {
        let drawn = self.drawn(size, stream);
        let deal = |part| self.rows_of(drawn.iter().copied().skip(part).step_by(parts));
        (0..parts).map(deal).collect()
    }

    /// The rows outside one of the [folds](Self::folds) that a like stream gives.
    pub(crate) fn all_but(&self, fold: usize, count: usize, stream: &mut Stream) -> Vec<u32> {
        let units = self.drawn(self.units(), stream).into_iter().enumerate();
        self.rows_of(units.filter(|of| of.0 % count != fold).map(|of| of.1))
    }

    /// `size` distinct units, stratum by stratum.
    fn drawn(&self, size: usize, stream: &mut Stream) -> Vec<u32> {
        let mut drawn = Vec::with_capacity(size);
        for (stratum, share) in self.strata.iter().zip(self.shares(size, stream)) {
            let mut units = stratum.clone();
            drawn.extend_from_slice(units.partial_shuffle(stream, share).0);
        }
        drawn
    }

    /// Draws `size` units with replacement.
    pub(crate) fn with_replacement(&self, size: usize, stream: &mut Stream) -> Vec<u32> {
        let mut drawn = Vec::with_capacity(size);
        for (stratum, share) in self.strata.iter().zip(self.shares(size, stream)) {
            drawn.extend((0..share).map(|_| stratum[stream.random_range(0..stratum.len())]));
        }
        self.rows_of(drawn.into_iter())
    }

    /// Each stratum's part of `size`. Systematic rounding keeps the total exact and every part
    /// within one unit of proportional.
    fn shares(&self, size: usize, stream: &mut Stream) -> Vec<usize> {
        let total = self.units() as u64;
        let mut carry = stream.random_range(0..total.max(1));
        let share = |stratum: &Vec<u32>| {
            carry += size as u64 * stratum.len() as u64;
            let share = carry / total.max(1);
            carry -= share * total;
            share as usize
        };
        self.strata.iter().map(share).collect()
    }

    /// The units' rows in ascending order, which makes gathering them a forward scan.
    fn rows_of(&self, units: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut times = vec![0_u32; self.rows];
        let mut total = 0;
        for unit in units {
            let own = [unit];
            let rows = self.groups().map_or(&own[..], |all| &all[unit as usize]);
            rows.iter().for_each(|&row| times[row as usize] += 1);
            total += rows.len();
        }
        // Writing every row and advancing by its count avoids a branch that cannot be predicted.
        let mut rows = vec![0; total + 1];
        let mut next = 0;
        for (row, times) in (0..).zip(times) {
            rows[next] = row;
            if times > 1 {
                rows[next..next + times as usize].fill(row);
            }
            next += times as usize;
        }
        rows.truncate(total);
        rows
    }
}

/// A number for each row that is equal where the cells are.
fn labels(column: &Column) -> Result<Vec<u64>, Error> {
    if let Some(row) = (0..column.rows()).find(|&row| column.is_missing(row)) {
        return Err(Error::MissingLabel {
            column: column.name.clone(),
            row: row + 1,
        });
    }
    Ok(match &column.values {
        // Adding zero turns −0 into 0.
        Values::Numeric(numbers) => numbers.iter().map(|x| (x + 0.0).to_bits()).collect(),
        Values::Categorical(factor) => factor.codes.iter().map(|&code| code.into()).collect(),
    })
}

/// The positions that hold each label, in order of first appearance.
fn members(labels: impl IntoIterator<Item: Eq + Hash>) -> Vec<Vec<u32>> {
    let mut numbers = FxHashMap::default();
    let mut members: Vec<Vec<u32>> = Vec::new();
    for (position, label) in (0..).zip(labels) {
        let number = *numbers.entry(label).or_insert_with(|| {
            members.push(Vec::new());
            members.len() - 1
        });
        members[number].push(position);
    }
    members
}

fn strata_of_groups(strata: &Column, groups: &[Vec<u32>]) -> Result<Vec<u64>, Error> {
    let labels = labels(strata)?;
    let stratum = |rows: &Vec<u32>| {
        let first = labels[rows[0] as usize];
        match rows.iter().find(|&&row| labels[row as usize] != first) {
            None => Ok(first),
            Some(&row) => Err(Error::GroupSpansStrata {
                column: strata.name.clone(),
                row: row as usize + 1,
            }),
        }
    };
    groups.iter().map(stratum).collect()
}
