//! Runs `kmanifest render` as a user would.

mod expect;
mod flags;
mod folder;
mod grpc;
mod python;
mod upstream;
