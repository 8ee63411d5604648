//! Keeps a user's credentials fresh.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::HeaderValue;
use kmanifest::Error;
use kmanifest::cluster::{Clock, Request, Response, TransportError, TransportErrorKind};
use kube::config::AuthInfo;
use tokio::sync::Mutex;

use super::connection::{Connection, Route};
use super::profile::{Profile, Section, misshapen};
use super::{SystemClock, exec, unusable};

/// The kubelet replaces a Pod's token well before it ends.
const TOKEN_FILE_LIFE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Credentials {
    pub(super) token: Option<String>,
    /// A certificate and its key, as PEM.
    pub(super) identity: Option<(String, String)>,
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
    renewals: u64,
}

impl Session {
    pub(super) async fn open(mut profile: Profile, route: Route) -> Result<Self, Error> {
        if !route.is_private() {
            profile.user = Section::default();
        }
        let credentials = obtain(&profile).await?;
        let mut connection = route.connect(settings(&profile.user, &credentials)?)?;
        connection.authorization = bearer(&credentials)?;
        Ok(Self { profile, route, state: Mutex::new(State { credentials, connection, renewals: 0 }) })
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

    /// The lock makes requests that start together share one run of a plugin.
    async fn fresh(&self) -> Result<(Connection, u64), Error> {
        let mut state = self.state.lock().await;
        if state.credentials.renew_at.is_some_and(|time| time <= SystemClock.now()) {
            let credentials = obtain(&self.profile).await?;
            let authorization = bearer(&credentials)?;
            if credentials.identity != state.credentials.identity {
                state.connection = self.route.connect(settings(&self.profile.user, &credentials)?)?;
            }
            state.connection.authorization = authorization;
            state.credentials = credentials;
            state.renewals += 1;
        }
        Ok((state.connection.clone(), state.renewals))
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

/// The part that `kube` sees to: certificates, passwords, OIDC and impersonation.
fn settings(user: &Section, credentials: &Credentials) -> Result<AuthInfo, Error> {
    let text = |field| user.text(field).map(|text| text.map(str::to_owned));
    let mut settings = AuthInfo {
        impersonate: text("as")?,
        impersonate_uid: text("as-uid")?,
        impersonate_groups: user.get("as-groups", "a list of names")?,
        impersonate_user_extra: user.get("as-user-extra", "a mapping of lists")?,
        ..AuthInfo::default()
    };
    if credentials.token.is_none() {
        settings.username = text("username")?;
        settings.password = text("password")?.map(Into::into);
        settings.auth_provider = user.get("auth-provider", "a mapping with a `name` and a `config`")?;
    }
    if settings.auth_provider.as_ref().is_some_and(|provider| provider.name != "oidc") {
        let help = "use the cloud's exec plugin, such as `gke-gcloud-auth-plugin` or `kubelogin`";
        return Err(unusable("`oidc` is the only `auth-provider` that is supported", help));
    }
    if let Some((certificate, key)) = &credentials.identity {
        settings.client_certificate_data = Some(STANDARD.encode(format!("{certificate}\n")));
        settings.client_key_data = Some(STANDARD.encode(format!("{key}\n")).into());
    }
    Ok(settings)
}

fn bearer(credentials: &Credentials) -> Result<Option<HeaderValue>, Error> {
    let Some(token) = &credentials.token else { return Ok(None) };
    let mut header = HeaderValue::try_from(format!("Bearer {}", token.trim()))
        .map_err(|_| misshapen("token", "one line of printable text"))?;
    header.set_sensitive(true);
    Ok(Some(header))
}
