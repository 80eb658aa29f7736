//! Matching a call's arguments with a function's parameters, and reading constants from them.

use super::constants::{labels, number, numbers};
use super::expr::{Argument, Expr};
use crate::Error;

/// The arguments of one call, by parameter name.
pub(crate) struct Arguments<'a> {
    call: &'a Expr,
    parameters: &'static [&'static str],
    values: Vec<Option<&'a Expr>>,
}

impl<'a> Arguments<'a> {
    /// Matches by name first and then by position, as R does.
    pub(crate) fn of(call: &'a Expr, parameters: &'static [&'static str]) -> Result<Self, Error> {
        let (mut matched, unnamed) = Self::with_dots(call, parameters)?;
        for argument in unnamed {
            let free = matched.values.iter_mut().find(|value| value.is_none());
            let too_many = || {
                Error::term(
                    call,
                    format!(
                        "too many arguments; its arguments are {}",
                        parameters.join(", ")
                    ),
                )
            };
            *free.ok_or_else(too_many)? = Some(argument);
        }
        Ok(matched)
    }

    /// Matches by name alone, and returns the arguments without a name too.
    pub(crate) fn with_dots(
        call: &'a Expr,
        parameters: &'static [&'static str],
    ) -> Result<(Self, Vec<&'a Expr>), Error> {
        let arguments = match call {
            Expr::Call(_, arguments) => &arguments[..],
            _ => &[],
        };
        let offer = || format!("its arguments are {}", parameters.join(", "));
        let mut values = vec![None; parameters.len()];
        for argument in arguments {
            let Some(name) = &argument.name else { continue };
            let Some(place) = parameters.iter().position(|other| other == name) else {
                let problem = format!("`{name}` is not supported; {}", offer());
                return Err(Error::term(call, problem));
            };
            if values[place].replace(&argument.value).is_some() {
                return Err(Error::term(call, format!("`{name}` is given twice")));
            }
        }
        let unnamed = arguments.iter().filter(|argument| argument.name.is_none());
        let matched = Self {
            call,
            parameters,
            values,
        };
        Ok((matched, unnamed.map(|argument| &argument.value).collect()))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&'a Expr> {
        self.values[self.parameters.iter().position(|&other| other == name)?]
    }

    pub(crate) fn required(&self, name: &str) -> Result<&'a Expr, Error> {
        let missing = || self.error(format!("give its argument `{name}`"));
        self.get(name).ok_or_else(missing)
    }

    pub(crate) fn number(&self, name: &str) -> Result<Option<f64>, Error> {
        self.constant(name, "a number", number)
    }

    pub(crate) fn numbers(&self, name: &str) -> Result<Option<Vec<f64>>, Error> {
        self.constant(name, "numbers, as in c(1, 2)", numbers)
    }

    /// A whole number from 1 to `most`.
    pub(crate) fn count(&self, name: &str, most: usize) -> Result<Option<usize>, Error> {
        let in_range = |x: &f64| x.fract() == 0.0 && (1.0..=most as f64).contains(x);
        let wanted = format!("a whole number from 1 to {most}");
        self.constant(name, &wanted, |expr| {
            Some(number(expr).filter(in_range)? as usize)
        })
    }

    pub(crate) fn flag(&self, name: &str) -> Result<bool, Error> {
        let flag = self.constant(name, "TRUE or FALSE", |expr| match expr {
            Expr::Bool(flag) => Some(*flag),
            _ => None,
        });
        Ok(flag?.unwrap_or(false))
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<&'a str>, Error> {
        self.constant(name, "in quotes", |expr| match expr {
            Expr::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The same call, with every argument named and another value for one.
    pub(crate) fn with(&self, name: &str, value: Expr) -> Expr {
        let argument = |(&own, given): (&&str, &Option<&Expr>)| {
            let value = if own == name { Some(&value) } else { *given }?.clone();
            Some(Argument {
                name: Some(own.to_owned()),
                value,
            })
        };
        let arguments = self
            .parameters
            .iter()
            .zip(&self.values)
            .filter_map(argument);
        Expr::Call(
            self.call.function().unwrap_or_default().to_owned(),
            arguments.collect(),
        )
    }

    /// Levels of a factor, given as texts or numbers.
    pub(crate) fn levels(&self, name: &str) -> Result<Option<Vec<String>>, Error> {
        self.constant(name, "constants, as in c(\"a\", \"b\") or 1:3", labels)
    }

    pub(crate) fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::term(self.call, problem)
    }

    fn constant<T>(
        &self,
        name: &str,
        wanted: &str,
        read: impl Fn(&'a Expr) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let wrong = || self.error(format!("`{name}` must be {wanted}"));
        let value = self.get(name).map(|expr| read(expr).ok_or_else(wrong));
        value.transpose()
    }
}
