//! Work with clusters.

mod schemas;
mod state;
