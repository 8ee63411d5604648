//! Fetches a URL within a time and a size limit.

use std::io::{self, Read};

use ureq::tls::{RootCerts, TlsConfig};

use crate::ReadOptions;

pub(crate) fn fetch(url: &str, options: &ReadOptions) -> io::Result<impl Read + use<>> {
    let agent = ureq::Agent::config_builder()
        .timeout_global(Some(options.url_timeout))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent(concat!("kmanifest/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent();
    let response = agent.get(url).call().map_err(|error| explain(error, options))?;
    if response.body().mime_type() == Some("text/html") {
        return Err(io::Error::other("the server sent a web page; use the address of the raw file"));
    }
    Ok(Bounded { body: response.into_body().into_reader(), received: 0, options: options.clone() })
}

/// Counts bytes after decompression, which the client's own limit does not.
struct Bounded<R> {
    body: R,
    received: u64,
    options: ReadOptions,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.body.read(buffer).map_err(|error| explain(error.into(), &self.options))?;
        self.received += count as u64;
        let limit = self.options.max_url_bytes;
        if self.received > limit {
            let message = format!("it is larger than the limit of {limit} bytes (`max_url_bytes`)");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(count)
    }
}

fn explain(error: ureq::Error, options: &ReadOptions) -> io::Error {
    io::Error::other(match error {
        ureq::Error::StatusCode(status) => format!("the server answered with status {status}"),
        ureq::Error::Timeout(_) => {
            format!("it took longer than the limit of {:?} (`url_timeout`)", options.url_timeout)
        }
        // These errors quote the address.
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => "the address is not a valid URL".to_owned(),
        ureq::Error::Io(error) => return error,
        other => other.to_string(),
    })
}

pub(crate) fn without_secrets(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    let public = format!("{scheme}://{host}{path}");
    public.split(['?', '#']).next().unwrap_or_default().to_owned()
}
