//! Where results go, checked before any work starts.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use stabsel::{Error, Format, Outcome, Partial, Task};

use crate::command::Common;
use crate::console::Console;

/// The destination and format of a command's result.
pub(crate) struct Output<'a> {
    common: &'a Common,
}

impl<'a> Output<'a> {
    /// Checks that the output files can be written, and that none is among `inputs`.
    pub(crate) fn open<'p>(
        common: &'a Common,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<Self, Error> {
        if common
            .report
            .as_deref()
            .is_some_and(|path| Format::of_file(path) != Some(Format::Html))
        {
            return Err(Error::Usage(
                "a report is an HTML page; end its name in .html".to_owned(),
            ));
        }
        check_paths(common.out.iter().chain(&common.report), inputs)?;
        Ok(Self { common })
    }

    fn format(&self) -> Result<Format, Error> {
        match (self.common.format, &self.common.out) {
            (Some(format), _) => Ok(format),
            (None, Some(path)) => Format::for_file(path),
            (None, None) if self.common.table.is_some() => Ok(Format::Csv),
            (None, None) => Ok(Format::Text),
        }
    }

    pub(crate) fn check(&self, task: &Task) -> Result<(), Error> {
        self.format()?.check(task, self.common.table.as_deref())
    }

    pub(crate) fn check_shard(&self) -> Result<(), Error> {
        let Common { table, report, .. } = self.common;
        if self.common.asks_for_other_than(Format::Json) || table.is_some() || report.is_some() {
            return Err(Error::Usage(
                "a shard is JSON; choose the result's format and report when you merge".to_owned(),
            ));
        }
        Ok(())
    }

    pub(crate) fn outcome(&self, outcome: &Outcome) -> Result<(), Error> {
        self.deliver(&outcome.render(self.format()?, self.common.table.as_deref())?)?;
        let write_report = |path| stabsel::write_file(path, outcome.to_html().as_bytes());
        self.common.report.as_deref().map_or(Ok(()), write_report)
    }

    /// Writes a saved result, as its page unless the flags ask for something else.
    pub(crate) fn report(&self, outcome: &Outcome) -> Result<(), Error> {
        let Common {
            out,
            report,
            format,
            table,
            ..
        } = self.common;
        if out.is_some() || format.is_some() || table.is_some() {
            return self.outcome(outcome);
        }
        deliver(report.as_deref(), outcome.to_html().as_bytes())
    }

    pub(crate) fn shard(&self, shard: &Partial) -> Result<(), Error> {
        self.deliver(&shard.to_json())
    }

    /// Shows what a failed run measured, without passing it off as a result to a program.
    pub(crate) fn unanswered(&self, text: &str, console: &Console) -> Result<(), Error> {
        if self.common.out.is_none() && self.format()? == Format::Text {
            return self.deliver(&format!("{text}\n"));
        }
        console.inform(text);
        Ok(())
    }

    /// Writes a result that has no tables.
    pub(crate) fn text_or_json(&self, text: &impl Display, json: String) -> Result<(), Error> {
        match self.format()? {
            Format::Text => self.deliver(&text.to_string()),
            Format::Json => self.deliver(&json),
            _ => Err(Error::Usage(
                "this command writes text or json; use one of those formats".to_owned(),
            )),
        }
    }

    fn deliver(&self, contents: &str) -> Result<(), Error> {
        deliver(self.common.out.as_deref(), contents.as_bytes())
    }
}

/// Checks that each of `outputs` can be written, and is neither an input nor another output.
pub(crate) fn check_paths<'o, 'i>(
    outputs: impl IntoIterator<Item = &'o PathBuf>,
    inputs: impl IntoIterator<Item = &'i PathBuf>,
) -> Result<(), Error> {
    let mut taken: Vec<&Path> = inputs.into_iter().map(PathBuf::as_path).collect();
    if taken.contains(&Path::new("-")) {
        taken.push(Path::new("/dev/stdin"));
    }
    for output in outputs {
        if taken.iter().any(|other| is_same(output, other)) {
            let output = output.display();
            return Err(Error::Usage(format!(
                "writing {output} would overwrite another file of this run; choose another name"
            )));
        }
        stabsel::check_writable(output)?;
        taken.push(output);
    }
    Ok(())
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    std::path::absolute(a).is_ok_and(|a| std::path::absolute(b).is_ok_and(|b| a == b))
}

/// Writes to the file `out`, or else to standard output.
pub(crate) fn deliver(out: Option<&Path>, contents: &[u8]) -> Result<(), Error> {
    if let Some(path) = out {
        return stabsel::write_file(path, contents);
    }
    let mut stdout = io::stdout().lock();
    match stdout.write_all(contents).and_then(|()| stdout.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Data(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}
