//! Paths and queries, with whatever comes from a user escaped.

use crate::cluster::ObjectRef;
use crate::diagnostic::{Code, Error, quote};
use crate::gostd::url::escape;
use crate::schema::Resource;

#[derive(Clone)]
pub(super) struct Url(String);

impl Url {
    pub(super) fn fixed(path: &'static str) -> Self {
        Self(path.to_owned())
    }

    pub(super) fn api(api_version: &str) -> Result<Self, Error> {
        match api_version.split_once('/') {
            Some((group, version)) => Self::fixed("/apis").step(group)?.step(version),
            None => Self::fixed("/api").step(api_version),
        }
    }

    pub(super) fn collection(resource: &Resource, namespace: Option<&str>) -> Result<Self, Error> {
        let api = Self::api(&resource.api_version)?;
        match namespace.filter(|_| resource.namespaced) {
            Some(namespace) => api.step("namespaces")?.step(namespace)?.step(&resource.plural),
            None => api.step(&resource.plural),
        }
    }

    pub(super) fn object(resource: &Resource, target: &ObjectRef) -> Result<Self, Error> {
        target.require_name()?;
        Self::collection(resource, target.namespace.as_deref())?.step(&target.name)
    }

    /// Servers and proxies decode and tidy a path before they route it, so escaping does not make these safe.
    pub(super) fn step(self, name: &str) -> Result<Self, Error> {
        if matches!(name, "" | "." | "..") || name.contains(['/', '%']) {
            return Err(Error::new(
                Code::InvalidArgument,
                format!("{} cannot be a name in a cluster", quote(name)),
            ));
        }
        Ok(Self(format!("{}/{}", self.0, escape(name.as_bytes(), ""))))
    }

    pub(super) fn under(self, prefix: &str) -> Self {
        Self(format!("{prefix}{}", self.0))
    }

    /// Adds a parameter, unless it is `None`.
    pub(super) fn with<T: ToString>(self, name: &str, value: Option<T>) -> Self {
        let Some(value) = value else { return self };
        let mark = if self.0.contains('?') { '&' } else { '?' };
        Self(format!("{}{mark}{name}={}", self.0, escape(value.to_string().as_bytes(), "")))
    }
}

impl From<Url> for String {
    fn from(url: Url) -> Self {
        url.0
    }
}
