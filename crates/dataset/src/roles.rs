//! What the options say about each column.

use rustc_hash::FxHashMap;

use crate::remarks::LeftOut;
use crate::{Error, ReadOptions, label, limits, names};

/// The name by which a first column without one can be asked for.
const ROW_NAMES: &str = "row_names";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Role {
    pub(crate) name: String,
    pub(crate) keep: Keep,
    pub(crate) kind: Kind,
}

/// What a column is declared to hold, from the weakest claim to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Whatever its cells show.
    Any,
    /// Numbers or words.
    Factor,
    /// The names of groups, which may be numbers.
    Labels,
    Categories,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    No(LeftOut),
    /// Unless it only labels the rows.
    IfData,
    Yes,
}

impl Role {
    pub(crate) fn is_read(&self) -> bool {
        !matches!(self.keep, Keep::No(_))
    }
}

/// The role of each of the columns with these names.
pub(crate) fn assign(names: &[String], options: &ReadOptions) -> Result<Vec<Role>, Error> {
    limits::check(names.len(), limits::COLUMNS, "columns")?;
    let mut names = Vec::from_iter(names.iter().map(|name| match options.is_current() {
        true => label::composed(name),
        false => name.into(),
    }));
    let unnamed = names.iter().take_while(|name| name.is_empty()).count();
    let row_names = unnamed.checked_sub(1);
    if let Some(column) = row_names.filter(|_| !names.contains(&ROW_NAMES.into())) {
        names[column] = ROW_NAMES.into();
    }
    let offered = names.iter().map(|name| &**name);
    let matching = |pattern: &str| names::matching("column", pattern, offered.clone());
    let is_whole =
        |pattern: &str, column: usize| !pattern.contains('*') || names[column] == pattern;
    let is_all = |word: &&String| {
        word.eq_ignore_ascii_case("all") && !offered.clone().any(|name| name == *word)
    };

    let mut keeps = vec![Keep::IfData; names.len()];
    let mut kinds = vec![Kind::Any; names.len()];
    if !options.columns.is_empty() {
        keeps.fill(Keep::No(LeftOut::OnRequest));
    }
    for pattern in &options.columns {
        for column in matching(pattern)? {
            let is_named = is_whole(pattern, column) || keeps[column] == Keep::Yes;
            keeps[column] = if is_named { Keep::Yes } else { Keep::IfData };
        }
    }
    for pattern in &options.categorical {
        if is_all(&pattern) {
            kinds.fill(Kind::Categories);
            continue;
        }
        for column in matching(pattern)? {
            kinds[column] = Kind::Categories;
            if is_whole(pattern, column) && keeps[column] == Keep::IfData {
                keeps[column] = Keep::Yes;
            }
        }
    }
    for pattern in &options.exclude {
        for column in matching(pattern)? {
            keeps[column] = Keep::No(LeftOut::OnRequest);
        }
    }
    let find = |name: &String| names::find("column", name, offered.clone()).ok();
    for column in options.wanted.iter().filter_map(find) {
        keeps[column] = Keep::Yes;
    }
    for column in options.factors.iter().filter_map(find) {
        kinds[column] = kinds[column].max(Kind::Factor);
    }
    for column in options.labels.iter().filter_map(find) {
        kinds[column] = kinds[column].max(Kind::Labels);
    }
    if let Some(column) = row_names.filter(|&column| keeps[column] == Keep::IfData) {
        keeps[column] = Keep::No(LeftOut::RowNames);
    }
    // A name is found in its first column, and stands for all that have it.
    let mut firsts = FxHashMap::default();
    let role = |(column, name): (usize, _)| {
        let first = *firsts.entry(name).or_insert(column);
        let (name, keep, kind) = (String::from(name), keeps[first], kinds[first]);
        Role { name, keep, kind }
    };
    Ok(offered.enumerate().map(role).collect())
}
