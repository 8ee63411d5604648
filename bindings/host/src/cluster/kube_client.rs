//! Sends through a caller's own client. The errors of `kube` can quote credentials, so their text is never shown.

use http_body_util::BodyExt;
use kmanifest::cluster::{Request, Response, TransportError, TransportErrorKind};
use kube::client::AuthError;

use super::{convert, failure};

const PEER: &str = "the server";

pub(super) async fn send(client: &kube::Client, request: Request) -> Result<Response, TransportError> {
    let sent = client.send(convert::request("", request)?.map(Into::into)).await;
    let response = sent.map_err(|error| match failure::find::<AuthError>(&error) {
        Some(error) => TransportError::new(TransportErrorKind::Credentials, about_credentials(error)),
        None => failure::of_request(&error, PEER),
    })?;
    Ok(convert::response(response.map(BodyExt::into_data_stream), PEER.to_owned()))
}

fn about_credentials(error: &AuthError) -> &'static str {
    match error {
        AuthError::AuthExecStart(_) => "the credential plugin cannot be started",
        AuthError::ReadTokenFile(..) => "the token file cannot be read",
        _ => "the authentication provider or plugin gave no usable credentials",
    }
}
