//! The `kmanifest` command.

fn main() {}
