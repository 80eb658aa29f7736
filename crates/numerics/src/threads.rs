//! Whether one computation may use the rayon pool.

/// Where the work on the rows is done. The result does not depend on the number of threads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Threads {
    /// On the calling thread: right for one of many fits that run side by side.
    #[default]
    One,
    /// In the caller's rayon pool, if there are enough rows: right for a single large fit.
    Pool,
}

impl Threads {
    /// How many rows each task takes, if `rows` are worth sharing. It depends on `rows` alone.
    pub fn slab(self, rows: usize) -> Option<usize> {
        const SMALLEST: usize = 4096;
        const MOST_TASKS: usize = 32;
        (self == Self::Pool && rows >= 4 * SMALLEST)
            .then(|| rows.div_ceil(MOST_TASKS).next_multiple_of(SMALLEST))
    }
}
