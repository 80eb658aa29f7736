//! What to fit.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::family::{Family, Link, Parameter, Truncation};
use crate::{Error, Formula};

/// A family, and a formula for each of its parameters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Spec {
    /// The response's distribution, by its name in R's gamlss: NO, GA, PO, NBI, BI, BCTo, … In
    /// `fit`, `auto` tries all that suit the response, and keeps the one with the least AIC.
    #[schemars(with = "String")]
    pub family: Family,
    /// Whether [`fit`](crate::fit) chooses the family, and ignores the one above.
    #[schemars(skip)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub choose_family: bool,
    /// The formula of μ names the response. A parameter without a formula is a constant.
    #[schemars(extend("properties" = {
        "mu": formula("The response and the terms of μ, as in R: `y ~ x + pb(z)`."),
        "sigma": formula("The terms of σ, such as `~ x`. By default it is a constant."),
        "nu": formula("The terms of ν."),
        "tau": formula("The terms of τ."),
    }), with = "BTreeMap<String, String>")]
    pub formulas: BTreeMap<Parameter, Formula>,
    /// Another link than the family's own for a parameter, such as `identity` for `sigma`.
    #[schemars(with = "BTreeMap<String, String>", title = "PARAMETER=LINK", extend("flag" = "link"))]
    #[serde(deserialize_with = "links")]
    pub links: BTreeMap<Parameter, Link>,
    /// A column of weights. A fit counts them like repeated rows, but a subsample takes rows whole.
    #[schemars(title = "COLUMN")]
    pub weights: Option<String>,
    /// A column whose equal values mark rows that belong together, such as a subject's visits.
    /// They are drawn together, and standard errors are robust to their correlation.
    #[schemars(title = "COLUMN")]
    pub group: Option<String>,
    /// The range outside which no response could have been observed. Either end may be empty, and
    /// a count at an end is outside: `0:` leaves the counts from 1 up.
    #[schemars(with = "Option<String>", title = "LOW:HIGH")]
    pub truncate: Option<Truncation>,
    /// Give coefficients per standard deviation of their predictor. The fit is the same.
    pub standardize: bool,
}

/// Reads parameters and links by their names, in any letter case.
fn links<'de, D: Deserializer<'de>>(names: D) -> Result<BTreeMap<Parameter, Link>, D::Error> {
    let parse = |(parameter, link): (String, String)| Ok((parameter.parse()?, link.parse()?));
    let links: Result<_, Error> = BTreeMap::deserialize(names)?
        .into_iter()
        .map(parse)
        .collect();
    links.map_err(de::Error::custom)
}

fn formula(help: &str) -> schemars::Schema {
    schemars::json_schema!({ "type": "string", "title": "FORMULA", "description": help })
}

impl Spec {
    /// A model with the formula `mu`, such as `"y ~ x"`, and all other parameters constant.
    pub fn new(family: Family, mu: &str) -> Result<Self, Error> {
        let spec = Self {
            family,
            ..Self::default()
        };
        spec.with(Parameter::Mu, mu)
    }

    /// The same model with this formula, such as `"~ x"`, for `parameter`.
    pub fn with(mut self, parameter: Parameter, formula: &str) -> Result<Self, Error> {
        self.formulas.insert(parameter, formula.parse()?);
        Ok(self)
    }

    /// The same in another family, without what is said of the parameters that it lacks.
    pub fn in_family(&self, family: Family) -> Self {
        let mut spec = Self {
            family,
            choose_family: false,
            ..self.clone()
        };
        spec.formulas
            .retain(|of, _| family.parameters().contains(of));
        spec.links.retain(|of, _| family.parameters().contains(of));
        spec
    }

    /// The link of each of the family's parameters.
    pub fn resolved_links(&self) -> Result<Vec<Link>, Error> {
        Ok(self.family.links(self.links.clone())?)
    }
}
