//! A function in another language as a graph learner.

use std::collections::BTreeSet;

use dataset::Table;
use graph_core::{Constraints, EdgeKind, Graph, GraphClass};
use learners::graph::sample::Transform;
use learners::graph::{Custom, GraphLearner};
use learners::settings::{Domain, Parameter, Settings};

use crate::{Error, Job, Resampled, Task};

/// The positions of each arc's columns, from and to. Opposite arcs make an undirected edge.
pub type Arcs = Vec<(usize, usize)>;

/// What a job knows of the function.
#[derive(Debug, Clone)]
pub struct Function {
    /// Its name, by which results, checkpoints and shards know it.
    pub name: String,
    /// The names in the job's `set` and `grid`.
    pub parameters: Vec<String>,
}

impl Function {
    /// The learner of `job`, which gives `call` a subsample's rows and the values of the parameters.
    /// An error from `call` fails that one fit.
    pub fn learner<F>(&self, job: &Job, call: F) -> Result<impl GraphLearner + use<F>, Error>
    where
        F: Fn(Table, &Settings) -> Result<Arcs, String> + Send + Sync,
    {
        if let Task::Learn(spec)
        | Task::Stars(Resampled { spec, .. })
        | Task::Edges(Resampled { spec, .. }) = &job.task
            && (spec.transform == Transform::Rank || spec.nonlinear)
        {
            return Err(Error::usage(
                "a function gets the data as they are; transform them in it",
            ));
        }
        // The job gives every parameter a value, so the default is never used.
        let parameter = |name: &String| Parameter::new(name, Domain::Any, 0.0);
        let parameters = self.parameters.iter().map(parameter).collect();
        Ok(Custom::new(
            &self.name,
            parameters,
            move |sample, settings| {
                let no_rows = "a function learns from rows; give the table, not its covariances";
                let arcs = call(sample.to_table().ok_or(no_rows)?, settings)?;
                Ok(graph(sample.variables(), arcs.into_iter().collect()))
            },
        ))
    }
}

/// The graph of `arcs` without its loops, in the narrowest class that has it.
fn graph(nodes: usize, arcs: BTreeSet<(usize, usize)>) -> Graph {
    let edge = |&(from, to): &(usize, usize)| match arcs.contains(&(to, from)) {
        true => (from < to).then_some((from, EdgeKind::Undirected, to)),
        false => Some((from, EdgeKind::Directed, to)),
    };
    let mixed = Graph::from_edges(GraphClass::Mixed, nodes, arcs.iter().filter_map(edge));
    let classes = [GraphClass::Undirected, GraphClass::Dag, GraphClass::Cpdag].into_iter();
    let mut claims = classes.map(|class| mixed.clone().with_class(class));
    let valid = claims.find(|graph| graph.validate(&Constraints::default()).is_ok());
    valid.unwrap_or(mixed)
}
