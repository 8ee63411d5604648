//! The I/O that the pure `kmanifest` core leaves to its host: files, folders, standard input, URLs, clusters and gRPC.
//!
//! ```
//! use kmanifest::{manifest::LoadOptions, schema::Schemas};
//! use kmanifest_host::{ReadOptions, Source, load};
//!
//! # std::env::set_current_dir("../..").unwrap();
//! let sources = [Source::parse("examples/shop")];
//! let loaded = load(&sources, &ReadOptions::default(), &LoadOptions::default(), &Schemas::default())?;
//! assert!(loaded.manifests().any(|manifest| manifest.id().to_string() == "Deployment shop/storefront"));
//! # Ok::<(), kmanifest::Error>(())
//! ```

#![forbid(unsafe_code)]

mod batches;
pub mod catalog;
#[cfg(feature = "cluster")]
mod cluster;
mod crypto;
mod documents;
mod drafts;
#[cfg(feature = "render")]
mod driver;
#[cfg(feature = "api")]
mod files;
mod folders;
#[cfg(feature = "render")]
mod grpc;
mod input;
mod learn;
mod load;
mod memory;
mod other_files;
mod parallel;
mod progress;
pub mod revision;
mod schemas;
#[cfg(feature = "serve")]
pub mod serve;
mod source;
mod spool;
mod stream;
#[cfg(feature = "template")]
mod templates;
mod url;
mod validate;
mod walk;
mod workspace;

#[cfg(feature = "api")]
#[doc(hidden)]
pub use cluster::NativeNetwork;
#[cfg(feature = "cluster")]
pub use cluster::{ConnectOptions, HttpsTransport, SystemClock};
#[doc(hidden)]
pub use drafts::Drafts;
#[cfg(feature = "api")]
#[doc(hidden)]
pub use files::NativeFiles;
#[cfg(feature = "render")]
pub use grpc::GrpcFunction;
pub use kmanifest::manifest::Building;
pub use kmanifest::repository::Variables;
#[doc(hidden)]
pub use load::{Keeping, load_patches};
pub use load::{load, load_data};
#[doc(hidden)]
pub use memory::{check_room_to_pair, watch_memory};
pub use progress::{Progress, Step};
pub use schemas::add_schemas;
pub use source::{ReadOptions, Source};
#[doc(hidden)]
pub use stream::Stream;
#[cfg(feature = "template")]
pub use templates::load_templates;
pub use validate::{Validation, validate};

/// The version of `kube` whose clients [`HttpsTransport::from_kube_client`] takes.
#[cfg(feature = "kube")]
pub use kube;
