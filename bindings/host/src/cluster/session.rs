//! Keeps a user's credentials fresh.

use std::time::Duration;

use http::header::AUTHORIZATION;
use kmanifest::Error;
use kmanifest::cluster::{Clock, Request, Response, TransportError, TransportErrorKind};
use tokio::sync::Mutex;

use super::connection::Connection;
use super::oidc::Oidc;
use super::profile::{Profile, Section, misshapen};
use super::route::Route;
use super::tls::Identity;
use super::{SystemClock, exec, headers};

/// A credential must outlive the request's way to the server.
pub(super) const MARGIN: Duration = Duration::from_secs(10);
/// The kubelet replaces a Pod's token well before it ends.
const TOKEN_FILE_LIFE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Credentials {
    pub(super) token: Option<String>,
    pub(super) identity: Option<Identity>,
    /// The time since 1970 at which to obtain them again.
    pub(super) renew_at: Option<Duration>,
}

pub(super) struct Session {
    pub(super) profile: Profile,
    pub(super) route: Route,
    state: Mutex<State>,
}

struct State {
    credentials: Credentials,
    connection: Connection,
    oidc: Option<Oidc>,
    renewals: u64,
}

impl Session {
    pub(super) async fn open(mut profile: Profile, route: Route) -> Result<Self, Error> {
        if !route.is_private() {
            profile.user = Section::default();
        }
        let credentials = obtain(&profile).await?;
        let oidc = if credentials.token.is_none() { Oidc::of_user(&profile.user)? } else { None };
        let mut connection = Connection::new(&route, credentials.identity.as_ref())?;
        connection.headers = headers::of_user(&profile.user, credentials.token.as_deref())?;
        Ok(Self { profile, route, state: Mutex::new(State { credentials, connection, oidc, renewals: 0 }) })
    }

    pub(super) async fn send(&self, request: Request) -> Result<Response, TransportError> {
        let (connection, renewals) = self.fresh().await.map_err(|error| {
            TransportError::new(TransportErrorKind::Credentials, &error.diagnostic().message)
        })?;
        let response = connection.send(request).await?;
        if response.status == 401 {
            let mut state = self.state.lock().await;
            if state.renewals == renewals {
                state.credentials.renew_at = Some(Duration::ZERO);
            }
        }
        Ok(response)
    }

    /// The lock makes requests that start together share one run of a plugin, or one renewal.
    async fn fresh(&self) -> Result<(Connection, u64), Error> {
        let mut state = self.state.lock().await;
        if state.credentials.renew_at.is_some_and(|time| time <= SystemClock.now()) {
            let credentials = obtain(&self.profile).await?;
            let headers = headers::of_user(&self.profile.user, credentials.token.as_deref())?;
            if credentials.identity != state.credentials.identity {
                state.connection = Connection::new(&self.route, credentials.identity.as_ref())?;
            }
            state.connection.headers = headers;
            state.credentials = credentials;
            state.renewals += 1;
        }
        let mut connection = state.connection.clone();
        if let Some(oidc) = &mut state.oidc {
            connection.headers.insert(AUTHORIZATION, headers::bearer(oidc.token().await?)?);
        }
        Ok((connection, state.renewals))
    }
}

/// As in kubectl, a token file wins over a token, and any other credential over a plugin.
async fn obtain(profile: &Profile) -> Result<Credentials, Error> {
    let user = &profile.user;
    let identity = match (user.pem("client-certificate")?, user.pem("client-key")?) {
        (Some(certificate), Some(key)) => Some((certificate, key)),
        (Some(_), None) => return Err(misshapen("client-key", "given with a client certificate")),
        (None, _) => None,
    };
    let inline = user.text("token")?.map(str::to_owned);
    let token = match user.file("tokenFile") {
        Err(error) if inline.is_none() => return Err(error),
        from_file => from_file.ok().flatten().or(inline),
    };
    let renew_at = user.text("tokenFile")?.map(|_| SystemClock.now() + TOKEN_FILE_LIFE);
    match user.get("exec", "a mapping")? {
        Some(plugin) if token.is_none() && identity.is_none() && user.text("username")?.is_none() => {
            exec::run(&Section(plugin), &profile.cluster).await
        }
        _ => Ok(Credentials { token, identity, renew_at }),
    }
}
