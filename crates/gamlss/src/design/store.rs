//! The columns of a design, each computed and kept once however many terms use it.

use std::collections::HashMap;

use super::coding::Coding;
use super::frame::Frame;
use super::smoother::{self, Knots, Smoother};
use super::variable::{Input, Variable, joint_polynomial, numeric_basis};
use crate::basis::column::means;
use crate::basis::{Basis, Column, Scaling, Span, distinct, mean};
use crate::formula::Expr;
use crate::{Error, limits};

/// A variable that has been read from the training rows.
pub(super) struct Learnt {
    pub expr: Expr,
    pub variable: Variable,
    /// The stored column that holds the argument of its basis.
    pub input: usize,
    pub smoother: Option<Smoother>,
    pub constant: bool,
    /// What a smooth differs by, or the further arguments of a joint polynomial.
    pub companions: Vec<Learnt>,
}

impl Learnt {
    /// Itself, and then its companions.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.companions)
    }

    /// Whether it is a smooth whose line a term of its input alone can stand for.
    pub(super) fn has_own_line(&self) -> bool {
        matches!(self.variable.basis, Basis::Smooth { .. }) && self.companions.is_empty()
    }

    /// Whether it is a monotone smooth, which needs its line among its own columns.
    pub(super) fn is_monotone(&self) -> bool {
        self.smoother.as_ref().is_some_and(|of| of.steps.is_some())
    }
}

/// What standardising does to a plain numeric variable.
#[derive(Clone, Copy)]
pub(super) enum Standardize {
    No,
    Scale,
    CentreAndScale,
}

/// How wide terms are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wide {
    InColumns,
    InPieces,
}

pub(super) struct Store<'a> {
    pub columns: Vec<Column<'a>>,
    rows: usize,
    wide: Wide,
    knots: Knots,
    /// The room that terms' columns take, in columns.
    taken: usize,
    /// Numeric inputs, by the text of their source.
    inputs: HashMap<String, usize>,
    /// The columns of each term, by its label and spans.
    terms: HashMap<(String, Vec<Span>), Vec<usize>>,
}

impl<'a> Store<'a> {
    pub(super) fn new(rows: usize, wide: Wide, knots: Knots) -> Self {
        Self {
            columns: Vec::new(),
            rows,
            wide,
            knots,
            taken: 0,
            inputs: HashMap::new(),
            terms: HashMap::new(),
        }
    }

    /// Reads a variable and fixes its basis. A constant one gets no more than a line.
    pub(super) fn learn(
        &mut self,
        expr: &Expr,
        standardize: Standardize,
        frame: &Frame<'a>,
    ) -> Result<Learnt, Error> {
        let frozen = frame.freeze(expr)?;
        let joint = joint_polynomial(&frozen)?;
        let mut learnt = self.learn_part(joint.first().unwrap_or(&frozen), standardize, frame)?;
        for other in joint.iter().skip(1).chain(smoother::by(&frozen)?) {
            let companion = self.learn_part(other, Standardize::No, frame)?;
            if joint.is_empty()
                && !matches!(companion.variable.basis, Basis::Line(_) | Basis::Levels(_))
            {
                return Err(Error::term(expr, "`by` must be a factor or a number"));
            }
            learnt.companions.push(companion);
        }
        let bases = learnt
            .companions
            .iter_mut()
            .map(|of| &mut of.variable.basis);
        for basis in bases
            .chain([&mut learnt.variable.basis])
            .filter(|_| !joint.is_empty())
        {
            let Basis::Polynomial(polynomial) = basis else {
                return Err(Error::term(
                    expr,
                    "one of its variables is constant; leave that out",
                ));
            };
            *basis = Basis::Joint(polynomial.clone());
        }
        (learnt.variable.label, learnt.expr) = (expr.to_string(), expr.clone());
        Ok(learnt)
    }

    fn learn_part(
        &mut self,
        expr: &Expr,
        standardize: Standardize,
        frame: &Frame<'a>,
    ) -> Result<Learnt, Error> {
        let Input {
            source,
            levels,
            values,
        } = Input::read(expr, frame)?;
        let constant = distinct(&values, 2) < 2;
        let fresh = self.columns.len();
        let ((basis, smoother), input) = match levels {
            Some(levels) => ((Basis::Levels(levels), None), fresh),
            None => {
                let basis = match constant {
                    true => (Basis::Line(Scaling::NONE), None),
                    false => {
                        numeric_basis(expr, &values, standardize.scaling(&values), self.knots)?
                    }
                };
                (
                    basis,
                    *self.inputs.entry(source.to_string()).or_insert(fresh),
                )
            }
        };
        if input == fresh {
            self.columns.push(Column::Dense(values));
        }
        let label = expr.to_string();
        Ok(Learnt {
            expr: expr.clone(),
            variable: Variable {
                label,
                source,
                basis,
            },
            input,
            smoother,
            constant,
            companions: Vec::new(),
        })
    }

    /// The positions of a term's columns, given those of its variables' inputs.
    pub(super) fn term(&mut self, coding: &Coding, inputs: &[usize]) -> Result<Vec<usize>, Error> {
        let key = (
            coding.label(),
            coding.parts.iter().map(|part| part.span).collect(),
        );
        if let Some(known) = self.terms.get(&key) {
            return Ok(known.clone());
        }
        let mut positions = match &coding.parts[..] {
            [part] if part.variable.basis.starts_with_variable(part.span) => inputs.to_vec(),
            _ => Vec::new(),
        };
        if positions.len() < coding.width() {
            self.taken = self.taken.saturating_add(self.room_for(coding));
            self.check_room(self.taken.saturating_add(self.inputs.len()))?;
            let inputs = Vec::from_iter(inputs.iter().map(|&input| self.columns[input].dense()));
            let columns: Vec<Column> = if self.keeps_in_pieces(coding) {
                positions.clear();
                Column::parts(coding.piecewise(&inputs)).collect()
            } else {
                let columns = coding.columns(&inputs, self.rows).into_iter();
                let new = columns.skip(positions.len());
                new.map(|values| Column::Dense(values.into())).collect()
            };
            if !means(&columns).into_iter().all(f64::is_finite) {
                return Err(Error::term(&key.0, "its values are too large; rescale it"));
            }
            positions.extend(self.columns.len()..self.columns.len() + columns.len());
            self.columns.extend(columns);
        }
        self.terms.insert(key, positions.clone());
        Ok(positions)
    }

    /// The position of a centred copy of column `j`, and the mean that was taken off.
    pub(super) fn centred(&mut self, j: usize) -> (usize, f64) {
        let values = self.columns[j].borrowed().into_values();
        let centre = mean(&values);
        let centred = values.iter().map(|x| x - centre).collect();
        self.columns.push(Column::Dense(centred));
        (self.columns.len() - 1, centre)
    }

    fn keeps_in_pieces(&self, coding: &Coding) -> bool {
        self.wide == Wide::InPieces && coding.is_piecewise()
    }

    /// The memory that a term takes, in columns.
    pub(super) fn room_for(&self, coding: &Coding) -> usize {
        match self.keeps_in_pieces(coding) {
            true => coding.parts.len() + 1,
            false => coding.products(),
        }
    }

    /// Refuses a design of this many columns if it would pass a limit.
    pub(super) fn check_room(&self, columns: usize) -> Result<(), Error> {
        let advice = "use fewer terms, or factors with fewer levels";
        Error::check_limit(
            columns,
            limits::DESIGN_COLUMNS,
            "columns in the design",
            advice,
        )?;
        let cells = columns.saturating_mul(self.rows);
        Error::check_limit(cells, limits::DESIGN_CELLS, "numbers in the design", advice)?;
        let room = dataset::limits::check_memory(8 * cells, "the model's design");
        room.map_err(|error| Error::Data(error.to_string()))
    }
}

impl Standardize {
    fn scaling(self, x: &[f64]) -> Scaling {
        match self {
            Self::No => Scaling::NONE,
            Self::Scale => Scaling {
                centre: 0.0,
                ..Scaling::standard(x)
            },
            Self::CentreAndScale => Scaling::standard(x),
        }
    }
}
