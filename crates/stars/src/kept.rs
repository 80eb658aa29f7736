//! The prepared subsamples that later rounds of a run use again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use learners::graph::Sample;
use learners::graph::sample::GraphData;
use resample::{Failure, View};

/// The pilot and the bracket come back to the run's first subsamples, which are usually this many.
const MOST_SAMPLES: usize = 20;

/// The memory that their correlation matrices and rows may take.
const MOST_BYTES: usize = 200 << 20;

/// The first samples that were asked for, each with its rows. Where EM prepares a sample, that costs
/// far more than a fit. By default there is room for none.
#[derive(Default)]
pub(crate) struct Kept {
    samples: Mutex<Samples>,
    room: usize,
}

type Samples = Vec<(Vec<u32>, Arc<Sample>)>;

impl Kept {
    pub(crate) fn new(data: &GraphData, rows: usize) -> Self {
        let columns = data.whole().columns();
        let bytes = size_of::<f64>() * columns * columns + rows * (size_of::<f64>() + columns);
        Self {
            samples: Mutex::default(),
            room: MOST_SAMPLES.min(MOST_BYTES / bytes.max(1)),
        }
    }

    /// The sample of a `view` that redraws no column.
    pub(crate) fn sample(&self, data: &GraphData, view: View<'_>) -> Result<Arc<Sample>, Failure> {
        if let Some((_, sample)) = self.samples().iter().find(|kept| kept.0 == view.rows()) {
            return Ok(Arc::clone(sample));
        }
        let (sample, mut samples) = (Arc::new(data.sample(view)?), self.samples());
        if samples.len() < self.room {
            samples.push((view.rows().to_vec(), Arc::clone(&sample)));
        }
        Ok(sample)
    }

    fn samples(&self) -> MutexGuard<'_, Samples> {
        self.samples.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
