//! The syntax tree, and its spelling, which is that of R's `deparse`.

use std::fmt;
use std::iter::once;

use serde::{Deserialize, Serialize};

use super::{parse, token};
use crate::Error;

/// An expression. It is serialised as its text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Expr {
    Number(f64),
    Bool(bool),
    Text(String),
    Name(String),
    Dot,
    Call(String, Vec<Argument>),
    Bracketed(Box<Expr>),
    Unary(Operator, Box<Expr>),
    /// Operators of one precedence, applied from the left. A sum of thousands of terms is one
    /// flat chain, so the tree is only as deep as the text is nested.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Argument {
    pub name: Option<String>,
    pub value: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Not,
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Less,
    Greater,
    Plus,
    Minus,
    Times,
    Divide,
    Colon,
    Power,
}

impl Operator {
    /// Every spelling. One that begins another comes after it, and the usual one comes first.
    pub(super) const SPELLINGS: [(&str, Self); 16] = [
        ("|", Self::Or),
        ("&", Self::And),
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("!", Self::Not),
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("<", Self::Less),
        (">", Self::Greater),
        ("+", Self::Plus),
        ("-", Self::Minus),
        ("^", Self::Power),
        ("**", Self::Power),
        ("*", Self::Times),
        ("/", Self::Divide),
        (":", Self::Colon),
    ];

    pub(crate) fn symbol(self) -> &'static str {
        let spelling = Self::SPELLINGS.iter().find(|entry| entry.1 == self);
        spelling.expect("every operator has a spelling").0
    }
}

impl Expr {
    /// `operands` joined by `operator`, or nothing if there are none.
    pub(crate) fn join(
        operator: Operator,
        operands: impl IntoIterator<Item = Self>,
    ) -> Option<Self> {
        let mut operands = operands.into_iter();
        let first = operands.next()?;
        Some(first.followed_by(operands.map(|operand| (operator, operand)).collect()))
    }

    pub(super) fn followed_by(self, rest: Vec<(Operator, Self)>) -> Self {
        if rest.is_empty() {
            return self;
        }
        Self::Chain(Box::new(self), rest)
    }

    /// `function(self)`.
    pub(crate) fn passed_to(self, function: &str) -> Self {
        let argument = Argument {
            name: None,
            value: self,
        };
        Self::Call(function.to_owned(), vec![argument])
    }

    /// The name of the function, if this is a call.
    pub(crate) fn function(&self) -> Option<&str> {
        match self {
            Self::Call(function, _) => Some(function),
            _ => None,
        }
    }

    /// The expression, and all those within it.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        let inner: Vec<&Self> = match self {
            Self::Call(_, arguments) => arguments.iter().map(|a| &a.value).collect(),
            Self::Bracketed(inner) | Self::Unary(_, inner) => vec![inner],
            Self::Chain(first, rest) => once(&**first)
                .chain(rest.iter().map(|link| &link.1))
                .collect(),
            _ => Vec::new(),
        };
        once(self)
            .chain(inner.into_iter().flat_map(Self::parts))
            .collect()
    }

    /// The names of the columns that are read, with repeats.
    pub(crate) fn names(&self) -> Vec<&str> {
        match self {
            Self::Name(name) => vec![name],
            Self::Call(_, arguments) => arguments.iter().flat_map(|a| a.value.names()).collect(),
            Self::Bracketed(inner) | Self::Unary(_, inner) => inner.names(),
            Self::Chain(first, rest) => {
                let operands = [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|link| &link.1));
                operands.flat_map(Self::names).collect()
            }
            Self::Number(_) | Self::Bool(_) | Self::Text(_) | Self::Dot => Vec::new(),
        }
    }

    /// Replaces each column name.
    pub(crate) fn rename(
        &mut self,
        resolve: &impl Fn(&str) -> Result<String, Error>,
    ) -> Result<(), Error> {
        match self {
            Self::Name(name) => *name = resolve(name)?,
            Self::Call(_, arguments) => {
                for argument in arguments {
                    argument.value.rename(resolve)?;
                }
            }
            Self::Bracketed(inner) | Self::Unary(_, inner) => inner.rename(resolve)?,
            Self::Chain(first, rest) => {
                first.rename(resolve)?;
                for (_, operand) in rest {
                    operand.rename(resolve)?;
                }
            }
            Self::Number(_) | Self::Bool(_) | Self::Text(_) | Self::Dot => {}
        }
        Ok(())
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Bool(true) => f.write_str("TRUE"),
            Self::Bool(false) => f.write_str("FALSE"),
            Self::Text(text) => write_quoted(f, text, '"'),
            Self::Name(name) => write_name(f, name),
            Self::Dot => f.write_str("."),
            Self::Call(function, arguments) => {
                write_name(f, function)?;
                f.write_str("(")?;
                for (place, argument) in arguments.iter().enumerate() {
                    if place > 0 {
                        f.write_str(", ")?;
                    }
                    if let Some(name) = &argument.name {
                        write_name(f, name)?;
                        f.write_str(" = ")?;
                    }
                    argument.value.fmt(f)?;
                }
                f.write_str(")")
            }
            Self::Bracketed(inner) => write!(f, "({inner})"),
            Self::Unary(operator, inner) => write!(f, "{}{inner}", operator.symbol()),
            Self::Chain(first, rest) => {
                first.fmt(f)?;
                for (operator, operand) in rest {
                    let space = match operator {
                        Operator::Divide | Operator::Colon | Operator::Power => "",
                        _ => " ",
                    };
                    write!(f, "{space}{}{space}{operand}", operator.symbol())?;
                }
                Ok(())
            }
        }
    }
}

fn write_name(f: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
    if token::is_plain_name(name) {
        return f.write_str(name);
    }
    write_quoted(f, name, '`')
}

fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str, quote: char) -> fmt::Result {
    let escaped = text
        .replace('\\', "\\\\")
        .replace(quote, &format!("\\{quote}"))
        .replace('\n', "\\n");
    write!(f, "{quote}{escaped}{quote}")
}

impl TryFrom<String> for Expr {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        parse::expression(&text)
    }
}

impl From<Expr> for String {
    fn from(expr: Expr) -> Self {
        expr.to_string()
    }
}
