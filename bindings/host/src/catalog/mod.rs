//! Catalogues of JSON Schemas, of which only the kinds that occur are read.
//!
//! ```
//! use kmanifest::{manifest::Manifest, schema::Schemas};
//! use kmanifest_host::{ReadOptions, catalog::Catalogs};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # std::fs::write(folder.path().join("oven_v1.json"), r#"{"type": "object"}"#).unwrap();
//! # let folder = folder.path().to_str().unwrap();
//! let oven = Manifest::from(serde_json::json!({"apiVersion": "example.org/v1", "kind": "Oven"}));
//! let mut schemas = Schemas::default();
//! let findings = Catalogs::new([folder])?.add_schemas([&oven], &mut schemas, &ReadOptions::default());
//! assert!(findings.is_empty() && schemas.resource("example.org/v1", "Oven").is_some());
//! # Ok::<(), kmanifest::Error>(())
//! ```

mod cache;
mod download;
mod location;
mod modeline;
mod reach;
mod schema_file;
mod search;
mod vendor;
mod wanted;

use kmanifest::manifest::Manifest;
use kmanifest::schema::Schemas;
use kmanifest::{Diagnostic, Error};

use crate::ReadOptions;
use cache::Cache;
use location::Catalog;
use search::Search;
pub use vendor::Vendored;
pub(crate) use wanted::{Mention, Wanted};

/// Where to look for the schema of a kind that has none. The first catalogue that has it counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Catalogs {
    all: Vec<Catalog>,
    cache: Cache,
    is_offline: bool,
    ignores_urls_of_comments: bool,
}

impl Catalogs {
    /// Each is a folder, a URL, either of them with kubeconform's placeholders, or `datreeio/CRDs-catalog`.
    ///
    /// Downloads are kept in `KMANIFEST_CACHE_DIR`, or else in the user's cache. `KMANIFEST_OFFLINE=1` forbids them.
    pub fn new(catalogs: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let all = catalogs.into_iter().map(|text| Catalog::parse(text.as_ref())).collect::<Result<_, _>>()?;
        let is_offline = std::env::var_os("KMANIFEST_OFFLINE").is_some_and(|it| !it.is_empty() && it != "0");
        Ok(Self { all, cache: Cache::of_user(), is_offline, ignores_urls_of_comments: false })
    }

    /// Fetches no URL that a comment in a manifest names.
    #[doc(hidden)]
    #[must_use]
    pub fn without_urls_of_comments(self) -> Self {
        Self { ignores_urls_of_comments: true, ..self }
    }

    /// Whether none of them is on a server.
    #[doc(hidden)]
    pub fn are_on_disk(&self) -> bool {
        self.all.iter().all(|catalog| catalog.url().is_none())
    }

    /// Whether there is no catalogue.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Adds the schemas that `manifests` lack. Among the findings is an error for a catalogue that cannot be read.
    #[must_use]
    pub fn add_schemas<'a>(
        &self,
        manifests: impl IntoIterator<Item = &'a Manifest>,
        schemas: &mut Schemas,
        read: &ReadOptions,
    ) -> Vec<Diagnostic> {
        if self.is_empty() {
            return Vec::new();
        }
        self.add_wanted(&Wanted::of(manifests, schemas), schemas, read)
    }

    /// Looks one kind up, to explain it. Of a built-in kind only the descriptions are taken, if `schemas` keep them.
    #[must_use]
    pub fn add_described(
        &self,
        api_version: &str,
        kind: &str,
        schemas: &mut Schemas,
        read: &ReadOptions,
    ) -> Vec<Diagnostic> {
        let mut wanted = Wanted::default();
        wanted.kinds.extend(schemas.wanted_described(api_version, kind).map(|kind| (kind, Vec::new())));
        self.add_wanted(&wanted, schemas, read)
    }

    pub(crate) fn add_wanted(
        &self,
        wanted: &Wanted,
        schemas: &mut Schemas,
        read: &ReadOptions,
    ) -> Vec<Diagnostic> {
        let (hits, findings) = Search::new(self, wanted, schemas, read).run();
        hits.into_iter().for_each(|hit| schemas.add_found(hit.schema, hit.exceptions));
        schemas.mark_catalogs_tried();
        findings
    }
}
