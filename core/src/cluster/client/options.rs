//! The settings of a client.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cluster::seconds;
use crate::path::PathRule;

/// The settings of a [`Client`](super::Client).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ClientOptions {
    /// The namespace of objects that name none: `default`.
    pub namespace: Option<String>,
    /// Refuses manifests that name another namespace, before anything is written, as kubectl's `-n` does.
    pub enforce_namespace: bool,
    /// The name under which the server records our writes: `kmanifest`.
    pub field_manager: String,
    /// What the server does about unknown and duplicate fields.
    pub field_validation: FieldValidation,
    /// Makes a call fail if the server warns. The server has acted by then.
    pub fatal_warnings: bool,
    /// The time that one call may take, retries included: 60 seconds.
    #[serde(with = "seconds")]
    #[cfg_attr(feature = "describe", schemars(with = "f64"))]
    pub timeout: Duration,
    /// When a request is tried again.
    pub retry: RetryOptions,
    /// The size of one reply, of all the pages of a list, or of one event of a watch: 128 MiB.
    pub max_reply_bytes: usize,
    /// Values that errors and diffs must not show, besides credentials and those of Secrets.
    pub sensitive: Vec<PathRule>,
    /// Values that are not masked.
    pub visible: Vec<PathRule>,
    /// Lets errors and diffs show sensitive values.
    pub show_secrets: bool,
    /// The user to impersonate, as kubectl's `--as`. It replaces any impersonation of the kubeconfig.
    pub as_user: Option<String>,
    /// That user's groups. Each is a header of its own, which a transport must not join with the others.
    pub as_groups: Vec<String>,
    /// That user's uid.
    pub as_uid: Option<String>,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            namespace: None,
            enforce_namespace: false,
            field_manager: "kmanifest".to_owned(),
            field_validation: FieldValidation::default(),
            fatal_warnings: false,
            timeout: Duration::from_secs(60),
            retry: RetryOptions::default(),
            max_reply_bytes: 128 << 20,
            sensitive: Vec::new(),
            visible: Vec::new(),
            show_secrets: false,
            as_user: None,
            as_groups: Vec::new(),
            as_uid: None,
        }
    }
}

/// What the server does about unknown and duplicate fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum FieldValidation {
    /// It refuses the object.
    #[default]
    Strict,
    /// It drops them, and warns.
    Warn,
    /// It drops them.
    Ignore,
}

/// When a request is tried again. One that the server may have acted on is repeated only if that does no harm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RetryOptions {
    /// How often: 5.
    pub count: u32,
    /// After which statuses: 429, 500, 502, 503 and 504.
    pub statuses: Vec<u16>,
    /// Whether also after a connection fails or breaks: yes.
    pub connection_errors: bool,
    /// The longest first pause, which doubles each time: 0.2 seconds. A `Retry-After` header wins.
    #[serde(with = "seconds")]
    #[cfg_attr(feature = "describe", schemars(with = "f64"))]
    pub first_delay: Duration,
    /// The cap on that doubling: 5 seconds.
    #[serde(with = "seconds")]
    #[cfg_attr(feature = "describe", schemars(with = "f64"))]
    pub max_delay: Duration,
}

impl Default for RetryOptions {
    fn default() -> Self {
        Self {
            count: 5,
            statuses: vec![429, 500, 502, 503, 504],
            connection_errors: true,
            first_delay: Duration::from_millis(200),
            max_delay: Duration::from_secs(5),
        }
    }
}

impl RetryOptions {
    /// From half the full pause to all of it, so that clients that failed together do not return together.
    pub(in crate::cluster) fn delay(&self, failures_before: u32, now: Duration) -> Duration {
        let full = self.first_delay.saturating_mul(2u32.saturating_pow(failures_before)).min(self.max_delay);
        let noise = now.subsec_nanos().wrapping_add(failures_before).wrapping_mul(0x9E37_79B9) >> 24;
        full / 512 * (256 + noise)
    }
}
