//! The spellings of random terms: `random(g)`, and lme4's `(1 + x | g)`.

use super::Arguments;
use super::expr::{Argument, Expr, Operator};
use crate::Error;

/// A random term, taken apart.
pub(crate) struct RandomParts {
    /// The formula of what differs by level.
    pub effects: Expr,
    /// An expression whose values are the levels.
    pub grouping: Expr,
}

impl Expr {
    /// The two sides of `(effects | grouping)` or of `(effects || grouping)`.
    pub(super) fn bar(&self) -> Option<(&Self, Operator, &Self)> {
        let Self::Bracketed(inner) = self else {
            return None;
        };
        match &**inner {
            Self::Chain(effects, rest) => match &rest[..] {
                [(bar @ (Operator::Or | Operator::DoubleOr), grouping)] => {
                    Some((effects, *bar, grouping))
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn is_random(&self) -> bool {
        self.function() == Some("random") || self.bar().is_some()
    }

    /// What the random terms among these terms take their levels from.
    pub(crate) fn groupings(&self) -> Vec<&Self> {
        if let Some((.., grouping)) = self.bar() {
            return vec![grouping];
        }
        match self {
            Self::Call(..) if self.is_random() => vec![self],
            Self::Bracketed(inner) => inner.groupings(),
            Self::Chain(first, rest) => {
                let operands = [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|link| &link.1));
                operands.flat_map(Self::groupings).collect()
            }
            _ => Vec::new(),
        }
    }

    /// `(self | grouping)`.
    pub(super) fn by_level_of(self, grouping: Self) -> Self {
        Self::Bracketed(Box::new(self.followed_by(vec![(Operator::Or, grouping)])))
    }

    /// The parts of a term that [is random](Self::is_random).
    pub(crate) fn random_parts(&self) -> Result<RandomParts, Error> {
        let (effects, grouping) = match self.bar() {
            Some((effects, _, grouping)) => (effects.clone(), grouping),
            None => (
                Self::Number(1.0),
                Arguments::of(self, &["x"])?.required("x")?,
            ),
        };
        let grouping = match grouping {
            Self::Name(_) | Self::Call(..) => grouping.clone(),
            Self::Chain(first, rest) if rest[0].0 == Operator::Colon => {
                let factors = [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|link| &link.1));
                let unnamed = factors.map(|factor| (None, factor.clone()));
                let separator = (Some("sep".to_owned()), Self::Text(":".to_owned()));
                let arguments = unnamed
                    .chain([separator])
                    .map(|(name, value)| Argument { name, value });
                Self::Call("interaction".to_owned(), arguments.collect())
            }
            _ => {
                return Err(Error::term(
                    self,
                    "name the column of its levels, as in (1 | site)",
                ));
            }
        };
        Ok(RandomParts { effects, grouping })
    }
}
