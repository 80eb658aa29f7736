//! Several additions for the cost of one, in a replicate with correlated draws.
//!
//! Draws spread each effect over a group of columns, whose members then all but tie. Single steps
//! would refit each of them to settle an order that is only the noise of the draw.

use resample::{Cancel, Failure};

use super::step::{Line, Step};
use super::{Direction, Prospect, Steps};
use crate::regression::fitted::Fitted;

/// Score statistics are trusted to rank additions while none hopes for more than this much a row.
const MOST_HOPE_PER_ROW: f64 = 1.0 / 3.0;

/// A term that hopes for less than this share of its price is left to single steps.
const LEAST_HOPE: f64 = 0.5;

/// A term joins a leap only if no other in it could account for this share of its effect.
const MOST_SHARED: f64 = 0.25;

impl<'a> Steps<'a> {
    /// Adds together at most `room` leaders among `additions`, which come most hopeful first. It
    /// gives no model unless each of them then pays its price.
    pub(super) fn leap(
        &self,
        model: &Fitted<'a>,
        additions: &[Prospect],
        room: usize,
        cancel: &Cancel,
    ) -> Result<Option<Fitted<'a>>, Failure> {
        // A leap is less careful than a step, so later drops must be free to undo it.
        if !(self.task.replicate.is_drawn() && self.screened && self.direction == Direction::Both) {
            return Ok(None);
        }
        let mut leaders = self.leaders(additions);
        leaders.truncate(room);
        let terms = Step::Add(leaders.clone()).applied_to(&model.candidates().collect::<Vec<_>>());
        if leaders.is_empty() || self.visited.contains(&terms) {
            return Ok(None);
        }
        let criterion = self.task.criterion;
        let is_sound = |trial: &Fitted<'a>| {
            let pays = |&term: &usize| {
                trial.credit(&[term], criterion).of(trial.wald(&[term]))
                    > trial.price_of(term, criterion)
            };
            trial.criterion(criterion) < model.criterion(criterion)
                && self.is_within_rows(trial)
                && leaders.iter().all(pays)
        };
        let trial = Fitted::attempt(self.task.replicate, terms, model.warm(), cancel)?;
        Ok(trial.filter(is_sound))
    }

    /// The terms of one column that stand well above their price, each for an effect of its own.
    fn leaders(&self, additions: &[Prospect]) -> Vec<usize> {
        let replicate = self.task.replicate;
        let most = MOST_HOPE_PER_ROW * replicate.rows() as f64;
        let trusted = LEAST_HOPE * self.task.criterion.k()..most;
        let lines = additions.iter().map_while(|(step, hope)| {
            let line = step.line(replicate.data())?;
            trusted.contains(hope).then_some((line, hope.sqrt()))
        });
        let mut leaders: Vec<(Line, f64)> = Vec::new();
        for (line, size) in lines {
            let is_apart = |&(other, its_size): &(Line, f64)| {
                line.overlap(other, replicate) * its_size < MOST_SHARED * size
            };
            if leaders.iter().all(is_apart) {
                leaders.push((line, size));
            }
        }
        leaders.into_iter().map(|(line, _)| line.term).collect()
    }
}
