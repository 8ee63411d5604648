//! What a Pod's surroundings say about its cluster, as client-go's `inClusterClientConfig` reads them.

use std::path::Path;

use super::ConnectOptions;
use super::kubeconfig::absolute;
use super::profile::Profile;

const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

/// `None` outside a Pod.
pub(super) fn profile(options: &ConnectOptions) -> Option<Profile> {
    let host = options.text_variable("KUBERNETES_SERVICE_HOST")?;
    let port = options.text_variable("KUBERNETES_SERVICE_PORT")?;
    let host = if host.contains(':') { format!("[{host}]") } else { host };
    let folder = folder(options);
    let namespace = options.text_variable("POD_NAMESPACE").or_else(|| {
        let text = std::fs::read_to_string(folder.join("namespace")).ok()?;
        Some(text.trim().to_owned()).filter(|name| !name.is_empty())
    });
    let mut profile = Profile { namespace, ..Profile::default() };
    profile.cluster.set("server", format!("https://{host}:{port}"));
    profile.cluster.set("certificate-authority", absolute(&folder.join("ca.crt")));
    profile.user.set("tokenFile", absolute(&folder.join("token")));
    Some(profile)
}

/// As [`profile`], but only in a Pod that has a token mounted.
pub(super) fn usable_profile(options: &ConnectOptions) -> Option<Profile> {
    profile(options).filter(|_| folder(options).join("token").is_file())
}

fn folder(options: &ConnectOptions) -> &Path {
    options.service_account_folder.as_deref().unwrap_or(Path::new(SERVICE_ACCOUNT))
}
