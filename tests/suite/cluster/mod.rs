//! Work with clusters.

mod faults;
mod scenarios;
mod schemas;
mod state;
