//! Gamma functions and the classical distributions.
//!
//! Nothing here panics: an argument outside a function's domain gives NaN.

mod beta;
mod gamma;
mod normal;
mod stirling;
mod tails;
#[cfg(test)]
mod tests;

pub use beta::{beta_quantile, beta_tails, student_quantile, student_tails, student_upper_tails};
pub use gamma::{chi_squared_tail, chi_squared_tail_quantile, gamma_quantile, gamma_tails};
pub use normal::{
    LN_SQRT_2PI, ln_normal_cdf, normal_cdf, normal_quantile, normal_tail, normal_tails,
};
pub use statrs::function::gamma::ln_gamma;
pub use stirling::{
    ln_rising_ratio, stirling_error, stirling_error_curvature, stirling_error_slope,
};
pub use tails::Tails;
