//! The sizes past which a simulation is refused.

/// The most cells in a table.
pub const CELLS: usize = 200_000_000;

/// The most edges in a graph.
pub const EDGES: usize = 1_000_000;

/// Fails unless the system would give the memory for so many `cells`.
pub(crate) fn check_memory(cells: usize) -> Result<(), dataset::Error> {
    dataset::limits::check_memory(8 * cells, "the simulated table")
}
