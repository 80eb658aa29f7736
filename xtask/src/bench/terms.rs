//! The default selection beside IPSS, and on the tables that are most awkward for it.

use anyhow::Result;
use stabsel::dataset::{Column, Factor, Table};
use stabsel::simulate::regression::{Design, Options, Shape, generate};

use super::engines::Case;
use super::harness::{Bench, Theirs};
use crate::calibrate::{Draw, LITERATURE};
use crate::peers::IPSS;
use crate::samples::Draws;

const SELECT: [&str; 2] = ["select", "--response=y"];

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    beside_ipss(bench)?;
    wide_boost(bench)?;

    let zaga = [&SELECT[..], &["--family=ZAGA"]].concat();
    within(bench, "select ZAGA, 67,000 rows", 5.0, &zaga, claims)?;
    within(bench, "select, a factor of 200 levels", 3.0, &SELECT, sites)?;

    let smooths = Vec::from_iter((1..=200).map(|j| format!("pb(x{j})"))).join(" + ");
    let smooths = [&SELECT[..], &["--mu-scope", &smooths]].concat();
    within(bench, "select among 200 smooths", 3.0, &smooths, |bench| {
        simulated(bench, [500, 200], |of| of.shape = Shape::Smooth)
    })?;

    let tune = ["tune", "--mu=y~pb(x1)", "--try=family=NO,GA,BCTo"];
    within(bench, "tune over three families", 1.0, &tune, |bench| {
        let family = "BCTo".parse()?;
        simulated(bench, [7000, 5], |of| of.family = family)
    })?;

    for shape @ [rows, columns] in [[1000, 1000], [10_000, 100], [100_000, 10]] {
        let row = format!("select, a million cells, {rows} × {columns}");
        within(bench, &row, 10.0, &SELECT, |bench| {
            simulated(bench, shape, |of| {
                (of.design, of.strength) = (Design::Autoregressive, 0.2);
                of.terms = [(columns / 2).min(30), 3, 0, 0];
            })
        })?;
    }
    Ok(())
}

/// Each program with its own defaults. IPSS selects for the mean alone, and so do we.
fn beside_ipss(bench: &mut Bench) -> Result<()> {
    for (design, _) in &LITERATURE {
        let row = format!("select q-values, {}", design.name);
        if !bench.wants(&row) {
            continue;
        }
        let mut data = (design.make)(&mut Draw::new(bench.seed, 1.0))?;
        data.truth.retain(|term| term.starts_with("mu "));
        let flag = match data.flags["family"].as_str() {
            Some(family) => format!("--family={family}"),
            None => "--sigma-scope=~1".to_owned(),
        };
        let case = Case::new(bench, row, (&data.table, data.truth), &[&flag])?;
        let theirs = Theirs::from(IPSS.script("ipss_terms.py")?.arg(&case.data))?;
        case.compare(bench, 20.0, &theirs)?;
    }
    Ok(())
}

fn wide_boost(bench: &mut Bench) -> Result<()> {
    let row = "boost, 100 × 10,000";
    if bench.wants(row) {
        let table = simulated(bench, [100, 10_000], |of| {
            (of.terms, of.strength) = ([3, 0, 0, 0], 1.0);
        })?;
        let data = bench.write(&table)?;
        let select = bench.time(&SELECT, &data)?.seconds;
        let boost = bench.time(&["boost", "--response=y"], &data)?.seconds;
        let cost = boost / select;
        let text = format!("{row}: {boost:.2} s, {cost:.1}× select (at most 10×)");
        bench.verdict.check(cost <= 10.0, text);
    }
    Ok(())
}

fn within(
    bench: &mut Bench,
    row: &str,
    most: f64,
    arguments: &[&str],
    table: impl FnOnce(&Bench) -> Result<Table>,
) -> Result<()> {
    if bench.wants(row) {
        let seconds = bench
            .time(arguments, &bench.write(&table(bench)?)?)?
            .seconds;
        let text = format!("{row}: {seconds:.2} s (at most {most} s)");
        bench.verdict.check(seconds <= most, text);
    }
    Ok(())
}

fn simulated(
    bench: &Bench,
    [rows, candidates]: [usize; 2],
    change: impl FnOnce(&mut Options),
) -> Result<Table> {
    let mut options = Options {
        rows,
        candidates,
        ..Options::default()
    };
    change(&mut options);
    Ok(generate(&options, bench.seed)?.table)
}

/// Insurance claims, of which about one policy in fourteen has any.
fn claims(bench: &Bench) -> Result<Table> {
    let zaga = "ZAGA".parse()?;
    let names = [
        "y", "value", "exposure", "years", "make", "body", "sex", "area", "age",
    ];
    let table = Draws::new(bench.seed).table(67_000, names, |draws| {
        let (value, exposure) = ((0.6 * draws.normal()).exp(), draws.uniform());
        let [years, make, body, sex, area, age] =
            [4, 4, 13, 2, 6, 6].map(|k| draws.level(k) as f64);
        let odds = (3.2 - 1.8 * exposure + 0.08 * age).exp();
        let mean = (8.0 - 0.5 * exposure + 0.06 * area).exp();
        let y = draws.of(zaga, &[mean, 1.2, odds / (1.0 + odds)]);
        [y, value, exposure, years, make, body, sex, area, age]
    })?;
    with_factors_from(4, table)
}

fn sites(bench: &Bench) -> Result<Table> {
    let mut draws = Draws::new(bench.seed);
    let effects = draws.normals(200, 0.7);
    let names = ["y", "a", "b", "c", "d", "e", "f", "g", "h", "site"];
    let table = draws.table(2000, names, |draws| {
        let (mut row, site) = (names.map(|_| draws.normal()), draws.level(200));
        row[0] += 0.3 * (row[1] + row[2] + row[3]) + effects[site];
        row[9] = site as f64;
        row
    })?;
    with_factors_from(9, table)
}

/// Gives the columns from `first` on labels that cannot be read as numbers.
fn with_factors_from(first: usize, table: Table) -> Result<Table> {
    let mut columns = table.into_columns();
    for column in &mut columns[first..] {
        let mut factor = Factor::from_numbers(column.numbers().unwrap_or_default());
        factor.levels.iter_mut().for_each(|of| of.insert(0, 'L'));
        *column = Column::categorical(&column.name, factor);
    }
    Ok(Table::new(columns)?)
}
