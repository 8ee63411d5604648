//! The `oidc` auth-provider: an ID token, and its renewal. Nothing that the issuer says goes into an error.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use kmanifest::Error;
use kmanifest::cluster::{Clock, Request};
use serde_json::Value;

use super::oauth::{self, Answer};
use super::profile::{Section, misshapen};
use super::route::Route;
use super::session::MARGIN;
use super::tls::Trust;
use super::{SystemClock, headers, proxy, unusable};

/// The provider's `config`, with the latest tokens in it.
pub(super) struct Oidc(Section);

impl Oidc {
    pub(super) fn of_user(user: &Section) -> Result<Option<Self>, Error> {
        let Some(provider) =
            user.get("auth-provider", "a mapping with a `name` and a `config`")?.map(Section)
        else {
            return Ok(None);
        };
        if provider.text("name")? != Some("oidc") {
            let help = "use the cloud's exec plugin, such as `gke-gcloud-auth-plugin` or `kubelogin`";
            return Err(unusable("`oidc` is the only `auth-provider` that is supported", help));
        }
        let oidc = Self(Section(provider.get("config", "a mapping")?.unwrap_or_default()));
        oidc.field("id-token")?;
        Ok(Some(oidc))
    }

    pub(super) async fn token(&mut self) -> Result<&str, Error> {
        let expiry =
            expiry(self.field("id-token")?).ok_or_else(|| misshapen("id-token", "a JWT that expires"))?;
        if expiry <= (SystemClock.now() + MARGIN).as_secs_f64() {
            let renewed = tokio::time::timeout(oauth::PATIENCE, self.renew()).await;
            let renewed =
                renewed.unwrap_or_else(|_| Err(failed("the issuer did not answer within a minute")));
            renewed.map_err(|error| {
                failed(format!(
                    "the OIDC token has expired, and {}; log in again",
                    error.diagnostic().message
                ))
            })?;
        }
        self.field("id-token")
    }

    async fn renew(&mut self) -> Result<(), Error> {
        let tokens = self.ask_for_tokens().await?;
        let given = |name: &str| tokens[name].as_str().filter(|token| !token.is_empty());
        // The issuer may have spent the old refresh token, even if the rest of its answer is of no use.
        if let Some(token) = given("refresh_token") {
            self.0.set("refresh-token", token);
        }
        self.0.set("id-token", given("id_token").ok_or_else(|| failed("the issuer gave no new one"))?);
        Ok(())
    }

    async fn ask_for_tokens(&self) -> Result<Value, Error> {
        let grant = [("grant_type", "refresh_token"), ("refresh_token", self.field("refresh-token")?)];
        let (id, secret) = (self.field("client-id")?, self.0.text("client-secret")?.unwrap_or_default());
        let issuer = self.field("idp-issuer-url")?.trim_end_matches('/');
        let (route, path) = self.endpoint(&format!("{issuer}/.well-known/openid-configuration"))?;
        let metadata = accepted(exchange(&route, Request::new("GET", path)).await?)?;
        let address = metadata["token_endpoint"].as_str();
        let (route, path) =
            self.endpoint(address.ok_or_else(|| failed("the issuer has no token endpoint"))?)?;

        // As Go's `oauth2`: an issuer takes the client's secret either in a header or in the form.
        let login = headers::basic(format!("{id}:{secret}"));
        let in_header = oauth::post(&path, &grant).with_header("authorization", &login);
        if let Ok(tokens) = accepted(exchange(&route, in_header).await?) {
            return Ok(tokens);
        }
        let in_form = oauth::post(&path, &[grant, [("client_id", id), ("client_secret", secret)]].concat());
        accepted(exchange(&route, in_form).await?)
    }

    fn endpoint(&self, address: &str) -> Result<(Route, String), Error> {
        let parts = oauth::split(address).filter(|(server, _)| proxy::is_https(server));
        let (server, path) = parts.ok_or_else(|| failed("an address of the issuer is no `https` URL"))?;
        let trust = Trust::of_field(&self.0, "idp-certificate-authority")?;
        Ok((Route { trust, ..Route::direct(server) }, path))
    }

    fn field(&self, name: &str) -> Result<&str, Error> {
        self.0.text(name)?.ok_or_else(|| failed(format!("the `auth-provider` has no `{name}`")))
    }
}

/// In seconds since 1970. The signature is the server's to check.
fn expiry(token: &str) -> Option<f64> {
    let claims = URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()
}

async fn exchange(route: &Route, request: Request) -> Result<Answer, Error> {
    oauth::send(route, request).await?.map_err(|cause| failed(format!("it cannot be renewed at {cause}")))
}

fn accepted(answer: Answer) -> Result<Value, Error> {
    match answer.status {
        200..300 => Ok(answer.body),
        status => Err(failed(format!("the issuer answered with the status {status}"))),
    }
}

fn failed(message: impl Into<String>) -> Error {
    unusable(message, "log in to the cluster again")
}
