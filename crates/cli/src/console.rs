//! Standard error: progress, notes, warnings and errors.

use std::io::{self, Write};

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
        let template = "{msg} {bar:30} {pos}/{len} subsamples, {eta} left";
        let bar = match quiet {
            true => ProgressBar::hidden(),
            false => ProgressBar::no_length().with_style(style(template)),
        };
        Self { quiet, bar }
    }

    pub(crate) fn progress(&self, progress: Progress) {
        if u64::from(progress.done) <= self.bar.position() {
            self.bar.reset();
        }
        if progress.stage == Stage::Fit && self.bar.length().is_none() {
            self.bar.set_style(style("{msg}: step {pos}, {elapsed}"));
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
