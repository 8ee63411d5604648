//! Sorts the errors of the HTTP stack. Those of `kube` can quote credentials, so their text is never shown.

use std::error::Error as StdError;
use std::io;

use hyper_util::client::legacy;
use kmanifest::Error;
use kmanifest::cluster::{TransportError, TransportErrorKind as Kind};
use kube::client::{AuthError, RustlsTlsError};

use super::profile::misshapen;
use super::unusable;

type Cause<'a> = &'a (dyn StdError + 'static);

pub(super) fn of_request(error: &kube::Error, peer: &str) -> TransportError {
    if let Some(error) = find::<AuthError>(error) {
        return TransportError::new(Kind::Credentials, about_credentials(error));
    }
    // The type of a tunnel's error is private, so only its words tell of a 407.
    let reason = reason(error);
    let kind =
        if find::<rustls::Error>(error).is_some_and(is_refusal) || reason.contains("proxy authorization") {
            Kind::Permanent
        } else if find::<legacy::Error>(error).is_some_and(legacy::Error::is_connect) {
            Kind::NotSent
        } else {
            Kind::Broken
        };
    TransportError::new(kind, format!("{peer}: {reason}"))
}

pub(super) fn of_body(error: &kube::Error, peer: &str) -> TransportError {
    TransportError::new(Kind::Broken, format!("{peer}: {}", reason(error)))
}

pub(super) fn of_setup(error: &kube::Error) -> Error {
    match error {
        kube::Error::Auth(error) => unusable(about_credentials(error), "log in to the cluster again"),
        kube::Error::RustlsTls(RustlsTlsError::InvalidServerName(_)) => {
            misshapen("tls-server-name", "a host name")
        }
        kube::Error::RustlsTls(
            RustlsTlsError::AddRootCertificate(_) | RustlsTlsError::NoValidNativeRootCA(_),
        ) => unusable("there is no usable certificate authority", "give the cluster's, as PEM certificates"),
        kube::Error::RustlsTls(_) => unusable(
            "the client certificate and its key cannot be used",
            "give an X.509 version 3 certificate and its own unencrypted key, both as PEM",
        ),
        kube::Error::HttpError(_) => misshapen("as", "text that fits in an HTTP header, as must `as-groups`"),
        _ => unusable("the settings of this cluster cannot be used", "check the kubeconfig and the proxy"),
    }
}

fn about_credentials(error: &AuthError) -> &'static str {
    match error {
        AuthError::Oidc(_) => {
            "the OIDC token is absent, malformed, or expired and not renewable; log in again"
        }
        AuthError::AuthExecStart(_) => "the credential plugin cannot be started",
        AuthError::ReadTokenFile(..) => "the token file cannot be read",
        _ => "the authentication provider or plugin gave no usable credentials",
    }
}

/// The peers disagree, as opposed to a record that was damaged on its way.
fn is_refusal(error: &rustls::Error) -> bool {
    use rustls::AlertDescription::{BadRecordMac, InternalError};
    !matches!(error, rustls::Error::DecryptError | rustls::Error::AlertReceived(BadRecordMac | InternalError))
}

fn reason(error: Cause) -> String {
    let plain = match (find::<rustls::Error>(error), find::<io::Error>(error).map(io::Error::kind)) {
        (Some(rustls::Error::InvalidCertificate(fault)), _) => return about_certificate(fault),
        (Some(rustls::Error::InvalidMessage(_)), _) => "it does not speak TLS; check the address",
        (Some(rustls::Error::AlertReceived(_)), _) => {
            "it refuses the TLS handshake; check the client certificate"
        }
        (_, Some(io::ErrorKind::TimedOut)) => "the connection timed out",
        (_, Some(io::ErrorKind::ConnectionRefused)) => {
            "connection refused; check that the cluster is running"
        }
        (_, Some(io::ErrorKind::UnexpectedEof)) => "it closed the connection early",
        // A caller's own middleware may say anything.
        (_, None) if find::<legacy::Error>(error).is_none() => "the exchange was cut short",
        _ => return causes(error).last().map(|cause| cause.to_string().to_lowercase()).unwrap_or_default(),
    };
    plain.to_owned()
}

fn about_certificate(fault: &rustls::CertificateError) -> String {
    use rustls::CertificateError as Fault;
    let problem = match fault {
        Fault::Expired | Fault::ExpiredContext { .. } => "has expired",
        Fault::NotValidYet | Fault::NotValidYetContext { .. } => {
            "is not valid yet; check this machine's clock"
        }
        Fault::NotValidForName | Fault::NotValidForNameContext { .. } => {
            "is for another name; correct the address, or set `tls-server-name`"
        }
        _ => "is not trusted; give the cluster's certificate authority",
    };
    format!("its certificate {problem}")
}

fn find<'a, T: StdError + 'static>(error: Cause<'a>) -> Option<&'a T> {
    causes(error).find_map(|cause| cause.downcast_ref())
}

/// The `source` of an I/O error skips the error that it wraps.
fn causes<'a>(error: Cause<'a>) -> impl Iterator<Item = Cause<'a>> {
    std::iter::successors(Some(error), |&cause| match cause.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as Cause),
        None => cause.source(),
    })
}
