//! Work with clusters.

mod discovery;
mod faults;
mod histories;
mod jobs;
mod listing;
mod preview;
mod scenarios;
mod schemas;
mod state;
