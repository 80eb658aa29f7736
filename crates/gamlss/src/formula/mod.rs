//! R's formula language (Wilkinson and Rogers 1973; Chambers and Hastie 1992, chapter 2).

mod arguments;
pub(crate) mod constants;
mod expr;
mod parse;
mod random;
mod terms;
#[cfg(test)]
mod tests;
mod token;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use arguments::Arguments;
pub(crate) use expr::{Expr, Operator};
pub(crate) use terms::Terms;

use crate::Error;

/// A model formula, such as `y ~ log(x) + a * b` or `~ pb(x)`. It is serialised as its text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Formula {
    pub(crate) response: Option<Expr>,
    pub(crate) terms: Expr,
}

impl Formula {
    /// `~ 1`.
    pub fn constant() -> Self {
        Self {
            response: None,
            terms: Expr::Number(1.0),
        }
    }

    /// `~ .`: every column that has no other role.
    pub fn everything() -> Self {
        Self {
            response: None,
            terms: Expr::Dot,
        }
    }

    /// The same terms, with the column `name` as the response.
    pub fn with_response(self, name: &str) -> Self {
        Self {
            response: Some(Expr::Name(name.to_owned())),
            ..self
        }
    }

    /// The text to the left of `~`, if there is any.
    pub fn response(&self) -> Option<String> {
        self.response.as_ref().map(Expr::to_string)
    }

    /// The names of the columns to the left of `~`.
    pub fn response_names(&self) -> Vec<&str> {
        self.response.iter().flat_map(Expr::names).collect()
    }

    /// The names of the columns that are spelt out, as they were typed.
    pub fn names(&self) -> Vec<&str> {
        let sides = self.response.iter().chain([&self.terms]);
        sides.flat_map(Expr::names).collect()
    }

    /// The names of the columns that `factor` or `relevel` take as they are.
    pub fn factor_names(&self) -> Vec<&str> {
        let sides = self.response.iter().chain([&self.terms]);
        let names = sides.flat_map(Expr::parts).filter_map(|part| match part {
            Expr::Call(function, arguments)
                if function.ends_with("factor") || function == "relevel" =>
            {
                match &arguments.first()?.value {
                    Expr::Name(name) => Some(name.as_str()),
                    _ => None,
                }
            }
            _ => None,
        });
        names.collect()
    }

    /// Whether it has a `.`, and so may use columns that it does not name.
    pub fn has_dot(&self) -> bool {
        self.terms.parts().contains(&&Expr::Dot)
    }

    /// The names of the columns that hold the levels of its random terms.
    pub fn grouping_names(&self) -> Vec<&str> {
        self.terms
            .groupings()
            .into_iter()
            .flat_map(Expr::names)
            .collect()
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse::formula(text)
    }
}

impl TryFrom<String> for Formula {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        formula.to_string()
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(response) = &self.response {
            write!(f, "{response} ")?;
        }
        write!(f, "~ {}", self.terms)
    }
}
