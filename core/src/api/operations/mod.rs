//! Each operation's request, answer and the call into the typed API.

pub(super) mod drift;
#[cfg(feature = "validate")]
pub(super) mod edit;
#[cfg(feature = "validate")]
pub(super) mod editor;
#[cfg(feature = "cluster")]
pub(super) mod handles;
pub(super) mod load;
pub(super) mod merge;
#[cfg(feature = "query")]
pub(super) mod query;
pub(super) mod redact;
#[cfg(feature = "render")]
pub(super) mod render;
pub(super) mod schemas;
#[cfg(feature = "template")]
pub(super) mod template;
#[cfg(feature = "validate")]
pub(super) mod validate;
