//! Formulas compiled to a list of steps, and run over blocks of rows.

use std::ops::Range;

use numerics::simd::vectorized;
use numerics::{Columns, Threads};
use rayon::prelude::*;

use super::Expr;
use super::function::Unary;
use super::graph::{DATA, Graph, Node, Operation, Term, VARIABLES, input_bit};

/// Rows are evaluated this many at a time, so that intermediate values stay in the cache.
const BLOCK: usize = 128;

/// The steps that compute some formulas. Step i leaves its value in register i.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    steps: Vec<Node>,
    outputs: Vec<Term>,
}

/// The memory and the threads on which programs run.
#[derive(Debug, Clone, Default)]
pub(crate) struct Machine {
    pub threads: Threads,
    /// A column for each output of the last program.
    pub results: Columns,
    /// A set for each thread.
    registers: Vec<Columns>,
}

impl Program {
    /// A program that reads the graph's own inputs.
    pub(crate) fn new(graph: &Graph, outputs: &[Expr<'_>]) -> Self {
        Self::compile(graph, outputs, |position| graph.node(position))
    }

    /// A program that leaves out all work on the data alone. Its inputs after the variables are the
    /// formulas of `hoisted`, to which it adds those that it needs.
    pub(crate) fn hoisting<'g>(
        graph: &'g Graph,
        outputs: &[Expr<'g>],
        hoisted: &mut Vec<Expr<'g>>,
    ) -> Self {
        Self::compile(graph, outputs, |position| {
            let mut node = graph.node(position);
            if node.inputs == DATA {
                let known = hoisted.iter().position(|expr| expr.term.node == position);
                let index = known.unwrap_or_else(|| {
                    hoisted.push(graph.expr(Term::new(1.0, position)));
                    hoisted.len() - 1
                });
                node.operation = Operation::Input(VARIABLES + index);
            }
            node
        })
    }

    fn compile(graph: &Graph, outputs: &[Expr<'_>], mut node: impl FnMut(usize) -> Node) -> Self {
        let mut needed = vec![false; graph.len()];
        outputs
            .iter()
            .for_each(|output| needed[output.term.node] = true);
        let mut steps = Vec::new();
        for position in (0..graph.len()).rev() {
            if needed[position] {
                let node = node(position);
                node.operation.map(|operand| {
                    needed[operand] = true;
                    operand
                });
                steps.push((position, node));
            }
        }

        let mut register = vec![0; graph.len()];
        let renumber = |(step, &(position, node)): (usize, &(usize, Node))| {
            register[position] = step;
            Node {
                operation: node.operation.map(|operand| register[operand]),
                ..node
            }
        };
        let steps = steps.iter().rev().enumerate().map(renumber).collect();
        let output = |expr: &Expr<'_>| Term::new(expr.term.factor(), register[expr.term.node]);
        Self {
            steps,
            outputs: outputs.iter().map(output).collect(),
        }
    }

    /// Fills a column of the results for each output, times the `weights`; a row of weight 0 gets 0.
    ///
    /// Each input has `rows` entries, or a single one that serves all rows.
    pub(crate) fn run(
        &self,
        rows: usize,
        inputs: &[&[f64]],
        weights: Option<&[f64]>,
        machine: &mut Machine,
    ) {
        machine.results.reshape(rows, self.outputs.len());
        let columns = machine.results.columns_mut();
        // Rows are independent, so one slab a thread gives the same numbers as any other split.
        let tasks = machine
            .threads
            .slab(rows)
            .map_or(1, |_| rayon::current_num_threads());
        machine.registers.resize_with(tasks, Columns::default);
        if let [registers] = &mut machine.registers[..] {
            return self.run_slab(0..rows, inputs, weights, registers, columns.collect());
        }
        let slab = rows.div_ceil(tasks).next_multiple_of(BLOCK);
        let mut columns: Vec<_> = columns.map(|column| column.chunks_mut(slab)).collect();
        let cut = |first: usize| {
            (
                first..rows.min(first + slab),
                columns.iter_mut().flat_map(Iterator::next).collect(),
            )
        };
        let slabs: Vec<_> = (0..rows).step_by(slab).map(cut).collect();
        slabs.into_par_iter().zip(&mut machine.registers).for_each(
            |((rows, results), registers)| {
                self.run_slab(rows, inputs, weights, registers, results);
            },
        );
    }

    /// Like [`Self::run`], for some of the rows; `results` holds just those.
    fn run_slab(
        &self,
        rows: Range<usize>,
        inputs: &[&[f64]],
        weights: Option<&[f64]>,
        registers: &mut Columns,
        mut results: Vec<&mut [f64]>,
    ) {
        registers.reshape(BLOCK, self.steps.len());
        let registers = registers.all_mut().as_chunks_mut::<BLOCK>().0;
        let per_row = inputs
            .iter()
            .enumerate()
            .filter(|(_, input)| input.len() > 1);
        let varying = per_row.fold(0, |bits, (index, _)| bits | input_bit(index));
        vectorized(
            #[inline(always)]
            || {
                for first in rows.clone().step_by(BLOCK) {
                    let count = BLOCK.min(rows.end - first);
                    for (index, step) in self.steps.iter().enumerate() {
                        let uniform = step.inputs & varying == 0;
                        if uniform && first > rows.start {
                            continue;
                        }
                        let (earlier, later) = registers.split_at_mut(index);
                        let out = &mut later[0];
                        let length = if uniform { 1 } else { count };
                        let first = if uniform { 0 } else { first };
                        execute(step.operation, inputs, first, earlier, &mut out[..length]);
                        if uniform {
                            let value = out[0];
                            out.fill(value);
                        }
                    }
                    let weights = weights.map(|weights| &weights[first..]);
                    for (column, output) in self.outputs.iter().enumerate() {
                        let out = &mut results[column][first - rows.start..][..count];
                        store(output.factor(), &registers[output.node], weights, out);
                    }
                }
            },
        );
    }
}

/// Carries out one step for the rows from `first` on.
#[inline(always)]
fn execute(
    operation: Operation,
    inputs: &[&[f64]],
    first: usize,
    registers: &[[f64; BLOCK]],
    out: &mut [f64],
) {
    // Indices, since `zip` is not sure to be inlined.
    let count = out.len();
    let register = |node: usize| &registers[node][..count];
    match operation {
        Operation::One => out.fill(1.0),
        Operation::Input(index) => out.copy_from_slice(&inputs[index][first..][..count]),
        Operation::Add(a, b) => {
            let (x, y) = (register(a), register(b.node));
            for row in 0..count {
                out[row] = x[row] + b.factor() * y[row];
            }
        }
        Operation::Multiply(a, b) => {
            let (x, y) = (register(a), register(b));
            for row in 0..count {
                out[row] = x[row] * y[row];
            }
        }
        Operation::Unary(function, x) => function.evaluate(x.factor(), register(x.node), out),
        Operation::Binary(function, x, shape, nudge) => {
            let nudged = &mut [0.0; BLOCK][..count];
            Unary::Identity.evaluate(nudge.factor(), register(shape), nudged);
            function.evaluate(register(x), nudged, out);
        }
        Operation::Select(test, a, b) => {
            let (tested, x, y) = (register(test.node), register(a.node), register(b.node));
            for row in 0..count {
                let (x, y) = (a.factor() * x[row], b.factor() * y[row]);
                out[row] = if test.factor() * tested[row] > 0.0 {
                    x
                } else {
                    y
                };
            }
        }
    }
}

#[inline(always)]
fn store(factor: f64, values: &[f64], weights: Option<&[f64]>, out: &mut [f64]) {
    let Some(weights) = weights else {
        return Unary::Identity.evaluate(factor, values, out);
    };
    let (values, weights) = (&values[..out.len()], &weights[..out.len()]);
    for row in 0..out.len() {
        let weighted = weights[row] * factor * values[row];
        out[row] = if weights[row] > 0.0 { weighted } else { 0.0 };
    }
}
