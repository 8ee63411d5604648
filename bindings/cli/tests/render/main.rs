//! Runs `kmanifest render` as a user would.

mod claims;
mod expect;
mod flags;
mod folder;
mod grpc;
mod python;
mod resources_mode;
mod selection;
mod status_transformer;
mod upstream;
