//! Fetches a URL within a time and a size limit.

use std::io::{self, Cursor, Read};

use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

use crate::{ReadOptions, crypto};

const BLOCK_BYTES: usize = 64 << 10;

/// Objects take many times the memory of their text, so nothing is handed on until the body is known to end.
pub(crate) fn fetch(url: &str, options: &ReadOptions) -> io::Result<impl Read + use<>> {
    let response = config(options).build().new_agent().get(url).call();
    content(response.map_err(|error| explain(error, options))?, options).map(Cursor::new)
}

pub(crate) fn config(options: &ReadOptions) -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto::provider());
    ureq::Agent::config_builder()
        .timeout_global(Some(options.url_timeout))
        .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
        .user_agent(concat!("kmanifest/", env!("CARGO_PKG_VERSION")))
}

pub(crate) fn content(response: http::Response<ureq::Body>, options: &ReadOptions) -> io::Result<Vec<u8>> {
    if response.body().mime_type() == Some("text/html") {
        return Err(io::Error::other("the server sent a web page; use the address of the raw file"));
    }
    whole(response.into_body().into_reader(), options)
}

/// Counts bytes after decompression, which the client's own limit does not.
fn whole(mut body: impl Read, options: &ReadOptions) -> io::Result<Vec<u8>> {
    let limit = usize::try_from(options.max_url_bytes).unwrap_or(usize::MAX);
    let (mut bytes, mut block) = (Vec::new(), vec![0; BLOCK_BYTES]);
    loop {
        let count = match body.read(&mut block) {
            Ok(0) => return Ok(bytes),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read.map_err(|error| explain(error.into(), options))?,
        };
        let size = bytes.len() + count;
        if size > limit {
            let message = format!("it is larger than the limit of {limit} bytes (`max_url_bytes`)");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        if size > bytes.capacity() {
            // Plain doubling could take twice the limit.
            bytes.reserve_exact(size.saturating_mul(2).min(limit) - bytes.len());
        }
        bytes.extend_from_slice(&block[..count]);
    }
}

pub(crate) fn explain(error: ureq::Error, options: &ReadOptions) -> io::Error {
    io::Error::other(match error {
        ureq::Error::StatusCode(status) => format!("the server answered with status {status}"),
        ureq::Error::Timeout(_) => {
            format!("it took longer than the limit of {:?} (`url_timeout`)", options.url_timeout)
        }
        // These errors quote the address.
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => "the address is not a valid URL".to_owned(),
        ureq::Error::RequireHttpsOnly(_) => "it leads to an address that is not `https`".to_owned(),
        ureq::Error::Io(error) => return error,
        other => other.to_string(),
    })
}

pub(crate) fn without_secrets(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
    // A password with a bare `/` makes the URL invalid, and would pass for a port and a path.
    let port = rest.split('/').next().and_then(|it| it.rsplit(['@', ']']).next()?.split_once(':'));
    let is_cut = port.is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let rest = if is_cut { rest.rsplit('@').next().unwrap_or_default() } else { rest };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    let public = format!("{scheme}://{host}{path}");
    public.split(['?', '#']).next().unwrap_or_default().to_owned()
}
