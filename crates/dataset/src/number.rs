//! Numbers as people write them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The character before a number's fraction. The other of the two may group its thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    /// The finite number that `cell` spells with this mark.
    pub(crate) fn parse(self, cell: &str) -> Option<f64> {
        let direct = (self == Self::Point).then(|| plain_number(cell));
        direct.flatten().or_else(|| self.parse_grouped(cell))
    }

    /// The mark, if `cell` is a number with only one of the two.
    pub(crate) fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    fn parse_grouped(self, cell: &str) -> Option<f64> {
        let (mark, grouping) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let is_grouping =
            |c| c == grouping || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’');
        let unsigned = cell.trim_start_matches(['-', '+', '−']);
        let whole = unsigned.split(mark).next()?;
        if whole.contains(is_grouping) && !is_in_thousands(whole.split(is_grouping))
            || unsigned[whole.len()..].contains(is_grouping)
        {
            return None;
        }
        let mut respelt = [0; 64];
        let mut length = 0;
        for c in cell.chars().filter(|&c| !is_grouping(c)) {
            *respelt.get_mut(length)? = match c {
                '−' => b'-',
                c if c == mark => b'.',
                c => u8::try_from(c).ok()?,
            };
            length += 1;
        }
        plain_number(str::from_utf8(&respelt[..length]).ok()?)
    }
}

fn is_in_thousands<'a>(mut groups: impl Iterator<Item = &'a str>) -> bool {
    let leads = |group: &str| group.len() <= 3 && !group.starts_with('0') && is_digits(group);
    groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The finite number that `cell` spells as programs do.
pub(crate) fn plain_number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|x: &f64| x.is_finite())
}

/// Whether `x` is so large that neighbouring whole numbers round to it.
pub(crate) fn is_long_code(x: f64) -> bool {
    x.abs() >= 2_f64.powi(53)
}

/// Whether `cell` is a number with either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.parse(cell).is_some() || DecimalMark::Comma.parse(cell).is_some()
}

/// The number in `cell`. While the mark is unknown, a point is decimal and a comma is not guessed.
pub(crate) fn parse(cell: &str, mark: Option<DecimalMark>) -> Option<f64> {
    let is_clear = || !cell.contains(',') || DecimalMark::Comma.parse(cell).is_none();
    match mark {
        Some(mark) => mark.parse(cell),
        None => DecimalMark::Point.parse(cell).filter(|_| is_clear()),
    }
}

/// The decimal marks that some cells show.
#[derive(Debug, Default)]
pub(crate) struct Evidence {
    /// The mark of the first cell that is a number with only one of the two.
    pub(crate) first: Option<DecimalMark>,
    pub(crate) is_mixed: bool,
    /// Whether there was a number such as `1.234`, whose value depends on the mark.
    pub(crate) is_ambiguous: bool,
}

impl Evidence {
    pub(crate) fn add(&mut self, cell: &str) {
        if cell.contains(['.', ',']) {
            match DecimalMark::shown_by(cell) {
                Some(mark) => self.is_mixed |= *self.first.get_or_insert(mark) != mark,
                None => self.is_ambiguous |= is_number(cell),
            }
        }
    }

    /// The mark, if the cells show one and not the other.
    pub(crate) fn mark(&self) -> Option<DecimalMark> {
        self.first.filter(|_| !self.is_mixed)
    }
}

/// What is wrong with a cell that is a number, though not with `mark`.
pub(crate) fn unclear(mark: Option<DecimalMark>) -> String {
    let doubt = "could have a decimal comma or a thousands separator; say which mark is decimal with --decimal point or --decimal comma";
    let mark = match mark {
        None => return doubt.into(),
        Some(DecimalMark::Point) => "point",
        Some(DecimalMark::Comma) => "comma",
    };
    format!("does not fit the decimal {mark} of the other numbers; write them all alike")
}
