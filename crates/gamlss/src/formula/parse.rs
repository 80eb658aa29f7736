//! Precedence climbing, with R's precedences.

use super::Formula;
use super::expr::{Argument, Expr, Operator};
use super::token::{Token, syntax_error, tokens};
use crate::{Error, limits};

/// Reads `response ~ terms`, `~ terms` or bare `terms`.
pub(super) fn formula(text: &str) -> Result<Formula, Error> {
    let mut parser = Parser::new(text)?;
    parser.eat(&Token::Mark('~'));
    let may_have_response = parser.next == 0;
    let mut formula = Formula {
        response: None,
        terms: parser.expression(0)?,
    };
    if may_have_response && parser.eat(&Token::Mark('~')) {
        formula.response = Some(formula.terms);
        formula.terms = parser.expression(0)?;
    }
    parser.finish()?;
    Ok(formula)
}

pub(super) fn expression(text: &str) -> Result<Expr, Error> {
    let mut parser = Parser::new(text)?;
    let expr = parser.expression(0)?;
    parser.finish()?;
    Ok(expr)
}

/// How tightly a leading `+` or `-` binds: less than `^` and more than `:`.
const SIGN: u8 = 9;

fn precedence(operator: Operator) -> u8 {
    use Operator::*;
    match operator {
        Or | DoubleOr => 1,
        And => 2,
        Not => 3,
        Equal | Unequal | AtMost | AtLeast | Less | Greater => 4,
        Plus | Minus => 5,
        Times | Divide => 6,
        Modulo | In => 7,
        Colon => 8,
        Power => 10,
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(usize, Token)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Result<Self, Error> {
        let (what, advice) = ("bytes in a formula", "write `.` for all other columns");
        Error::check_limit(text.len(), limits::FORMULA_BYTES, what, advice)?;
        Ok(Self {
            text,
            tokens: tokens(text)?,
            next: 0,
            depth: 0,
        })
    }

    /// An expression whose operators all bind more tightly than `above`.
    fn expression(&mut self, above: u8) -> Result<Expr, Error> {
        let mut left = self.operand()?;
        while let Some(level) = self.infix().map(precedence).filter(|&level| level > above) {
            let mut rest = Vec::new();
            while let Some(operator) = self.infix().filter(|&next| precedence(next) == level) {
                self.next += 1;
                let right = match operator {
                    // Powers group from the right.
                    Operator::Power => self.nested(SIGN)?,
                    _ => self.expression(level)?,
                };
                rest.push((operator, right));
            }
            left = left.followed_by(rest);
        }
        Ok(left)
    }

    fn nested(&mut self, above: u8) -> Result<Expr, Error> {
        self.depth += 1;
        let (what, advice) = ("levels of nesting in a formula", "simplify it");
        Error::check_limit(self.depth, limits::FORMULA_DEPTH, what, advice)?;
        let expr = self.expression(above);
        self.depth -= 1;
        expr
    }

    fn operand(&mut self) -> Result<Expr, Error> {
        match self.peek().clone() {
            Token::Atom(atom) => {
                self.next += 1;
                match atom {
                    Expr::Name(function) if self.eat(&Token::Mark('(')) => {
                        Ok(Expr::Call(function, self.arguments()?))
                    }
                    atom => Ok(atom),
                }
            }
            Token::Operator(operator @ (Operator::Plus | Operator::Minus | Operator::Not)) => {
                self.next += 1;
                let above = match operator {
                    Operator::Not => precedence(operator),
                    _ => SIGN,
                };
                Ok(Expr::Unary(operator, Box::new(self.nested(above)?)))
            }
            Token::Mark('(') => {
                self.next += 1;
                let inner = self.nested(0)?;
                self.expect(&Token::Mark(')'), "expected `)`")?;
                Ok(Expr::Bracketed(Box::new(inner)))
            }
            // Only random effects, such as `re(random = ~ 1 | id)`, nest one formula in another.
            Token::Mark('~') if self.depth > 0 => {
                Err(self.error("a formula cannot hold another; write a random term as (1 | id)"))
            }
            _ => Err(self.error("expected a name, a number or `(`")),
        }
    }

    /// The arguments of a call whose `(` has been read.
    fn arguments(&mut self) -> Result<Vec<Argument>, Error> {
        let mut arguments = Vec::new();
        while !self.eat(&Token::Mark(')')) {
            if !arguments.is_empty() {
                self.expect(&Token::Mark(','), "expected `,` or `)`")?;
            }
            arguments.push(match self.nested(0)? {
                Expr::Name(name) if self.eat(&Token::Mark('=')) => Argument {
                    name: Some(name),
                    value: self.nested(0)?,
                },
                value => Argument { name: None, value },
            });
        }
        Ok(arguments)
    }

    fn finish(&self) -> Result<(), Error> {
        Err(self.error(match self.peek() {
            Token::End => return Ok(()),
            Token::Atom(_) => {
                "expected an operator such as `+`; put a name with spaces in backticks"
            }
            Token::Mark('~') => "a formula has only one `~`",
            Token::Mark('=') => "write `~` between the response and the terms",
            Token::Mark(')') => "this `)` closes nothing",
            _ => "expected an operator such as `+`",
        }))
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.next].1
    }

    fn infix(&self) -> Option<Operator> {
        match *self.peek() {
            Token::Operator(operator) if operator != Operator::Not => Some(operator),
            _ => None,
        }
    }

    fn eat(&mut self, token: &Token) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, token: &Token, problem: &str) -> Result<(), Error> {
        if self.eat(token) {
            return Ok(());
        }
        Err(self.error(problem))
    }

    fn error(&self, problem: &str) -> Error {
        syntax_error(self.text, self.tokens[self.next].0, problem)
    }
}
