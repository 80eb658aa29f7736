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
    /// Only in a random term, whose effects it makes independent.
    DoubleOr,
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
    Modulo,
    In,
    Colon,
    Power,
}

impl Operator {
    /// Every spelling. One that begins another comes after it, and the usual one comes first.
    pub(super) const SPELLINGS: [(&str, Self); 19] = [
        ("||", Self::DoubleOr),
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
        ("%%", Self::Modulo),
        ("%in%", Self::In),
        (":", Self::Colon),
    ];

    /// What it does to two numbers, if it gives a number.
    pub(crate) fn arithmetic(self) -> Option<fn(f64, f64) -> f64> {
        Some(match self {
            Self::Plus => |a, b| a + b,
            Self::Minus => |a, b| a - b,
            Self::Times => |a, b| a * b,
            Self::Divide => |a, b| a / b,
            Self::Modulo => |a, b| a - b * (a / b).floor(),
            Self::Power => |a, b| if b == 2.0 { a * a } else { a.powf(b) },
            _ => return None,
        })
    }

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

    /// `c(…)` of these numbers, or one alone, in a form that reads back as itself.
    pub(crate) fn list(numbers: &[f64]) -> Self {
        let one = |&x: &f64| {
            let bracketed = |inner| Self::Bracketed(Box::new(inner));
            let size = match x.is_finite() {
                true => Self::Number(x.abs()),
                false => bracketed(
                    Self::Number(1.0).followed_by(vec![(Operator::Divide, Self::Number(0.0))]),
                ),
            };
            match x < 0.0 {
                true => bracketed(Self::Unary(Operator::Minus, Box::new(size))),
                false => size,
            }
        };
        let item = |x| Argument {
            name: None,
            value: one(x),
        };
        match numbers {
            [only] => one(only),
            _ => Self::Call("c".to_owned(), numbers.iter().map(item).collect()),
        }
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
        let names = self.parts().into_iter().filter_map(|part| match part {
            Self::Name(name) => Some(name.as_str()),
            _ => None,
        });
        names.collect()
    }

    /// The expressions directly inside it.
    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Call(_, arguments) => arguments.iter_mut().map(|of| &mut of.value).collect(),
            Self::Bracketed(inner) | Self::Unary(_, inner) => vec![inner],
            Self::Chain(first, rest) => {
                let operands = rest.iter_mut().map(|link| &mut link.1);
                [&mut **first].into_iter().chain(operands).collect()
            }
            Self::Number(_) | Self::Bool(_) | Self::Text(_) | Self::Name(_) | Self::Dot => {
                Vec::new()
            }
        }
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
                        Operator::Divide | Operator::Modulo | Operator::Colon | Operator::Power => {
                            ""
                        }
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
