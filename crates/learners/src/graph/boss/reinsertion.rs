//! Moving one node to its best place.

use resample::{Cancel, Failure};

use super::Order;
use crate::graph::score::{Change, Family, TOLERANCE};

/// A side of a node in the order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Earlier,
    Later,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Earlier => Self::Later,
            Self::Later => Self::Earlier,
        }
    }
}

/// Moves `node` to the place where the order scores best. Of equal places it takes the furthest
/// towards `drift`: such moves cost nothing, and open the way for those that gain. It looks no
/// further on a side once the score is more than `patience` below the best there.
pub(super) fn reinsert(
    order: &mut Order,
    node: usize,
    drift: Direction,
    patience: f64,
    cancel: &Cancel,
) -> Result<(), Failure> {
    let with = Slide::new(order, node, drift, cancel).best(Ties::Furthest, patience)?;
    let against =
        Slide::new(order, node, drift.opposite(), cancel).best(Ties::Nearest, patience)?;
    let is_better = against.gain > with.gain + TOLERANCE;
    let best = if is_better { against } else { with };
    order.shift(node, best.place);
    for (node, family) in best.refits {
        order.choose(node, family);
    }
    order.tidy();
    Ok(())
}

/// Which of the places that score alike is taken.
#[derive(Debug, Clone, Copy)]
enum Ties {
    Nearest,
    Furthest,
}

/// A place for the node, and what changes if it goes there.
struct Move {
    place: usize,
    gain: f64,
    /// New families, of which a node's last one counts.
    refits: Vec<(usize, Family)>,
}

/// A node that is swapped with one neighbour after another, on trial: the order stays as it is.
/// A swap changes the candidates of its two nodes alone, and most change the parents of neither.
struct Slide<'s, 'a> {
    order: &'s mut Order<'a>,
    cancel: &'s Cancel,
    node: usize,
    direction: Direction,
    /// The node's family at the place that it has reached.
    own: Family,
    reached: Move,
}

impl<'s, 'a> Slide<'s, 'a> {
    fn new(
        order: &'s mut Order<'a>,
        node: usize,
        direction: Direction,
        cancel: &'s Cancel,
    ) -> Self {
        Self {
            own: order.family(node),
            reached: Move {
                place: order.places[node],
                gain: 0.0,
                refits: Vec::new(),
            },
            order,
            cancel,
            node,
            direction,
        }
    }

    fn best(mut self, ties: Ties, patience: f64) -> Result<Move, Failure> {
        let constraints = self.order.families.constraints();
        let (mut place, mut gain, mut refits) = (self.reached.place, 0.0, 0);
        let mut own_stop = self.next_own_stop();
        loop {
            // Nothing changes between two stops, so all the places there score alike.
            let before_stop = self.last_place_before_stop(own_stop);
            let (margin, offered) = match ties {
                Ties::Nearest => (TOLERANCE, self.reached.place),
                Ties::Furthest => (-TOLERANCE, before_stop),
            };
            if self.reached.gain > gain + margin {
                place = offered;
                (gain, refits) = (gain.max(self.reached.gain), self.reached.refits.len());
            }
            self.reached.place = before_stop;
            let Some(other) = self.step() else { break };
            let is_behind = self.reached.gain < gain - patience;
            if is_behind || constraints.requires_adjacency(self.node, other) {
                break;
            }
            if self.order.matters_to(self.node)[other] {
                self.refit(other, self.order.family(other), self.node)?;
            }
            if own_stop == Some(self.reached.place) {
                self.own = self.refit(self.node, self.own, other)?;
                own_stop = self.next_own_stop();
            }
        }
        self.reached.refits.truncate(refits);
        let refits = self.reached.refits;
        Ok(Move {
            place,
            gain,
            refits,
        })
    }

    /// How far the node can go before any family changes.
    fn last_place_before_stop(&self, own_stop: Option<usize>) -> usize {
        let (nodes, place) = (self.order.nodes(), self.reached.place);
        let matters = self.order.matters_to(self.node);
        let is_passed = |&&other: &&usize| !matters[other];
        match self.direction {
            Direction::Earlier => {
                let ahead = nodes[own_stop.map_or(0, |stop| stop + 1)..place]
                    .iter()
                    .rev();
                place - ahead.take_while(is_passed).count()
            }
            Direction::Later => {
                let ahead = nodes[place + 1..own_stop.unwrap_or(nodes.len())].iter();
                place + ahead.take_while(is_passed).count()
            }
        }
    }

    /// Goes one place further, and returns the node that is passed.
    fn step(&mut self) -> Option<usize> {
        self.reached.place = match self.direction {
            Direction::Earlier => self.reached.place.checked_sub(1)?,
            Direction::Later => self.reached.place + 1,
        };
        self.order.nodes().get(self.reached.place).copied()
    }

    /// The next place at which the node loses a parent or meets a promising one.
    fn next_own_stop(&self) -> Option<usize> {
        let Order {
            families, places, ..
        } = &*self.order;
        let place_of = |change: &Change| places[change.parent()];
        match self.direction {
            Direction::Earlier => families.removals(self.own).iter().map(place_of).max(),
            Direction::Later => {
                let promising = families.additions(self.own).iter().map(place_of);
                promising.filter(|&place| place > self.reached.place).min()
            }
        }
    }

    /// Refits `child`, one of the two nodes just swapped, which has gained or lost the other one,
    /// `partner`, as a candidate.
    fn refit(&mut self, child: usize, old: Family, partner: usize) -> Result<Family, Failure> {
        let Order {
            families, places, ..
        } = &mut *self.order;
        let gains_partner = (child == self.node) == (self.direction == Direction::Later);
        let is_candidate = |v: usize| {
            std::hint::select_unpredictable(
                v == partner,
                gains_partner,
                places[v] < self.reached.place,
            )
        };
        let start = if gains_partner {
            old
        } else {
            families.without(old, partner)
        };
        let new = families.grow_shrink(start, is_candidate, self.cancel)?;
        self.reached.gain += families.score(new) - families.score(old);
        self.reached.refits.push((child, new));
        Ok(new)
    }
}
