//! Equivalence classes and the searches for them, against what brute force finds from the
//! definitions. Unlike the end-to-end tests, these need an optimised build.

mod brute_force;
mod classes;
mod searches;
