//! Matching a name that a user typed with the names on offer.

use wildmatch::WildMatchPattern;

use crate::label::composed;

/// Only `*` is special: a `?` in a name stands for itself.
type Wildcard = WildMatchPattern<'*', '\0'>;

const MOST_LISTED: usize = 40;
const MOST_SUGGESTED: usize = 3;

/// A typed name that matches nothing on offer, or several names that differ only in case.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unknown(String);

impl Unknown {
    fn among(what: &str, name: &str, offered: &[&str]) -> Self {
        let advice = match offered.len() {
            ..=MOST_LISTED => format!("use one of {}", offered.join(", ")),
            _ => format!("the closest are {}", closest(name, offered).join(", ")),
        };
        Self(format!("there is no {what} `{name}`; {advice}"))
    }
}

/// The position of `name` among `offered`: an exact match, or else the only one that differs just
/// in case. `what` says what is named, such as "column" or "family".
pub fn find<'a>(
    what: &str,
    name: &str,
    offered: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<usize, Unknown> {
    if let Some(exact) = offered.clone().into_iter().position(|other| other == name) {
        return Ok(exact);
    }
    let offered: Vec<&str> = offered.into_iter().collect();
    let lower = |name| composed(name).to_lowercase();
    let wanted = lower(name);
    let mut alike = (0..offered.len()).filter(|&i| lower(offered[i]) == wanted);
    if let (Some(only), None) = (alike.next(), alike.next()) {
        return Ok(only);
    }
    Err(Unknown::among(what, name, &offered))
}

/// The positions of the names that `pattern` stands for, where `*` matches any text.
///
/// A name that is spelt like the pattern is the only match, and case is ignored only if nothing
/// matches otherwise. A pattern that matches nothing is an error.
pub fn matching<'a>(
    what: &str,
    pattern: &str,
    offered: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<Vec<usize>, Unknown> {
    if !pattern.contains('*') || offered.clone().into_iter().any(|name| name == pattern) {
        return Ok(vec![find(what, pattern, offered)?]);
    }
    let offered: Vec<&str> = offered.into_iter().collect();
    let all = || 0..offered.len();
    let matches = |of: Wildcard| Vec::from_iter(all().filter(|&i| of.matches(offered[i])));
    [Wildcard::new, Wildcard::new_case_insensitive]
        .into_iter()
        .map(|compile| matches(compile(pattern)))
        .find(|positions| !positions.is_empty())
        .ok_or_else(|| Unknown::among(what, pattern, &offered))
}

/// The few names on offer that are most like `name`, best first.
pub fn closest<'a>(name: &str, offered: &[&'a str]) -> Vec<&'a str> {
    let name = name.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&name, &other.to_lowercase());
    let mut ranked = Vec::from_iter(offered.iter().map(|&other| (likeness(other), other)));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = ranked.into_iter().take(MOST_SUGGESTED);
    best.map(|(_, other)| other).collect()
}
