//! The one cluster and user that the options, a kubeconfig or a Pod's surroundings name.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kmanifest::Error;
use kmanifest::cluster::ClientOptions;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::kubeconfig::{Kubeconfig, absolute, decode, usual_paths};
use super::{ConnectOptions, pod, small_file, unusable};

/// In the terms of a kubeconfig, so that it can be written as one.
#[derive(Clone, Default)]
pub(super) struct Profile {
    pub(super) cluster: Section,
    pub(super) user: Section,
    pub(super) namespace: Option<String>,
}

impl Profile {
    pub(super) fn find(options: &ConnectOptions) -> Result<Self, Error> {
        let is_named =
            options.kubeconfig.is_some() || options.kubeconfig_value.is_some() || options.context.is_some();
        let mut profile = if options.in_cluster {
            pod::profile(options).ok_or_else(|| {
                let message = "`KUBERNETES_SERVICE_HOST` and `KUBERNETES_SERVICE_PORT` are not set";
                unusable(message, "outside a Pod, use a kubeconfig")
            })?
        } else if options.server.is_some() && !is_named {
            // The credentials of whatever context is current must not go to another server.
            Self::default()
        } else if let Some(kubeconfig) = Kubeconfig::find(options)? {
            Self::of_kubeconfig(&kubeconfig, options)?
        } else {
            // Unlike kubectl: what was meant for the cluster of a missing file must not go to the Pod's own.
            let names_a_file = options.variable("KUBECONFIG").is_some();
            pod::usable_profile(options)
                .filter(|_| !is_named && !names_a_file)
                .ok_or_else(|| no_kubeconfig(options))?
        };
        profile.take_overrides(options);
        Ok(profile)
    }

    /// As client-go's `DeferredLoadingClientConfig`: in a Pod, that fills in for what the files do not say.
    fn of_kubeconfig(kubeconfig: &Kubeconfig, options: &ConnectOptions) -> Result<Self, Error> {
        let context = options.context.as_deref();
        let Some(pod) = pod::usable_profile(options).filter(|_| options.kubeconfig_value.is_none()) else {
            return kubeconfig.profile(context);
        };
        let own = match kubeconfig.context_name(context) {
            Some(_) => kubeconfig.profile(context)?,
            None => Self::default(),
        };
        // The Pod's token goes to no other server, and stands in for no other user.
        let is_empty = own.cluster.0.is_empty() && own.user.0.is_empty() && options.server.is_none();
        let namespace = own.namespace.clone().or_else(|| pod.namespace.clone());
        Ok(Self { namespace, ..if is_empty { pod } else { own } })
    }

    pub(super) fn use_token(&mut self, token: &str) {
        self.forget_credentials();
        self.user.set("token", token);
    }

    /// With the client's impersonation, if it has any, in place of the context's.
    pub(super) fn impersonating(
        &self,
        ClientOptions { as_user, as_groups, as_uid, .. }: &ClientOptions,
    ) -> Self {
        let mut profile = self.clone();
        let fields = [
            ("as", as_user.as_deref().map(Value::from)),
            ("as-groups", (!as_groups.is_empty()).then(|| as_groups.as_slice().into())),
            ("as-uid", as_uid.as_deref().map(Value::from)),
        ];
        if fields.iter().any(|(_, value)| value.is_some()) {
            profile.user.0.retain(|key, _| !is_impersonation(key));
            profile.user.set_given(fields);
        }
        profile
    }

    /// Impersonation stays, as dropping it would give the caller more rights than the context has.
    fn forget_credentials(&mut self) {
        self.user.0.retain(|key, _| is_impersonation(key));
    }

    fn take_overrides(&mut self, options: &ConnectOptions) {
        if options.token.is_some() || options.client_certificate.is_some() {
            self.forget_credentials();
        }
        if options.certificate_authority.is_some() || options.insecure_skip_tls_verify {
            let is_about_trust = |key: &str| key.starts_with("certificate-") || key.starts_with("insecure-");
            self.cluster.0.retain(|key, _| !is_about_trust(key));
        }
        let text = |text: &Option<String>| text.as_deref().map(Value::from);
        let authority =
            options.certificate_authority.as_deref().filter(|_| !options.insecure_skip_tls_verify);
        self.cluster.set_given([
            ("server", text(&options.server)),
            ("proxy-url", text(&options.proxy)),
            ("certificate-authority", authority.map(absolute)),
            ("insecure-skip-tls-verify", options.insecure_skip_tls_verify.then_some(true.into())),
        ]);
        self.user.set_given([
            ("token", text(&options.token)),
            ("client-certificate", options.client_certificate.as_deref().map(absolute)),
            ("client-key", options.client_key.as_deref().map(absolute)),
        ]);
    }
}

fn is_impersonation(field: &str) -> bool {
    field == "as" || field.starts_with("as-")
}

fn no_kubeconfig(options: &ConnectOptions) -> Error {
    let paths: Vec<_> = usual_paths(options).iter().map(|path| format!("`{}`", path.display())).collect();
    let place = if paths.is_empty() { String::new() } else { format!(" at {}", paths.join(" or ")) };
    unusable(
        format!("there is no kubeconfig{place}"),
        "log in to a cluster, name a kubeconfig, or set `KUBECONFIG` to the path of one",
    )
}

/// A cluster, a user, a context or a plugin of a kubeconfig.
#[derive(Clone, Default)]
pub(super) struct Section(pub(super) Map<String, Value>);

impl Section {
    /// The empty text counts as unset.
    pub(super) fn text(&self, field: &str) -> Result<Option<&str>, Error> {
        match self.0.get(field) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.as_str()).filter(|text| !text.is_empty())),
            Some(_) => Err(misshapen(field, "text")),
        }
    }

    pub(super) fn get<T: DeserializeOwned>(&self, field: &str, expected: &str) -> Result<Option<T>, Error> {
        let value = self.0.get(field).cloned().unwrap_or_default();
        serde_json::from_value(value).map_err(|_| misshapen(field, expected))
    }

    /// The text of the file that `field` names.
    pub(super) fn file(&self, field: &str) -> Result<Option<String>, Error> {
        let Some(path) = self.text(field)? else { return Ok(None) };
        if path.contains('\n') || path.contains("-----") || path.contains("LS0tLS1") {
            return Err(misshapen(field, "the path of a file, not its content"));
        }
        let help = "restore the file, or correct its path";
        let bytes = small_file::read(Path::new(path), &format!("`{path}` (`{field}`)"), help)?;
        decode(&bytes).map(Some).ok_or_else(|| unusable(format!("`{path}` (`{field}`) is not text"), help))
    }

    /// What `field-data` holds in base64, or else the file that `field` names.
    pub(super) fn pem(&self, field: &str) -> Result<Option<String>, Error> {
        let data_field = format!("{field}-data");
        let Some(data) = self.text(&data_field)? else { return self.file(field) };
        let bytes = STANDARD.decode(data.split_whitespace().collect::<String>()).ok();
        bytes
            .and_then(|bytes| decode(&bytes))
            .map(Some)
            .ok_or_else(|| misshapen(&data_field, "PEM in base64"))
    }

    pub(super) fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.0.insert(field.to_owned(), value.into());
    }

    fn set_given<const N: usize>(&mut self, fields: [(&str, Option<Value>); N]) {
        self.0.extend(fields.into_iter().filter_map(|(field, value)| Some((field.to_owned(), value?))));
    }
}

pub(super) fn misshapen(field: &str, expected: &str) -> Error {
    unusable(format!("`{field}` must be {expected}"), "correct it in the kubeconfig or in the options")
}
