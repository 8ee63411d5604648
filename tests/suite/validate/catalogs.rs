//! Tests of catalogs.
