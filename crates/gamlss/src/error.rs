//! What can be wrong with a formula, its data or a saved model.

use std::fmt::Display;

/// A model could not be built, fitted or applied.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text is not a formula.
    #[error("cannot read the formula at character {character}, `{excerpt}`: {problem}")]
    Syntax {
        /// The place, counted from 1.
        character: usize,
        /// The text around the place, which is marked with `▸`.
        excerpt: String,
        /// What was expected there.
        problem: String,
    },
    /// A name matches no column, function or argument.
    #[error(transparent)]
    Name(#[from] dataset::names::Unknown),
    /// The family does not go with a parameter, a link or the response.
    #[error(transparent)]
    Family(#[from] crate::family::Error),
    /// Part of a formula is not supported, or cannot be computed from the data.
    #[error("cannot use `{term}`: {problem}")]
    Term {
        /// The part at fault.
        term: String,
        /// What is wrong, and what to do.
        problem: String,
    },
    /// The request is incomplete or makes no sense.
    #[error("{0}")]
    Spec(String),
    /// The rows cannot support the model.
    #[error("{0}")]
    Data(String),
    /// Some rows are fitted exactly, so the likelihood has no maximum.
    #[error("{0}")]
    Collapsed(String),
    /// The input is past one of the [`limits`](crate::limits).
    #[error("there are more than {limit} {what}, which is the limit; {advice}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The most that is accepted.
        limit: usize,
        /// How to get under it.
        advice: &'static str,
    },
    /// The parts of a saved model contradict each other.
    #[error("the saved model is damaged; fit it again")]
    Damaged,
    /// The caller gave up.
    #[error("the fit was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn term(term: impl Display, problem: impl Display) -> Self {
        const MOST_SHOWN: usize = 80;
        let mut term = term.to_string();
        if let Some((end, _)) = term.char_indices().nth(MOST_SHOWN) {
            term.replace_range(end.., "…");
        }
        Self::Term {
            term,
            problem: problem.to_string(),
        }
    }

    /// Refuses a `count` above `limit`.
    pub(crate) fn check_limit(
        count: usize,
        limit: usize,
        what: &'static str,
        advice: &'static str,
    ) -> Result<(), Self> {
        if count <= limit {
            return Ok(());
        }
        Err(Self::Limit {
            what,
            limit,
            advice,
        })
    }
}
