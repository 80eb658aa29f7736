//! Timing whole processes of stabsel, and peers without their start-up.

use std::fs::File;
use std::io::{BufWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use stabsel::Outcome;
use stabsel::dataset::{Table, Values};
use stabsel::resample::Seed;
use tempfile::TempDir;
use wait4::Wait4;

use super::Options;
use crate::process::{output, release_binary};
use crate::verdict::Verdict;

/// A timing is the best of three, or of fewer once they have taken this many seconds.
const PATIENCE: f64 = 10.0;

pub(super) struct Bench {
    options: Options,
    binary: PathBuf,
    folder: TempDir,
    pub(super) seed: Seed,
    pub(super) verdict: Verdict,
}

/// The best run of one command.
pub(super) struct Ours {
    pub(super) seconds: f64,
    pub(super) megabytes: f64,
    pub(super) outcome: Outcome,
}

/// The last line that a peer's script prints.
#[derive(Deserialize)]
pub(super) struct Theirs<Answer> {
    peer: String,
    pub(super) seconds: f64,
    #[serde(flatten)]
    pub(super) answer: Answer,
}

impl<Answer: DeserializeOwned> Theirs<Answer> {
    pub(super) fn from(script: &mut Command) -> Result<Self> {
        let printed = output(script)?;
        let last = printed.trim_end().lines().next_back();
        Ok(serde_json::from_str(
            last.context("the peer printed nothing")?,
        )?)
    }
}

/// How good the two answers are.
pub(super) struct Accuracy {
    pub(super) text: String,
    pub(super) is_no_worse: bool,
}

impl Accuracy {
    /// Two F1 scores, of which ours may trail by no more than chance on one data set.
    pub(super) fn f1(ours: f64, theirs: f64) -> Self {
        Self {
            text: format!("F1 {ours:.3} against {theirs:.3}"),
            is_no_worse: ours >= theirs - 0.01,
        }
    }
}

impl Bench {
    pub(super) fn new(options: Options) -> Result<Self> {
        let fresh = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() % 1_000_000;
        let seed = Seed(options.seed.unwrap_or(fresh));
        println!("seed {}", seed.0);
        Ok(Self {
            options,
            binary: release_binary()?,
            folder: TempDir::new()?,
            seed,
            verdict: Verdict::default(),
        })
    }

    pub(super) fn wants(&self, row: &str) -> bool {
        let Options { only, skip, .. } = &self.options;
        let mentions = |parts: &[String]| parts.iter().any(|part| row.contains(part.as_str()));
        (only.is_empty() || mentions(only)) && !mentions(skip)
    }

    /// The path of a scratch file.
    pub(super) fn scratch(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes `table` with six decimals, as measurements usually come.
    pub(super) fn write(&self, table: &Table) -> Result<PathBuf> {
        let mut columns = table.columns().to_vec();
        for column in &mut columns {
            if let Values::Numeric(numbers) = &mut column.values {
                numbers
                    .iter_mut()
                    .for_each(|x| *x = (*x * 1e6).round() / 1e6);
            }
        }
        let path = self.scratch("data.csv");
        Table::new(columns)?.write_csv(BufWriter::new(File::create(&path)?))?;
        Ok(path)
    }

    /// Times `stabsel ARGUMENTS DATA` on one thread.
    pub(super) fn time(&self, arguments: &[&str], data: &Path) -> Result<Ours> {
        self.time_on(1, arguments, data)
    }

    pub(super) fn time_on(&self, threads: usize, arguments: &[&str], data: &Path) -> Result<Ours> {
        let mut command = Command::new(&self.binary);
        command
            .args(arguments)
            .arg(data)
            .args(["--quiet", "--format", "json", "--threads"]);
        command
            .arg(threads.to_string())
            // Cargo sets it for this program. A user's loader does not search those folders.
            .env_remove("LD_LIBRARY_PATH")
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut times, mut json, mut bytes) = (Vec::new(), String::new(), 0);
        while times.len() < 3 && times.iter().sum::<f64>() <= PATIENCE {
            json.clear();
            let start = Instant::now();
            let mut child = command.spawn()?;
            child
                .stdout
                .take()
                .context("no pipe")?
                .read_to_string(&mut json)?;
            let end = child.wait4()?;
            times.push(start.elapsed().as_secs_f64());
            ensure!(end.status.success(), "{command:?} failed");
            bytes = end.rusage.maxrss;
        }
        Ok(Ours {
            seconds: times.into_iter().fold(f64::INFINITY, f64::min),
            megabytes: bytes as f64 / 1e6,
            outcome: Outcome::from_json(&json)?,
        })
    }

    /// Prints a row, which holds if we are `target` times as fast and no less accurate.
    pub(super) fn compare<A>(
        &mut self,
        row: &str,
        target: f64,
        ours: &Ours,
        theirs: &Theirs<A>,
        accuracy: Accuracy,
    ) {
        let ratio = theirs.seconds / ours.seconds;
        self.verdict.check(
            ratio >= target && accuracy.is_no_worse,
            format!(
                "{row}: {:.4} s, {} {:.4} s, {ratio:.1}× (target {target}×); {}",
                ours.seconds, theirs.peer, theirs.seconds, accuracy.text
            ),
        );
    }
}
