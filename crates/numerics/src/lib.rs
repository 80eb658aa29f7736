//! SIMD kernels, dense linear algebra and special functions.
//!
//! This is the only crate that names a SIMD library or a linear-algebra back end.
//!
//! ```
//! use ndarray::array;
//!
//! let x = array![[1.0, 2.0], [3.0, 4.0]];
//! assert_eq!(numerics::dense::gram(x.view()), array![[10.0, 14.0], [14.0, 20.0]]);
//! assert_eq!(numerics::simd::dot(&[1.0, 2.0], &[3.0, 4.0]), 11.0);
//! ```

mod chebyshev;
mod columns;
pub mod dense;
pub mod elementary;
pub mod float;
mod ranks;
pub mod simd;
pub mod special;
mod threads;
mod truncated;

pub use columns::{Columns, LANES};
pub use ranks::NormalScores;
pub use threads::Threads;
pub use truncated::truncated_normal_quantiles;
