//! Sorts the errors of the HTTP stack.

use std::error::Error as StdError;
use std::io;

use hyper_util::client::legacy;
use kmanifest::cluster::{TransportError, TransportErrorKind as Kind};

use super::socks;

type Cause<'a> = &'a (dyn StdError + 'static);

pub(super) fn of_request(error: Cause, peer: &str) -> TransportError {
    // The type of a tunnel's error is private, so only its words tell of a 407.
    let reason = reason(error);
    let is_locked_out = reason.contains("proxy authorization") || find::<socks::Refused>(error).is_some();
    let kind = if find::<rustls::Error>(error).is_some_and(is_refusal) || is_locked_out {
        Kind::Permanent
    } else if find::<legacy::Error>(error).is_some_and(legacy::Error::is_connect) {
        Kind::NotSent
    } else {
        Kind::Broken
    };
    TransportError::new(kind, format!("{peer}: {reason}"))
}

pub(super) fn of_body(error: Cause, peer: &str) -> TransportError {
    TransportError::new(Kind::Broken, format!("{peer}: {}", reason(error)))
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
        Fault::InvalidPurpose | Fault::InvalidPurposeContext { .. } => "is not meant for a server",
        _ => "is not trusted; give the cluster's certificate authority",
    };
    format!("its certificate {problem}")
}

pub(super) fn find<'a, T: StdError + 'static>(error: Cause<'a>) -> Option<&'a T> {
    causes(error).find_map(|cause| cause.downcast_ref())
}

/// The `source` of an I/O error skips the error that it wraps.
fn causes<'a>(error: Cause<'a>) -> impl Iterator<Item = Cause<'a>> {
    std::iter::successors(Some(error), |&cause| match cause.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as Cause),
        None => cause.source(),
    })
}
