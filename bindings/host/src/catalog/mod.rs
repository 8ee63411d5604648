//! Catalogues of JSON Schemas, of which only the kinds that occur are read.

/// Where to look for the schema of a kind that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Catalogs {}
