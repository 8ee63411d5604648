//! Work with clusters.

mod discovery;
mod faults;
mod histories;
mod jobs;
mod preview;
mod scenarios;
mod schemas;
mod state;
