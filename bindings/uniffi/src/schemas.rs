//! The handle of prepared schemas. Its constructor and methods are generated.

/// Kubernetes schemas and CRDs, prepared once for many calls. Threads may share it.
#[derive(uniffi::Object)]
pub(crate) struct Schemas(pub(crate) kmanifest::schema::Schemas);
