//! The `kmanifest` command.
