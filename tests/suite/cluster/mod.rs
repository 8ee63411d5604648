//! Work with clusters.

mod faults;
mod jobs;
mod scenarios;
mod schemas;
mod state;
