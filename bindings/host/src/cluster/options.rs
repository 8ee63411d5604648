//! What a caller says about the cluster and the credentials.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use kmanifest::Error;
use serde_json::Value;

use super::unusable;
use crate::url::without_secrets;

/// Which cluster to connect to, and as whom. By default, that of kubectl's current context.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ConnectOptions {
    /// A kubeconfig file, in place of `KUBECONFIG` and `~/.kube/config`.
    pub kubeconfig: Option<PathBuf>,
    /// The content of a kubeconfig, in place of any file.
    pub kubeconfig_value: Option<Value>,
    /// A context, in place of the current one.
    pub context: Option<String>,
    /// Uses the Pod's service account even if there is a kubeconfig.
    pub in_cluster: bool,
    /// Where that account is mounted: `/var/run/secrets/kubernetes.io/serviceaccount`.
    pub service_account_folder: Option<PathBuf>,
    /// The server's address. With it, a kubeconfig is read only if one, or a context, is named.
    pub server: Option<String>,
    /// A bearer token, in place of the context's user.
    pub token: Option<String>,
    /// A PEM file with a client certificate, in place of the context's user.
    pub client_certificate: Option<PathBuf>,
    /// A PEM file with that certificate's key.
    pub client_key: Option<PathBuf>,
    /// The user of an OpenShift login.
    pub username: Option<String>,
    /// That user's password.
    pub password: Option<String>,
    /// A PEM file with the authorities to trust, in place of the context's or the system's.
    pub certificate_authority: Option<PathBuf>,
    /// Accepts any certificate, so that anyone on the way can read the credentials.
    pub insecure_skip_tls_verify: bool,
    /// A proxy, in place of the context's and of `HTTPS_PROXY`. The empty text means none.
    pub proxy: Option<String>,
    /// The time to open a connection, its handshake included: 10 seconds.
    pub connect_timeout: Option<Duration>,
    /// Variables such as `KUBECONFIG`, `HOME` and `HTTPS_PROXY`, to read in place of the process's own.
    pub environment: Option<BTreeMap<String, String>>,
}

impl ConnectOptions {
    /// An empty variable counts as unset.
    pub(super) fn variable(&self, name: &str) -> Option<OsString> {
        let value = match &self.environment {
            Some(variables) => variables.get(name).map(OsString::from),
            None => std::env::var_os(name),
        };
        value.filter(|value| !value.is_empty())
    }

    pub(super) fn text_variable(&self, name: &str) -> Option<String> {
        self.variable(name).map(|value| value.to_string_lossy().into_owned())
    }

    pub(super) fn login(&self) -> Result<Option<(&str, &str)>, Error> {
        match (&self.username, &self.password, &self.token) {
            (None, None, _) => Ok(None),
            (Some(username), Some(password), None) => Ok(Some((username, password))),
            _ => Err(unusable(
                "a login takes both a user name and a password, and no token",
                "give either a user name and a password, or a token",
            )),
        }
    }
}

/// Leaves out all that may hold a secret.
impl fmt::Debug for ConnectOptions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ConnectOptions")
            .field("kubeconfig", &self.kubeconfig)
            .field("context", &self.context)
            .field("in_cluster", &self.in_cluster)
            .field("server", &self.server.as_deref().map(without_secrets))
            .field("username", &self.username)
            .field("insecure_skip_tls_verify", &self.insecure_skip_tls_verify)
            .finish_non_exhaustive()
    }
}
