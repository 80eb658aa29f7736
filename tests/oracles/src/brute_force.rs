//! Small causal models, and their equivalence classes found from the definitions alone: by trying
//! every orientation and every path.

use graph_core::Mark::{Arrow, Circle, Tail};
use graph_core::{Constraints, Dag, EdgeKind, Graph, GraphClass, Mark};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Stream;

/// No knowledge.
pub(crate) fn none() -> Constraints {
    Constraints::default()
}

/// A DAG whose first nodes are observed.
#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) dag: Dag,
    pub(crate) observed: Vec<usize>,
}

impl Model {
    /// From edges between digits, such as `0>1 1~2`, where `~` is a latent common cause.
    fn parse(text: &str) -> Self {
        let digit = |byte: u8| usize::from(byte - b'0');
        let edges = text.split(' ').map(str::as_bytes);
        let edges: Vec<_> = edges
            .map(|e| (digit(e[0]), e[1] == b'~', digit(e[2])))
            .collect();
        let nodes = edges.iter().map(|&(a, _, b)| a.max(b) + 1).max().unwrap();
        Self::new(nodes, edges)
    }

    fn new(nodes: usize, edges: Vec<(usize, bool, usize)>) -> Self {
        let mut parents = vec![Vec::new(); nodes];
        for (a, is_confounded, b) in edges {
            let cause = if is_confounded { parents.len() } else { a };
            parents[b].push(cause);
            if is_confounded {
                parents[a].push(cause);
                parents.push(Vec::new());
            }
        }
        let (dag, observed) = (Dag::from_parents(parents).unwrap(), (0..nodes).collect());
        Self { dag, observed }
    }

    /// Up to `edges` edges among `nodes` observed nodes, of which a share are latent common causes.
    pub(crate) fn random(seed: u64, nodes: usize, edges: usize, confounded: f64) -> Self {
        let mut stream = Stream::seed_from_u64(seed);
        let rank: Vec<u64> = (0..nodes).map(|_| stream.random()).collect();
        let edges = (0..edges).map(|_| {
            let a = stream.random_range(0..nodes);
            let b = (a + stream.random_range(1..nodes)) % nodes;
            let (a, b) = if rank[a] < rank[b] { (a, b) } else { (b, a) };
            (a, stream.random_bool(confounded), b)
        });
        Self::new(nodes, edges.collect())
    }

    /// For each of Meek's first three rules, a DAG whose CPDAG needs it.
    pub(crate) fn meek_cases() -> [Self; 3] {
        ["0>2 1>2 2>3", "0>2 1>2 2>3 0>3", "0>1 0>2 1>3 2>3 0>3"].map(Self::parse)
    }

    /// For each of FCI's rules in turn (R1 to R4, R8 to R10), a model whose PAG needs it; then one
    /// in which R4 finds a collider, and one whose 0 and 4 no set of neighbours separates.
    pub(crate) fn fci_cases() -> [Self; 9] {
        [
            "0>2 1>2 2>3",
            "0>4 1>3 4>2 3~4 2~3",
            "0>1 0>2 1>3 2>3 0>3",
            "0>1 2>1 1>3 2>3",
            "1>0 1>3 1>5 2>0 3>0 3>2 4>2 5>0 5>3 6>0 6>5",
            "0>1 0>2 1>3 2>3",
            "0>1 0>2 0>4 1>2 3>0 3>2 3>4 4>1",
            "0>1 1~2 1>3 2~3",
            "0~1 3~4 2>1 2>3 3>0 1>4",
        ]
        .map(Self::parse)
    }

    /// Knowledge that is true of the model: some of its edges, and some nodes that are not causes.
    pub(crate) fn true_knowledge(&self, seed: u64) -> Constraints {
        let mut stream = Stream::seed_from_u64(!seed);
        let nodes = self.observed.len();
        let adjacent = self.dag.pag(&self.observed);
        let (mut forbidden, mut required) = (Vec::new(), Vec::new());
        for (a, b) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
            // Forbidding both directions would remove a true bidirected edge.
            let is_last_way = adjacent.edge(a, b).is_some() && forbidden.contains(&(b, a));
            if self.dag.has_edge(a, b) && stream.random_bool(0.1) {
                required.push((a, b));
            } else if !self.dag.is_ancestor(a, b) && !is_last_way && stream.random_bool(0.2) {
                forbidden.push((a, b));
            }
        }
        Constraints::new(nodes, forbidden, required).unwrap()
    }

    /// Whether no path connects `a` and `b` given the nodes whose bits are set in `given`.
    pub(crate) fn separates(&self, a: usize, b: usize, given: usize) -> bool {
        let edges = self.dag.edges().map(|(from, to)| (from, Tail, Arrow, to));
        !Mixed::new(self.dag.nodes(), edges).connects(&mut vec![a], b, given)
    }

    /// The marks on which all equivalent DAGs (for a CPDAG) or MAGs (for a PAG) agree, among those
    /// that obey `constraints`.
    pub(crate) fn class(&self, class: GraphClass, constraints: &Constraints) -> Graph {
        let nodes = self.observed.len();
        let pairs = (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b)));
        let sets = |(a, b)| {
            (0..1 << nodes).filter(move |set: &usize| set & (1_usize << a | 1_usize << b) == 0)
        };
        let facts = pairs
            .clone()
            .flat_map(|(a, b)| sets((a, b)).map(move |set| (a, b, set)));
        let mut facts: Vec<_> = facts
            .map(|(a, b, s)| (a, b, s, self.separates(a, b, s)))
            .collect();
        facts.sort_by_key(|&(.., is_separated)| !is_separated);
        let separable = |&(a, b): &_| facts.iter().any(|f| (f.0, f.1, f.3) == (a, b, true));
        let adjacent: Vec<_> = pairs.filter(|pair| !separable(pair)).collect();

        let options = [(Tail, Arrow), (Arrow, Tail), (Arrow, Arrow)];
        let (base, open): (usize, _) = if class == GraphClass::Pag {
            (3, Circle)
        } else {
            (2, Tail)
        };
        let candidates = (0..base.pow(adjacent.len() as u32)).map(|code| {
            let marks = (0..adjacent.len()).map(|i| options[code / base.pow(i as u32) % base]);
            Vec::from_iter(
                adjacent
                    .iter()
                    .zip(marks)
                    .map(|(&(a, b), (m, n))| (a, m, n, b)),
            )
        });
        let members = candidates.filter(|edges| {
            let graph = Mixed::new(nodes, edges.iter().copied());
            let fits = |a, mark, b| match mark {
                Arrow => graph.below[a] >> b & 1 == 0 && !constraints.requires(a, b),
                _ => !constraints.forbids(a, b),
            };
            edges
                .iter()
                .all(|&(a, at_a, at_b, b)| fits(a, at_a, b) && fits(b, at_b, a))
                && facts
                    .iter()
                    .all(|&(a, b, set, is)| graph.connects(&mut vec![a], b, set) != is)
        });
        let shared = members.reduce(|mut shared, member| {
            for (known, other) in shared.iter_mut().zip(member) {
                known.1 = if known.1 == other.1 { known.1 } else { open };
                known.2 = if known.2 == other.2 { known.2 } else { open };
            }
            shared
        });
        let edges = shared.unwrap().into_iter().map(|(a, at_a, at_b, b)| {
            let forward = EdgeKind::from_marks(at_a, at_b).map(|kind| (a, kind, b));
            forward.unwrap_or_else(|| (b, EdgeKind::from_marks(at_b, at_a).unwrap(), a))
        });
        Graph::from_edges(class, nodes, edges)
    }
}

/// A graph of directed and bidirected edges.
struct Mixed {
    /// `marks[a][b]` is the mark at `b`.
    marks: Vec<Vec<Option<Mark>>>,
    /// Each node's descendants, itself included, as bits.
    below: Vec<usize>,
}

impl Mixed {
    fn new(nodes: usize, edges: impl Iterator<Item = (usize, Mark, Mark, usize)>) -> Self {
        let mut marks = vec![vec![None; nodes]; nodes];
        let mut below: Vec<usize> = (0..nodes).map(|node| 1 << node).collect();
        for (a, at_a, at_b, b) in edges {
            (marks[b][a], marks[a][b]) = (Some(at_a), Some(at_b));
            below[a] |= usize::from(at_a == Tail) << b;
            below[b] |= usize::from(at_b == Tail) << a;
        }
        for (via, node) in (0..nodes).flat_map(|via| (0..nodes).map(move |node| (via, node))) {
            if below[node] >> via & 1 == 1 {
                below[node] |= below[via];
            }
        }
        Self { marks, below }
    }

    /// Whether `path` can be extended to one that is open given `given` and ends at `goal`.
    fn connects(&self, path: &mut Vec<usize>, goal: usize, given: usize) -> bool {
        let node = path[path.len() - 1];
        let before = path.len().checked_sub(2).map(|i| path[i]);
        node == goal
            || (0..self.marks.len()).any(|next| {
                let points = |from: usize| self.marks[from][node] == Some(Arrow);
                let is_open = before.is_none_or(|before| match points(before) && points(next) {
                    true => self.below[node] & given != 0,
                    false => given >> node & 1 == 0,
                });
                if self.marks[node][next].is_none() || path.contains(&next) || !is_open {
                    return false;
                }
                path.push(next);
                let connects = self.connects(path, goal, given);
                path.pop();
                connects
            })
    }
}
