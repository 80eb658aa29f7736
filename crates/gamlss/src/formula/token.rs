//! Splitting a formula into tokens.

use super::expr::{Expr, Operator};
use crate::Error;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    /// A number, a text, a name or a dot.
    Atom(Expr),
    Operator(Operator),
    /// One of `~ ( ) , =`.
    Mark(char),
    End,
}

/// The tokens of `text`, each with the byte at which it starts. The last is [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(usize, Token)>, Error> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        let (token, bytes) = token(first, rest).map_err(|why| syntax_error(text, at, &why))?;
        tokens.push((at, token));
        rest = rest[bytes..].trim_start();
    }
    tokens.push((text.len(), Token::End));
    Ok(tokens)
}

/// Whether `name` reads back as itself without backticks.
pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(starts_name)
        && !starts_with_number(name)
        && name.chars().all(continues_name)
        && keyword(name).is_none()
}

/// An error that shows the text around byte `at`.
pub(super) fn syntax_error(text: &str, at: usize, problem: &str) -> Error {
    const SHOWN: usize = 30;
    let (before, after) = text.split_at(at);
    let start = before.char_indices().nth_back(SHOWN).map(|(i, _)| i);
    let end = after.char_indices().nth(SHOWN).map(|(i, _)| i);
    let before = start.map_or(before.to_owned(), |i| format!("…{}", &before[i..]));
    let after = end.map_or(after.to_owned(), |i| format!("{}…", &after[..i]));
    Error::Syntax {
        character: text[..at].chars().count() + 1,
        excerpt: format!("{before}▸{after}").replace(char::is_control, " "),
        problem: problem.to_owned(),
    }
}

/// The token that begins `rest`, and its length in bytes.
fn token(first: char, rest: &str) -> Result<(Token, usize), String> {
    if starts_with_number(rest) {
        return number(rest);
    }
    if starts_name(first) {
        let word = &rest[..rest.find(|c| !continues_name(c)).unwrap_or(rest.len())];
        let atom = keyword(word).unwrap_or_else(|| Expr::Name(word.to_owned()));
        return Ok((Token::Atom(atom), word.len()));
    }
    let mut spellings = Operator::SPELLINGS.into_iter();
    if let Some((symbol, operator)) = spellings.find(|entry| rest.starts_with(entry.0)) {
        return Ok((Token::Operator(operator), symbol.len()));
    }
    match first {
        '~' | '(' | ')' | ',' | '=' => Ok((Token::Mark(first), 1)),
        '`' => quoted(first, rest, Expr::Name),
        '"' | '\'' => quoted(first, rest, Expr::Text),
        '$' => Err("`$` is not supported; write the column's name alone".to_owned()),
        _ => Err(format!(
            "{first:?} has no meaning here; put a name that holds it in backticks"
        )),
    }
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '.'
}

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '.' || c == '_'
}

fn starts_with_number(text: &str) -> bool {
    let digits = text.strip_prefix('.').unwrap_or(text);
    digits.starts_with(|c: char| c.is_ascii_digit())
}

fn keyword(word: &str) -> Option<Expr> {
    match word {
        "." => Some(Expr::Dot),
        "TRUE" => Some(Expr::Bool(true)),
        "FALSE" => Some(Expr::Bool(false)),
        _ => None,
    }
}

fn number(rest: &str) -> Result<(Token, usize), String> {
    let exponent_sign = |i: usize, c| matches!(c, '+' | '-') && rest[..i].ends_with(['e', 'E']);
    let mut characters = rest.char_indices();
    let end = characters.find(|&(i, c)| !continues_name(c) && !exponent_sign(i, c));
    let word = &rest[..end.map_or(rest.len(), |(i, _)| i)];
    match word.strip_suffix('L').unwrap_or(word).parse::<f64>() {
        Ok(number) if number.is_finite() => Ok((Token::Atom(Expr::Number(number)), word.len())),
        _ => {
            Err("this is not a number; put a name that starts with a digit in backticks".to_owned())
        }
    }
}

fn quoted(quote: char, rest: &str, atom: fn(String) -> Expr) -> Result<(Token, usize), String> {
    let mut content = String::new();
    let mut characters = rest.char_indices().skip(1);
    while let Some((i, c)) = characters.next() {
        match c {
            '\\' => content.extend(
                characters
                    .next()
                    .map(|(_, c)| if c == 'n' { '\n' } else { c }),
            ),
            _ if c == quote => return Ok((Token::Atom(atom(content)), i + 1)),
            _ => content.push(c),
        }
    }
    Err("this quote is never closed".to_owned())
}
