//! Work with clusters.

mod faults;
mod schemas;
mod state;
