//! `select`, `boost` and `tune` on data whose truth is known.

mod awkward_data;
mod draws;
mod engines;
mod groups;
mod logarithms;
mod q_values;
mod rare_levels;
mod real_tables;
mod spread;
mod support;
mod tuning;
