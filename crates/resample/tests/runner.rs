//! Row plans and the runner, through the public interface.

use std::collections::BTreeSet;
use std::sync::Mutex;

use dataset::Column;
use resample::*;

/// Selects the rows in view that are multiples of the setting, and fails if it sees `poison`.
struct Multiples {
    poison: Option<u32>,
}

const SOUND: Multiples = Multiples { poison: None };

impl Learner for Multiples {
    type Setting = u32;
    type Prepared = Vec<u32>;

    fn prepare(&self, view: View<'_>) -> Result<Vec<u32>, Failure> {
        match self.poison {
            Some(row) if view.rows().contains(&row) => Err(Failure::Fit("of poison".into())),
            _ => Ok(view.rows().to_vec()),
        }
    }

    fn fit(&self, rows: &Vec<u32>, step: &u32, _: &mut Context) -> Fit {
        let multiples = rows.iter().filter(|&row| row % step == 0);
        Ok(multiples
            .map(|&row| (Item::from(row % 7), (row % 2) as u8))
            .collect())
    }
}

fn plan(scheme: Scheme, fraction: f64, subsamples: u32) -> RowPlan {
    RowPlan::new(Population::of(100), scheme, fraction, subsamples).unwrap()
}

fn labels(label: impl Fn(u32) -> u32) -> Column {
    Column::numeric("label", (0..100).map(|row| label(row).into()).collect())
}

/// A pilot and a main round.
fn two_rounds(runner: &mut Runner<'_>) -> Result<Vec<Counts>, Error> {
    let plan = plan(Scheme::DisjointPairs, 0.3, 40);
    let round = |stage, draws| Round {
        stage,
        draws,
        ..Round::main(&plan, &[9, 4])
    };
    runner.run(&SOUND, round(Stage::Pilot, 0..2))?;
    runner.run(&SOUND, round(Stage::Main, 2..20))
}

#[test]
fn work_beside_a_round_runs_once_on_several_threads_and_changes_no_count() {
    let plan = plan(Scheme::DisjointPairs, 0.3, 40);
    let round = || Round::main(&plan, &[9, 4]);
    let expected = Runner::default().run(&SOUND, round()).unwrap();
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let seen = Mutex::new(Vec::new());
        let meanwhile = |so_far: Vec<Counts>| seen.lock().unwrap().push(so_far[0].succeeded());
        let counts = pool.install(|| Runner::default().run_beside(&SOUND, round(), meanwhile));
        let seen = seen.into_inner().unwrap();
        assert_eq!(
            (counts.unwrap(), seen.len()),
            (expected.clone(), threads - 1)
        );
        assert!(seen.iter().all(|&fits| fits < 40));
    }
}

#[test]
fn disjoint_pairs_share_no_row() {
    for draw in 0..20 {
        let halves = plan(Scheme::DisjointPairs, 0.29, 40).draw(Seed(3), draw);
        assert_eq!([halves[0].len(), halves[1].len()], [29, 29]);
        assert_eq!(BTreeSet::from_iter(halves.concat()).len(), 58);
    }
}

#[test]
fn every_row_is_as_likely() {
    for scheme in [Scheme::Subsample, Scheme::Bootstrap] {
        let plan = plan(scheme, 0.5, 2000);
        let mut times = [0; 100];
        for rows in (0..2000).flat_map(|draw| plan.draw(Seed(1), draw)) {
            assert!(rows.is_sorted() && rows.len() == 50);
            rows.iter().for_each(|&row| times[row as usize] += 1);
        }
        assert!(
            times.iter().all(|times| (870..1130).contains(times)),
            "{times:?}"
        );
    }
}

#[test]
fn balanced_subsamples_take_turns_to_leave_each_row_out() {
    let strata = labels(|row| u32::from(row < 20));
    let population = Population::new(100, None, Some(&strata)).unwrap();
    let plan = RowPlan::new(population, Scheme::Subsample, 0.9, 20)
        .unwrap()
        .balanced();
    let all = Vec::from_iter((0..20).flat_map(|draw| plan.draw(Seed(1), draw)));
    assert!(
        all.iter()
            .all(|rows| rows.len() == 90 && rows[17] < 20 && rows[18] >= 20)
    );
    for round in all.chunks(10) {
        assert!((0..100).all(|row| round.iter().filter(|rows| !rows.contains(&row)).count() == 1));
    }
    assert_eq!(BTreeSet::from_iter(&all).len(), 20);

    let uneven = RowPlan::new(Population::of(41), Scheme::Subsample, 0.9, 10);
    let uneven = uneven.unwrap().balanced();
    let round = Vec::from_iter((0..10).flat_map(|draw| uneven.draw(Seed(1), draw)));
    assert!((0..41).all(|row| round.iter().filter(|rows| !rows.contains(&row)).count() == 1));
}

#[test]
fn groups_stay_whole_and_strata_keep_their_share() {
    let (group, strata) = (labels(|row| row / 5), labels(|row| u32::from(row < 20)));
    let population = Population::new(100, Some(&group), Some(&strata)).unwrap();
    let folds = population.folds(4, &mut Seed(1).stream(Purpose::Folds, 0, 0));
    assert_eq!(BTreeSet::from_iter(folds.concat()).len(), 100);
    let plan = RowPlan::new(population, Scheme::DisjointPairs, 0.5, 20).unwrap();
    for rows in (0..10)
        .flat_map(|draw| plan.draw(Seed(1), draw))
        .chain(folds)
    {
        assert!(
            rows.chunks(5)
                .all(|group| group[0] % 5 == 0 && group[4] == group[0] + 4)
        );
        assert_eq!(5 * rows.iter().filter(|&&row| row < 20).count(), rows.len());
    }
}

#[test]
fn a_group_in_two_strata_is_refused() {
    let spanning = Population::new(
        100,
        Some(&labels(|row| row / 5)),
        Some(&labels(|row| row % 2)),
    );
    assert!(matches!(
        spanning,
        Err(Error::GroupSpansStrata { row: 2, .. })
    ));
}

#[test]
fn counts_and_agreement_match_a_plain_tally() {
    let plan = plan(Scheme::DisjointPairs, 0.3, 40);
    let round = Round {
        fixed: &[2],
        ..Round::main(&plan, &[9])
    };
    let counts = &Runner::default().run(&SOUND, round).unwrap()[0];

    let context = &mut Runner::default().lone_context();
    let (mut times, mut expected) = ([0; 7], Agreement::default());
    for draw in 0..20 {
        let halves = plan.draw(Seed::default(), draw);
        let [a, b] = [0, 1].map(|half| {
            let mut items = SOUND
                .fit(&halves[half], &9, context)
                .unwrap()
                .items()
                .to_vec();
            items
                .iter()
                .for_each(|&(item, _)| times[item as usize] += 1);
            items.retain(|&(item, _)| item != 2);
            items
        });
        expected.pairs += 1;
        expected.shared += a.iter().filter(|x| b.iter().any(|y| y.0 == x.0)).count() as u64;
        expected.shared_alike += a.iter().filter(|x| b.contains(x)).count() as u64;
        expected.sum += (a.len() + b.len()) as u64;
        expected.product += (a.len() * b.len()) as u64;
    }
    assert_eq!(counts.agreement(), expected);
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|item| counts.count(item)), times);
}

#[test]
fn a_failed_fit_is_never_a_vote() {
    let learner = Multiples { poison: Some(0) };
    let run = |fraction| {
        let plan = plan(Scheme::Subsample, fraction, 400);
        Runner::default()
            .run(&learner, Round::main(&plan, &[1]))
            .unwrap()
            .remove(0)
    };
    let rare = run(0.05);
    assert!(rare.failed() > 0 && rare.failed() + rare.succeeded() == 400);
    assert!(rare.check_failures().unwrap()[0].ends_with("because of poison"));
    let common = run(0.8);
    assert_eq!(common.proportion(3), 1.0);
    assert!(matches!(
        common.check_failures(),
        Err(Error::TooManyFailures { .. })
    ));
}

#[test]
fn merged_shards_give_the_whole_run() {
    let whole = two_rounds(&mut Runner::default());
    for total in [1, 3, 7, 30] {
        let mut merged = Ledger::default();
        for index in (1..=total).rev() {
            let shard = format!("{index}/{total}").parse().unwrap();
            let mut runner = Runner::default().sharded(Some(shard));
            assert_eq!(two_rounds(&mut runner), Err(Error::ShardComplete));
            merged.merge(runner.ledger()).unwrap();
        }
        let mut runner = Runner::default().resuming(merged.clone());
        assert_eq!(two_rounds(&mut runner), whole);
        assert_eq!(runner.ledger(), &merged, "nothing was left to fit");
    }
}

#[test]
fn a_run_resumes_from_any_saved_ledger() {
    struct Saver(Mutex<Vec<Ledger>>);
    impl Observer for Saver {
        fn save(&self, ledger: &Ledger) -> Result<(), String> {
            self.0.lock().unwrap().push(ledger.clone());
            Ok(())
        }
    }
    let saver = Saver(Mutex::default());
    let whole = two_rounds(&mut Runner::default().watched(&saver, Cancel::default()));
    let saved = saver.0.into_inner().unwrap();
    assert_eq!(saved.len(), 20);
    for ledger in saved {
        assert_eq!(two_rounds(&mut Runner::default().resuming(ledger)), whole);
    }
}

#[test]
fn a_cancelled_run_stops() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert_eq!(
        two_rounds(&mut Runner::default().watched(&(), cancel)),
        Err(Error::Cancelled)
    );
}
