//! The distributions of a response, with the names, parameters and links of R's `gamlss.dist`.
//!
//! A [`Family`] with numbers for its parameters is a [`Distribution`]. With [`Link`]s and a
//! [`Response`] it is a [`Likelihood`], which gives the deviance and its derivatives at any linear
//! predictors.

mod distribution;
mod error;
mod formulas;
mod incomplete;
mod intervals;
mod laws;
mod likelihood;
mod link;
mod parameter;
mod response;
mod start;
mod support;
mod symbolic;
#[cfg(test)]
pub(crate) mod tests;
mod truncation;

use std::fmt;
use std::str::FromStr;

use dataset::names::{self, Unknown};
pub use distribution::Distribution;
pub use error::Error;
use laws::{Law, TABLE};
pub use likelihood::{Detail, Evaluation, Likelihood};
pub use link::Link;
pub use numerics::special::Tails;
pub use parameter::Parameter;
pub use response::{Outcomes, Response};
use serde::{Deserialize, Serialize};
pub use support::Support;
pub use truncation::Truncation;
use truncation::between;

/// A family of distributions. Get one by parsing its name, such as `"BCTo"`; the default is `NO`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Family(usize);

impl Family {
    /// Every family.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..TABLE.len()).map(Self)
    }

    /// R's name for the family, such as `NBI`.
    pub fn name(self) -> &'static str {
        TABLE[self.0].name
    }

    /// The name in words, such as "negative binomial, type I".
    pub fn title(self) -> &'static str {
        TABLE[self.0].title
    }

    /// The family's one to four parameters.
    pub fn parameters(self) -> &'static [Parameter] {
        &Parameter::ALL[..self.default_links().len()]
    }

    /// R's default link for each parameter.
    pub fn default_links(self) -> &'static [Link] {
        TABLE[self.0].links
    }

    /// The links that suit a parameter, the default first; none if the family lacks it.
    fn allowed_links(self, parameter: Parameter) -> &'static [Link] {
        self.default_links()
            .get(parameter.index())
            .map_or(&[], |link| link.alternatives())
    }

    /// Each parameter's link: the one `chosen` for it, or else its default.
    pub fn links(
        self,
        chosen: impl IntoIterator<Item = (Parameter, Link)>,
    ) -> Result<Vec<Link>, Error> {
        let mut links = self.default_links().to_vec();
        for (parameter, link) in chosen {
            self.check_parameter(parameter)?;
            if !self.allowed_links(parameter).contains(&link) {
                return Err(Error::Link {
                    family: self,
                    parameter,
                    link,
                });
            }
            links[parameter.index()] = link;
        }
        Ok(links)
    }

    /// The values that the response may take.
    pub fn support(self) -> Support {
        self.law().support()
    }

    /// The parameters that are the chance or the odds of a mass, such as ν of `ZAGA`.
    pub fn masses(self) -> &'static [Parameter] {
        self.law().masses()
    }

    /// ν and τ, as far as it has them and they are not [masses](Self::masses).
    pub(crate) fn shapes(self) -> Vec<Parameter> {
        let later = self.parameters().iter().copied().skip(2);
        later
            .filter(|parameter| !self.masses().contains(parameter))
            .collect()
    }

    /// Refuses a parameter that the family lacks.
    pub fn check_parameter(self, parameter: Parameter) -> Result<(), Error> {
        if self.parameters().contains(&parameter) {
            return Ok(());
        }
        Err(Error::Parameter {
            family: self,
            parameter,
        })
    }

    /// Refuses a response outside the support, and trials or weights that make no sense.
    pub fn check_response(self, response: Response<'_>) -> Result<(), Error> {
        let rows = response.y.len();
        for (what, column) in [("trials", response.trials), ("weights", response.weights)] {
            check_length(what, column.map_or(rows, <[f64]>::len), rows)?;
        }
        let censored = response.censoring.map_or(rows, <[_]>::len);
        check_length("intervals", censored, rows)?;
        if response.trials.is_some() && self.support() != Support::Binomial {
            return Err(Error::Trials(self));
        }
        let weights = response.weights.unwrap_or(&[1.0]);
        if let Some(row) = weights
            .iter()
            .position(|weight| !(0.0..f64::INFINITY).contains(weight))
        {
            return Err(Error::Weight {
                row,
                value: weights[row],
            });
        }
        if rows == 0 || weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::NoRows);
        }
        if let Some(row) = self.support().first_outside(response) {
            return Err(Error::Support {
                family: self,
                row,
                value: response.y[row],
                alternatives: Self::suited_to(response),
            });
        }
        let cut_off = response.truncation.and_then(|bounds| {
            let row = (0..rows).find(|&row| response.is_cut_off(row, self.support()))?;
            let value = response.y[row];
            Some(Error::CutOff { bounds, row, value })
        });
        cut_off.map_or(Ok(()), Err)
    }

    /// The families with the narrowest support that holds the whole response.
    fn suited_to(response: Response<'_>) -> Vec<Self> {
        // A time of 0 among survival times is a slip, and no reason to take them for counts.
        let narrowest = Support::narrowest(response).filter(|_| response.censoring.is_none());
        Self::all()
            .filter(|family| Some(family.support()) == narrowest)
            .collect()
    }

    fn law(self) -> &'static dyn Law {
        TABLE[self.0].law
    }
}

fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected {
        return Ok(());
    }
    Err(Error::Length {
        what,
        found,
        expected,
    })
}

impl FromStr for Family {
    type Err = Unknown;

    fn from_str(name: &str) -> Result<Self, Unknown> {
        names::find("family", name, Self::all().map(Self::name)).map(Self)
    }
}

impl TryFrom<String> for Family {
    type Error = Unknown;

    fn try_from(name: String) -> Result<Self, Unknown> {
        name.parse()
    }
}

impl From<Family> for &str {
    fn from(family: Family) -> Self {
        family.name()
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
