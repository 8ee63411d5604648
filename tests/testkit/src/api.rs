//! Plain requests to a control plane of the tests, which owe nothing to the code under test.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// An administrator's connection.
pub struct Api {
    url: String,
    token: String,
    agent: ureq::Agent,
}

impl Api {
    /// Takes the kubeconfig that a [`ControlPlane`](crate::control_plane::ControlPlane) wrote, and no other.
    pub fn connect(kubeconfig: &Path) -> Result<Self> {
        let foreign = "this is not the kubeconfig of `cargo xtask cluster`";
        let config: Value = serde_json::from_slice(&fs::read(kubeconfig)?).context(foreign)?;
        let text = |pointer| config.pointer(pointer).and_then(Value::as_str).context(foreign);
        let certificate = fs::read(text("/clusters/0/cluster/certificate-authority")?)?;
        let agent = ureq::Agent::config_builder()
            .tls_config(trusting(&certificate)?)
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE))
            .build()
            .into();
        let url = text("/clusters/0/cluster/server").ok().filter(|url| url.starts_with("https://127.0.0.1:"));
        Ok(Self {
            url: url.context(foreign)?.to_owned(),
            token: text("/users/0/user/token")?.to_owned(),
            agent,
        })
    }

    /// The server's address, such as `https://127.0.0.1:40123`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sends a request as an administrator. An answer that is not JSON comes back as a string.
    pub fn request(&self, method: &str, path: &str, content_type: &str, body: &str) -> Result<(u16, Value)> {
        self.request_with_warnings(method, path, content_type, body)
            .map(|(status, answer, _)| (status, answer))
    }

    /// As [`Api::request`], and also gives the text of each `Warning` header.
    pub fn request_with_warnings(
        &self,
        method: &str,
        path: &str,
        content_type: &str,
        body: &str,
    ) -> Result<(u16, Value, Vec<String>)> {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Accept", "application/json")
            .header("Content-Type", content_type);
        let sent = match body {
            "" => self.agent.run(request.body(())?),
            _ => self.agent.run(request.body(body)?),
        };
        let mut response = sent.with_context(|| format!("{method} {path}"))?;
        let text = response.body_mut().with_config().limit(u64::MAX).read_to_string()?;
        let headers = response.headers().get_all("warning").iter();
        let quoted = headers.filter_map(|header| header.as_bytes().strip_prefix(b"299 - "));
        let warnings = quoted.map(serde_json::from_slice).collect::<Result<_, _>>()?;
        Ok((response.status().as_u16(), serde_json::from_str(&text).unwrap_or(Value::String(text)), warnings))
    }

    /// Reads a path, which must answer with 200.
    pub fn get(&self, path: &str) -> Result<Value> {
        match self.request("GET", path, "application/json", "")? {
            (200, answer) => Ok(answer),
            (status, answer) => bail!("GET {path} answered {status}: {answer}"),
        }
    }

    /// Posts an object as JSON.
    pub fn post(&self, path: &str, object: &Value) -> Result<(u16, Value)> {
        self.request("POST", path, "application/json", &object.to_string())
    }
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but the other provider is a long C build"
)]
pub(crate) fn trusting(certificate: &[u8]) -> Result<TlsConfig> {
    let roots = RootCerts::new_with_certs(&[Certificate::from_pem(certificate)?]);
    let provider = rustls::crypto::ring::default_provider().into();
    Ok(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots).build())
}
