//! Go's library as Kubernetes and Crossplane rely on it. Each part names the Go function that it equals.

pub(crate) mod base64;
#[cfg(feature = "validate")]
mod calendar;
#[cfg(feature = "validate")]
pub(crate) mod duration;
pub(crate) mod hex;
#[cfg(feature = "render")]
pub(crate) mod layout;
#[cfg(feature = "validate")]
pub(crate) mod mail;
#[cfg(feature = "validate")]
pub(crate) mod number;
#[cfg(feature = "validate")]
pub(crate) mod regexp;
pub(crate) mod scan;
#[cfg(feature = "validate")]
pub(crate) mod strfmt;
pub(crate) mod time;
#[cfg(feature = "validate")]
pub(crate) mod url;
