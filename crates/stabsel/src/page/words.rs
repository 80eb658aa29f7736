//! Names, lists and numbers as a page's sentences have them.

use gamlss::{Model, Parameter};

const MOST_LISTED: usize = 6;

/// A term without the backticks and escapes that only a formula needs.
pub(super) fn plain(term: &str) -> String {
    let (mut plain, mut is_quoted, mut letters) = (String::new(), false, term.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '`' => is_quoted = !is_quoted,
            '\\' if is_quoted => plain.extend(letters.next()),
            _ => plain.push(letter),
        }
    }
    plain
}

/// A column or a level, which the page sets apart. A backtick of its own becomes a look-alike.
pub(super) fn name(name: &str) -> String {
    format!("`{}`", name.replace('`', "ˋ"))
}

/// `a, b and c`, or the first few and the number of the others.
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    if items.len() > MOST_LISTED + 1 {
        let others = items.split_off(MOST_LISTED).len();
        items.push(format!("{others} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `one` if `number` is 1, and otherwise `many`.
pub(super) fn agreeing<'a>(number: usize, one: &'a str, many: &'a str) -> &'a str {
    if number == 1 { one } else { many }
}

/// Up to four significant digits, without zeros at the end of a fraction.
pub(super) fn number(x: f64) -> String {
    let text = crate::render::layout::significant(x);
    match text.contains('.') && !text.contains('e') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    }
}

/// A threshold's name in a legend.
pub(super) fn threshold_label(threshold: f64) -> String {
    format!("threshold {}", number(threshold))
}

/// The end of a caption, if not `all` are shown: ` Shown: 3 of 8 edges, the strongest.`
pub(super) fn left_out(shown: usize, all: usize, which: &str) -> String {
    if shown < all {
        format!(" Shown: {shown} of {all} {which}.")
    } else {
        String::new()
    }
}

/// The left side of the formula for mu or, if that is censored, its first column.
pub(super) fn response(model: &Model) -> String {
    let Some(formula) = model.spec.formulas.get(&Parameter::Mu) else {
        return "response".to_owned();
    };
    let text = formula.to_string();
    let left = text.split_once(" ~ ").map_or("response", |sides| sides.0);
    let time = formula
        .names()
        .into_iter()
        .next()
        .filter(|_| left.starts_with("Surv("));
    time.map_or_else(|| plain(left), str::to_owned)
}

/// What a parameter of the model's family is, as a noun.
pub(super) fn meaning(model: &Model, parameter: Parameter) -> &'static str {
    let family = model.spec.family;
    let is_mass = family.masses().contains(&parameter);
    match (parameter, family.name()) {
        (Parameter::Tau, "BEINF") | (_, "BEOI" | "BEINF1") if is_mass => "weight of the ones",
        (_, "ZIP" | "ZINBI") if is_mass => "chance of an extra zero",
        (_, "BEINF" | "BEINF0") if is_mass => "weight of the zeros",
        _ if is_mass => "chance of a zero",
        (Parameter::Mu, "BI" | "BB") => "probability",
        (Parameter::Mu, _) if model.spec.truncate.is_some() || !family.masses().is_empty() => {
            "level"
        }
        (Parameter::Mu, "LOGNO") => "log-scale mean",
        (Parameter::Mu, name) if name.starts_with("BC") || name == "LOGITNO" => "median",
        (Parameter::Mu, "NO" | "LO" | "PE" | "JSU" | "EXP" | "GA" | "IG" | "WEI3" | "BE") => "mean",
        (Parameter::Mu, _) if family.support().is_discrete() => "mean",
        (Parameter::Mu, _) => "level",
        // In these, a larger sigma means less spread.
        (Parameter::Sigma, "WEI" | "WEI3" | "GB2" | "BEZI" | "BEOI") => "concentration",
        (Parameter::Sigma, _) if family.support().is_discrete() => "overdispersion",
        (Parameter::Sigma, _) if family.support() == gamlss::family::Support::Real => "spread",
        (Parameter::Sigma, _) => "relative spread",
        (Parameter::Nu, _) if !family.parameters().contains(&Parameter::Tau) => "shape parameter",
        (Parameter::Nu, _) => "first shape parameter",
        (Parameter::Tau, _) => "second shape parameter",
    }
}

/// `mean (mu)`.
pub(super) fn role(model: &Model, parameter: Parameter) -> String {
    format!("{} ({parameter})", meaning(model, parameter))
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
