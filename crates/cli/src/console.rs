//! Standard error: progress, notes, warnings and errors.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use stabsel::Error;
use stabsel::dataset::wording::printable;
use stabsel::resample::{Progress, Stage};

pub(crate) struct Console {
    quiet: bool,
    /// Draws itself only on a terminal.
    bar: ProgressBar,
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        let bar = match quiet {
            true => ProgressBar::hidden(),
            false => ProgressBar::no_length(),
        };
        Self { quiet, bar }
    }

    /// Shows a clock, for the work that counts no steps: preparing the data, or a lone search.
    pub(crate) fn start(&self) {
        if !self.bar.is_hidden() {
            self.bar.set_style(style("working, {elapsed}"));
            self.bar.enable_steady_tick(Duration::from_millis(500));
        }
    }

    pub(crate) fn progress(&self, progress: Progress) {
        if u64::from(progress.done) <= self.bar.position() {
            self.bar.reset();
        }
        if self.bar.length().is_none() {
            self.bar.set_style(style(match progress.stage {
                Stage::Fit => "{msg}: step {pos}, {elapsed}",
                _ => "{msg} {bar:30} {pos}/{len} subsamples, {eta} left",
            }));
        }
        self.bar.update(|bar| {
            bar.set_len(progress.total.into());
            bar.set_pos(progress.done.into());
        });
        self.bar.set_message(match progress.stage {
            Stage::Pilot => "pilot",
            Stage::Main | Stage::Fit => "fitting",
            Stage::Extension => "finishing",
        });
    }

    pub(crate) fn clear(&self) {
        self.bar.finish_and_clear();
    }

    pub(crate) fn inform(&self, text: &str) {
        if !self.quiet {
            self.say(text);
        }
    }

    pub(crate) fn warn(&self, message: &str) {
        self.say(&format!("warning: {message}"));
    }

    pub(crate) fn error(&self, error: &Error) {
        self.clear();
        self.say(&format!("error: {error}"));
    }

    fn say(&self, text: &str) {
        let text = printable(text);
        // There is nowhere left to report a failure to print.
        let _ = writeln!(io::stderr(), "{text}");
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a valid template")
}
