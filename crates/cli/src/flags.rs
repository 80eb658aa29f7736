//! From the declared options to flags, and from the flags that were given to their JSON.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Map, Value};
use stabsel::Error;
use stabsel::options::{Command, Flag, Kind};

/// The seed is among the flags of every command, those without a job too.
fn own(command: &Command) -> impl Iterator<Item = &Flag> {
    command.flags.iter().filter(|flag| flag.name != "seed")
}

/// The subcommand that takes the options of `command`.
pub(crate) fn subcommand(command: &'static Command) -> clap::Command {
    let flags = own(command).flat_map(args);
    clap::Command::new(command.name)
        .about(command.about)
        .args(flags)
}

fn args(flag: &'static Flag) -> Vec<Arg> {
    let named = |name: &str| {
        Arg::new(name.to_owned())
            .long(name.replace('_', "-"))
            .help_heading(flag.heading)
    };
    let arg = named(&flag.name).help(&flag.help);
    let (arg, placeholder) = match &flag.kind {
        Kind::Switch { is_off, .. } => {
            let off = named(&format!("no_{}", flag.name)).conflicts_with(&flag.name);
            let off = off.help(format!("The opposite of --{}.", flag.name));
            let both = [arg].into_iter().chain((!is_off).then_some(off));
            return both.map(|arg| arg.action(ArgAction::SetTrue)).collect();
        }
        Kind::List(_) => (arg.action(ArgAction::Append).value_delimiter(','), "A,B"),
        Kind::Map(_) => (
            arg.action(ArgAction::Append)
                .help(format!("{} Repeatable.", flag.help)),
            "NAME=VALUE",
        ),
        Kind::Integer(_) => (arg, "N"),
        Kind::Number => (arg, "X"),
        Kind::File => (arg, "FILE"),
        Kind::Choice { .. } => (arg.ignore_case(true), "WORD"),
        Kind::Text | Kind::Scalar => (arg, "VALUE"),
    };
    let parser = match &flag.kind {
        Kind::Choice { words, .. } => {
            let words = words
                .iter()
                .map(|(word, help)| PossibleValue::new(word).help(help));
            ValueParser::new(PossibleValuesParser::new(words).map(Value::from))
        }
        Kind::List(kind) => ValueParser::new(|text: &str| parse(kind, text.trim())),
        kind => ValueParser::new(|text: &str| parse(kind, text)),
    };
    let arg = arg.value_name(flag.placeholder.as_deref().unwrap_or(placeholder));
    // Codes and bounds may be negative.
    vec![arg.value_parser(parser).allow_hyphen_values(true)]
}

/// Reads what was typed for one value. An entry of a map is the pair of its name and its value.
fn parse(kind: &Kind, text: &str) -> Result<Value, &'static str> {
    let whole = text.parse::<u64>().map(Value::from);
    let number = text
        .parse::<f64>()
        .ok()
        .filter(|x| x.is_finite())
        .map(Value::from);
    match kind {
        Kind::Integer(_) => whole.or(Err("give a whole number from 0 up")),
        Kind::Number => number.ok_or("give a finite number"),
        Kind::Scalar => Ok(whole.ok().or(number).unwrap_or(text.into())),
        Kind::Map(kind) => {
            let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
            Ok([name.trim().into(), parse(kind, value.trim())?].into())
        }
        _ => Ok(text.into()),
    }
}

/// The options of `command` that were given, by name.
pub(crate) fn given(command: &Command, matches: &ArgMatches) -> Result<Map<String, Value>, Error> {
    let mut given = Map::new();
    for Flag { name, kind, .. } in own(command) {
        let values = || {
            matches
                .get_many::<Value>(name)
                .into_iter()
                .flatten()
                .cloned()
        };
        let value = match kind {
            Kind::Switch { .. } if matches.get_flag(name) => true.into(),
            Kind::Switch { is_off: false, .. } if matches.get_flag(&format!("no_{name}")) => {
                false.into()
            }
            Kind::Switch { .. } => continue,
            _ if !matches.contains_id(name) => continue,
            Kind::List(_) => values().collect(),
            Kind::Map(_) => by_name(values())?.into(),
            _ => values().next().unwrap_or_default(),
        };
        given.insert(name.clone(), value);
    }
    Ok(given)
}

fn by_name(entries: impl Iterator<Item = Value>) -> Result<Map<String, Value>, Error> {
    let mut values = Map::new();
    for entry in entries {
        let name = entry[0].as_str().unwrap_or_default();
        if values.insert(name.to_owned(), entry[1].clone()).is_some() {
            return Err(Error::Usage(format!("`{name}` is given twice; keep one")));
        }
    }
    Ok(values)
}
