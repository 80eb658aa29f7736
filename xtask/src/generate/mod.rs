//! The sources that follow from the declarations of the options.

mod r;

use std::fs;

use anyhow::{Result, ensure};
use stabsel::options::{COMMANDS, Command, Flag, Kind};

use crate::process::root;

const NOTICE: &str = "Written by `cargo xtask generate` from the options' declarations.";

/// Each file's path and text.
fn files() -> Result<Vec<(String, String)>> {
    let mut files = r::files()?;
    files.push(("crates/stabsel/src/api/setters.rs".into(), rust()));
    files.push(("python/stabsel/_keywords.py".into(), python()));
    Ok(files)
}

pub(crate) fn write() -> Result<()> {
    files()?
        .into_iter()
        .try_for_each(|(path, text)| Ok(fs::write(root().join(path), text)?))
}

pub(crate) fn check() -> Result<()> {
    for (path, text) in files()? {
        let is_fresh = fs::read_to_string(root().join(&path))? == text;
        ensure!(is_fresh, "{path} is stale; run `cargo xtask generate`");
    }
    Ok(())
}

fn class(command: &Command) -> String {
    command.name[..1].to_uppercase() + &command.name[1..]
}

/// `try` is a keyword in both languages.
fn identifier(flag: &Flag) -> &str {
    if flag.name == "try" {
        "try_"
    } else {
        &flag.name
    }
}

/// Each option once, under the builders that have it.
fn rust() -> String {
    let mut groups: Vec<(Vec<String>, Vec<&Flag>)> = Vec::new();
    for flag in COMMANDS.iter().flat_map(|command| &command.flags) {
        let having = COMMANDS
            .iter()
            .filter(|command| command.flags.contains(flag));
        let builders: Vec<String> = having.map(class).collect();
        match groups.iter_mut().find(|group| group.0 == builders) {
            Some((_, flags)) if flags.contains(&flag) => {}
            Some((_, flags)) => flags.push(flag),
            None => groups.push((builders, vec![flag])),
        }
    }
    let mut text = format!("//! {NOTICE}\n\nuse super::options;\n");
    for (builders, flags) in groups {
        text += &format!("\noptions! {{ [{}] {{\n", builders.join(", "));
        for flag in flags {
            let key = if let Kind::Map(_) = flag.kind {
                "[name]"
            } else {
                ""
            };
            let (help, name) = (&flag.help, identifier(flag));
            text += &format!(
                "    /// {help}\n    {name}{key}: {};\n",
                rust_type(&flag.kind)
            );
        }
        text += "}}\n";
    }
    text
}

fn rust_type(kind: &Kind) -> String {
    match kind {
        Kind::Switch { .. } => "bool".into(),
        Kind::Integer(name) => (*name).into(),
        Kind::Number => "f64".into(),
        Kind::Text | Kind::File => "&str".into(),
        Kind::Scalar => "impl serde::Serialize".into(),
        Kind::Choice { name, .. } => format!("crate::{name}"),
        Kind::List(kind) => format!("&[{}]", rust_type(kind)),
        Kind::Map(kind) => rust_type(kind),
    }
}

/// A `TypedDict` for each command, which extends the last one whose options it has too.
fn python() -> String {
    let mut text = format!(
        "\"\"\"{NOTICE}\"\"\"\n\nfrom __future__ import annotations\n\n\
         from collections.abc import Mapping\nfrom os import PathLike\nfrom typing import Any, Literal\n\n\
         from ._options import Axis, Learner, Names, Running, Splitting\n"
    );
    for (place, command) in COMMANDS.iter().enumerate() {
        let is_within =
            |base: &&Command| base.flags.iter().all(|flag| command.flags.contains(flag));
        let base = COMMANDS[..place].iter().rfind(is_within);
        let mut bases = base.map_or("Running".to_owned(), class);
        if command.draws_subsamples() && !base.is_some_and(Command::draws_subsamples) {
            bases += ", Splitting";
        }
        text += &format!("\n\nclass {}({bases}, total=False):\n", class(command));
        let is_new = |flag: &&Flag| !base.is_some_and(|base| base.flags.contains(flag));
        for flag in command.flags.iter().filter(is_new) {
            let hint = match flag.name.as_str() {
                "learner" => "Learner".to_owned(),
                "sheet" => "str | int".to_owned(),
                _ => python_type(&flag.kind),
            };
            text += &format!("    {}: {hint} | None\n", identifier(flag));
        }
    }
    text
}

fn python_type(kind: &Kind) -> String {
    match kind {
        Kind::Switch { .. } => "bool".into(),
        Kind::Integer(_) => "int".into(),
        Kind::Number => "float".into(),
        Kind::Text => "str".into(),
        Kind::Scalar => "Any".into(),
        Kind::File => "str | PathLike[str]".into(),
        Kind::Choice { words, .. } => format!(
            "Literal{:?}",
            Vec::from_iter(words.iter().map(|word| &word.0))
        ),
        Kind::List(kind) if **kind == Kind::Text => "Names".into(),
        Kind::List(_) => "Axis".into(),
        Kind::Map(kind) => format!("Mapping[str, {}]", python_type(kind)),
    }
}
