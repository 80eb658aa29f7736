//! What "beyond chance" means, for any learner and any margins: the learner selects more in the
//! data than in copies whose columns are shuffled apart.

use numerics::special::{Tails, beta_tails, gamma_tails};
use resample::Population;

/// The items that false alarms at one point may return, on average.
const FALSE_ITEMS: f64 = 0.025;

/// A shuffle of groups loses some of the dependence among rows, so what it gives counts this many
/// times.
const CAUTION: f64 = 2.0;

/// Whether `found` items are more than chance gives, where `in_shuffle(k)` counts those in the kth
/// shuffled copy of the `population`. It asks for copies only until the answer is clear, which
/// usually takes one.
///
/// On noise, each item of the data and of k copies lies in the data with probability 1/(k + 1). A
/// false alarm would return all `found` items, so the binomial test's level falls with their number.
pub fn beats_chance<E>(
    found: usize,
    population: &Population,
    mut in_shuffle: impl FnMut(u64) -> Result<usize, E>,
) -> Result<bool, E> {
    let (found, mut by_chance) = (found as f64, 0.0);
    let weight = population.groups().map_or(1.0, |_| CAUTION);
    let level = FALSE_ITEMS / found;
    for shuffle in (0..FALSE_ITEMS.recip() as u64).take_while(|_| found > 0.0) {
        by_chance += weight * in_shuffle(shuffle)? as f64;
        let copies = shuffle as f64 + 1.0;
        if beta_tails(
            Tails::from_lower(1.0 / (copies + 1.0)),
            found,
            by_chance + 1.0,
        )
        .lower
            <= level
        {
            return Ok(true);
        }
        // Endless copies would make the count Poisson. Stop if even its lowest likely mean is too high.
        let lowest = (by_chance - 2.0 * (weight * by_chance).sqrt()) / copies;
        if gamma_tails(lowest, found).lower > level {
            break;
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(found: usize, by_chance: usize) -> (bool, u64) {
        let mut copies = 0;
        let count = |_| {
            copies += 1;
            Ok::<_, ()>(by_chance)
        };
        (
            beats_chance(found, &Population::of(10), count).unwrap(),
            copies,
        )
    }

    #[test]
    fn a_clear_answer_takes_one_copy_and_a_lone_item_many() {
        assert_eq!(verdict(30, 1), (true, 1));
        assert_eq!(verdict(300, 310), (false, 1));
        assert_eq!(verdict(0, 0), (false, 0));
        // 3 × (1/5)³ is the first that is within the budget.
        assert_eq!(verdict(3, 0), (true, 4));
        assert!(matches!(verdict(1, 0), (true, 39..=40)));
    }
}
