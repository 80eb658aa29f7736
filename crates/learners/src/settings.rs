//! A learner's parameters, and values for them that were checked before any fit.

use std::collections::BTreeMap;
use std::fmt;

use dataset::names;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The value of one parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Value {
    /// A number.
    Number(f64),
    /// One of a parameter's choices.
    Word(String),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    /// Reads what a user typed: a number if it is one.
    fn from(text: &str) -> Self {
        text.parse()
            .map_or_else(|_| Self::Word(text.to_owned()), Self::Number)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(tiny) if *tiny != 0.0 && tiny.abs() < 1e-4 => write!(f, "{tiny:e}"),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// Values by parameter name, as a user gave them.
pub type Overrides = BTreeMap<String, Value>;

/// The values that a parameter can take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Domain {
    /// A number above 0.
    Positive,
    /// A number from 0 up.
    NonNegative,
    /// A number strictly between 0 and 1.
    Probability,
    /// A number from 0 to 1.
    Share,
    /// A whole number within the two bounds, inclusive.
    Integer(i32, i32),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// Any number or word, for a learner that checks its own.
    Any,
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Positive => f.write_str("a number above 0"),
            Self::NonNegative => f.write_str("a number from 0 up"),
            Self::Probability => f.write_str("a number strictly between 0 and 1"),
            Self::Share => f.write_str("a number from 0 to 1"),
            Self::Integer(low, high) => write!(f, "a whole number from {low} to {high}"),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Self::Any => f.write_str("a finite number or a word"),
        }
    }
}

impl Domain {
    /// The value in its canonical spelling, if it belongs here.
    pub fn admit(self, value: &Value) -> Option<Value> {
        let x = match (self, value) {
            (Self::Choice(words), Value::Word(word)) => {
                let known = words.iter().find(|known| known.eq_ignore_ascii_case(word));
                return known.map(|&known| Value::Word(known.to_owned()));
            }
            (Self::Any, Value::Word(_)) => return Some(value.clone()),
            (_, &Value::Number(x)) if x.is_finite() => x,
            _ => return None,
        };
        let fits = match self {
            Self::Positive => x > 0.0,
            Self::NonNegative => x >= 0.0,
            Self::Probability => x > 0.0 && x < 1.0,
            Self::Share => (0.0..=1.0).contains(&x),
            Self::Integer(low, high) => x.fract() == 0.0 && (low.into()..=high.into()).contains(&x),
            Self::Choice(_) => false,
            Self::Any => true,
        };
        fits.then_some(Value::Number(x))
    }
}

/// The direction in which a parameter selects less.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sparser {
    /// Larger values select less, as with a penalty.
    Larger,
    /// Smaller values select less, as with a significance level.
    Smaller,
}

/// One thing that can be set on a learner.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Another program's name for it.
    pub alias: Option<&'static str>,
    /// The values it can take.
    pub domain: Domain,
    /// Its value unless set.
    pub default: Value,
    /// How it governs sparsity, if it does.
    pub sparser: Option<Sparser>,
}

impl Parameter {
    /// A parameter with no alias that does not govern sparsity.
    pub fn new(name: &str, domain: Domain, default: impl Into<Value>) -> Self {
        Self {
            name: name.to_owned(),
            alias: None,
            domain,
            default: default.into(),
            sparser: None,
        }
    }

    /// Says in which direction the parameter selects less.
    pub fn sparser(mut self, direction: Sparser) -> Self {
        self.sparser = Some(direction);
        self
    }

    /// Accepts `alias` as well as the name.
    pub fn alias(mut self, alias: &'static str) -> Self {
        self.alias = Some(alias);
        self
    }

    /// The parameter that a user means by `name`.
    pub fn find<'a>(parameters: &'a [Self], name: &str) -> Result<&'a Self, Error> {
        let is_alias = |alias: &str| alias.eq_ignore_ascii_case(name);
        if let Some(parameter) = parameters.iter().find(|p| p.alias.is_some_and(is_alias)) {
            return Ok(parameter);
        }
        let offered = parameters.iter().map(|parameter| parameter.name.as_str());
        Ok(&parameters[names::find("parameter", name, offered)?])
    }
}

/// A name or value that a learner does not have.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// No parameter has this name.
    #[error(transparent)]
    Name(#[from] names::Unknown),
    /// The value is outside the parameter's domain.
    #[error("`{name}` cannot be {value}; give {domain}")]
    Value {
        /// The parameter.
        name: String,
        /// What was given.
        value: Value,
        /// What it can take.
        domain: Domain,
    },
}

/// A valid value for every parameter of one learner.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Settings(BTreeMap<String, Value>);

impl Settings {
    /// Checks `overrides` against `parameters`, and fills in the defaults.
    pub fn check<'a>(
        parameters: &[Parameter],
        overrides: impl IntoIterator<Item = (&'a String, &'a Value)>,
    ) -> Result<Self, Error> {
        let defaults = parameters.iter();
        let mut values: Overrides = defaults
            .map(|parameter| (parameter.name.clone(), parameter.default.clone()))
            .collect();
        for (name, value) in overrides {
            let Parameter { name, domain, .. } = Parameter::find(parameters, name)?;
            let admitted = domain.admit(value).ok_or_else(|| Error::Value {
                name: name.clone(),
                value: value.clone(),
                domain: *domain,
            })?;
            values.insert(name.clone(), admitted);
        }
        Ok(Self(values))
    }

    /// Every parameter's value.
    pub fn values(&self) -> &Overrides {
        &self.0
    }

    /// The value of a numeric parameter.
    ///
    /// # Panics
    /// If the learner declared no such parameter.
    pub fn number(&self, name: &str) -> f64 {
        match self.0.get(name) {
            Some(&Value::Number(number)) => number,
            _ => panic!("`{name}` is not a numeric parameter of this learner"),
        }
    }

    /// The value of a parameter that is a choice.
    ///
    /// # Panics
    /// If the learner declared no such parameter.
    pub fn word(&self, name: &str) -> &str {
        match self.0.get(name) {
            Some(Value::Word(word)) => word,
            _ => panic!("`{name}` is not a choice of this learner"),
        }
    }
}
