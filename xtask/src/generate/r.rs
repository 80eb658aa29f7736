//! The R package's function for each command, and the parts of its help that list the arguments.

use std::fs;

use anyhow::{Context, Result};
use stabsel::options::{COMMANDS, Command, Flag, Kind, SIMULATIONS};

use super::NOTICE;
use crate::process::root;

/// The line that ends the generated part of a help page.
const END: &str = "% End of the generated part.\n";

/// An argument's name, its default, and its help in Rd.
struct Argument(String, &'static str, String);

pub(super) fn files() -> Result<Vec<(String, String)>> {
    let functions: String = COMMANDS.iter().map(function).collect();
    let mut files = vec![("r/R/commands.R".into(), format!("# {NOTICE}\n{functions}"))];
    for command in COMMANDS.iter() {
        files.push(page(command.name, &reference(command))?);
    }
    files.push(page("simulate", &simulations())?);
    Ok(files)
}

/// The help page of a command, with `part` between its two marks.
fn page(command: &str, part: &str) -> Result<(String, String)> {
    let (path, start) = (
        format!("r/man/stabsel_{command}.Rd"),
        format!("% {NOTICE}\n"),
    );
    let text = fs::read_to_string(root().join(&path)).with_context(|| path.clone())?;
    let around = text.split_once(&start).zip(text.split_once(END));
    let ((before, _), (_, after)) = around.with_context(|| format!("{path} lacks its marks"))?;
    Ok((path, [before, &start, part, END, after].concat()))
}

fn arguments(command: &Command) -> Vec<Argument> {
    let own = |name: &str, default, help: &str| Argument(name.to_owned(), default, rd(help));
    let data = "A data frame, a matrix, a list of columns, or the path of a file.";
    let mut arguments = match command.name {
        "predict" => vec![
            own(
                "result",
                "",
                "A result that holds a model, or the path of its file.",
            ),
            own("data", "", data),
        ],
        _ if command.flags.iter().any(|flag| flag.name == "mu") => vec![
            own(
                "formula",
                "NULL",
                "The response and the terms of μ. It is another name for `mu`.",
            ),
            own(
                "data",
                "NULL",
                &format!("{data} Other variables come from the formulas' environments."),
            ),
        ],
        _ => vec![own("data", "", data)],
    };
    let declared = |flag: &Flag| Argument(flag.name.clone(), "NULL", help(command, flag));
    arguments.extend(command.flags.iter().map(declared));
    if command.draws_subsamples() {
        arguments.extend([
            own("checkpoint", "NULL", "A file in which finished subsamples are saved, and from which the same call resumes."),
            own("shard", "NULL", "`\"I/N\"` computes only part I of N, for `stabsel_merge`."),
        ]);
    }
    arguments.extend([
        own("threads", "NULL", "The number of threads, which never changes the result. By default it is the option `stabsel.threads`, or else one for each core."),
        own("progress", "NULL", "Whether to show a progress bar, as an interactive session does. A function is called with a stage, the units done and their total instead."),
        own("quiet", "FALSE", "Show no progress bar, and no notes on the data."),
    ]);
    arguments
}

/// A flag's help, and how R writes its value.
fn help(command: &Command, flag: &Flag) -> String {
    let in_r = match (flag.name.as_str(), &flag.kind) {
        ("seed", _) if !matches!(command.name, "fit" | "predict") => {
            return rd(
                "The source of all randomness. By default it is drawn from R's generator, and so follows `set.seed`; with `checkpoint` or `shard` it is 1.",
            );
        }
        ("family", _) => {
            "It may also be a family of gamlss.dist or stats, which brings its links.".into()
        }
        ("learner", _) => "It may also be a function; see `?stabsel_learner`.".into(),
        ("weights" | "group" | "strata", _) => {
            "Give its name, with or without quotes, or a vector.".into()
        }
        ("knowledge", _) => "Give its path or its lines.".into(),
        ("truncate", _) => "Give two numbers, such as `c(0, Inf)`.".into(),
        ("calibrate", _) => "Give a data frame or a path.".into(),
        (_, Kind::Map(_)) => "Give a named list.".into(),
        (_, Kind::Switch { .. }) => "Give `TRUE` or `FALSE`.".into(),
        (_, Kind::Choice { words, .. }) => {
            let item = |(word, help): &(String, String)| format!("`\"{word}\"`: {help}");
            Vec::from_iter(words.iter().map(item)).join(" ")
        }
        _ => String::new(),
    };
    rd(format!("{} {in_r}", flag.help).trim_end())
}

fn signature(command: &Command) -> String {
    let line = |Argument(name, default, _)| match default {
        "" => format!("  {name}"),
        _ => format!("  {name} = {default}"),
    };
    let lines = Vec::from_iter(arguments(command).into_iter().map(line));
    format!("(\n{}\n)", lines.join(",\n"))
}

fn function(command: &Command) -> String {
    let (name, signature) = (command.name, signature(command));
    let given = "arguments_of(environment(), parent.frame())";
    let body = match name {
        "predict" => format!("predictions({given})"),
        _ => format!("analyse(\"{name}\", {given}, match.call())"),
    };
    format!("\nstabsel_{name} <- function{signature} {{\n  {body}\n}}\n")
}

fn item(name: &str, help: &str) -> String {
    format!("\\item{{{name}}}{{{help}}}\n")
}

fn reference(command: &Command) -> String {
    let (name, about, signature) = (command.name, rd(command.about), signature(command));
    let items = arguments(command)
        .into_iter()
        .map(|one| item(&one.0, &one.2));
    format!(
        "\\name{{stabsel_{name}}}\n\\alias{{stabsel_{name}}}\n\\title{{{about}}}\n\
         \\usage{{\nstabsel_{name}{signature}\n}}\n\\arguments{{\n{}}}\n",
        String::from_iter(items)
    )
}

fn simulations() -> String {
    let section = |kind: &Command| {
        let option = |flag: &Flag| item(&format!("\\code{{{}}}", flag.name), &rd(&flag.help));
        let (name, about) = (kind.name, rd(kind.about));
        let options = String::from_iter(kind.flags.iter().map(option));
        format!("\\section{{Options of \"{name}\"}}{{\n{about}.\n\\describe{{\n{options}}}\n}}\n")
    };
    SIMULATIONS.iter().map(section).collect()
}

/// Markdown's text as Rd, in the words that R's own manuals can typeset.
fn rd(text: &str) -> String {
    const SPELLINGS: [(&str, &str); 14] = [
        ("\\", "\\\\"),
        ("%", "\\%"),
        ("{", "\\{"),
        ("}", "\\}"),
        ("μ", "mu"),
        ("σ", "sigma"),
        ("ν", "nu"),
        ("τ", "tau"),
        ("λ", "lambda"),
        ("Σ", "The sum of"),
        ("−", "-"),
        ("…", "..."),
        ("≤", "<="),
        ("≥", ">="),
    ];
    let spell = |text: String, (symbol, word)| text.replace::<&str>(symbol, word);
    let text = SPELLINGS.into_iter().fold(text.to_owned(), spell);
    let part = |(place, part): (usize, &str)| match place % 2 {
        0 => part.to_owned(),
        _ => format!("\\verb{{{part}}}"),
    };
    text.split('`').enumerate().map(part).collect()
}
