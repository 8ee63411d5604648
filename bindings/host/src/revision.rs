//! An earlier revision of a git repository.
