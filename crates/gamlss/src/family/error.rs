//! What can be wrong with a family's links or its response.

use super::{Family, Link, Parameter, Truncation};

/// A family does not go with the links or the response that it was given.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The family lacks a parameter.
    #[error("family {family} has no parameter {parameter}; it has only {}", list(family.parameters()))]
    Parameter {
        /// The family.
        family: Family,
        /// The parameter that it lacks.
        parameter: Parameter,
    },
    /// A link does not suit a parameter's range.
    #[error(
        "the {link} link does not suit {parameter} of family {family}; use one of {}",
        list(family.allowed_links(*parameter))
    )]
    Link {
        /// The family.
        family: Family,
        /// The parameter.
        parameter: Parameter,
        /// The link that was asked for.
        link: Link,
    },
    /// A response is outside the family's support.
    #[error(
        "family {family} needs {}, but the response in row {} is {value}; {}",
        family.support(), row + 1, advice(*family, alternatives)
    )]
    Support {
        /// The family.
        family: Family,
        /// The first such row, from 0. The message counts from 1.
        row: usize,
        /// The response there.
        value: f64,
        /// The families that suit the whole response best.
        alternatives: Vec<Family>,
    },
    /// The text is not a pair of bounds.
    #[error("`{0}` is no range to truncate to; write LOW:HIGH, as in `0:`, `:100` or `5:20`")]
    Truncation(String),
    /// A response is outside the bounds of its truncation.
    #[error(
        "the response in row {} is {value}, which truncation to {bounds} cuts off; widen the bounds or remove such rows",
        row + 1
    )]
    CutOff {
        /// The bounds.
        bounds: Truncation,
        /// The first such row, from 0. The message counts from 1.
        row: usize,
        /// The response there.
        value: f64,
    },
    /// Trials were given to a family that is not binomial.
    #[error("family {0} takes no number of trials; use BI or BB for successes and failures")]
    Trials(Family),
    /// A prior weight is negative or not finite.
    #[error("the weight in row {} is {value}; weights must be finite and not negative", row + 1)]
    Weight {
        /// The first such row, from 0. The message counts from 1.
        row: usize,
        /// The weight there.
        value: f64,
    },
    /// No row has a positive weight.
    #[error("there are no rows with a positive weight to fit")]
    NoRows,
    /// The links, trials or weights are not as many as the parameters or rows.
    #[error("there are {found} {what} where {expected} are needed")]
    Length {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many there should be.
        expected: usize,
    },
}

fn list(items: &[impl ToString]) -> String {
    items
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

fn advice(family: Family, alternatives: &[Family]) -> String {
    match alternatives {
        [_, ..] if family.support() == super::Support::Binomial => format!(
            "write cbind(successes, failures) for several trials, or use one of {}",
            list(alternatives)
        ),
        [] => "correct or remove that row".to_owned(),
        [only] => format!("correct that row, or use family {only}"),
        _ => format!("correct that row, or use one of {}", list(alternatives)),
    }
}
