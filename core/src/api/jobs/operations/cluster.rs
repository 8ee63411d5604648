//! Jobs about the cluster as a whole.

use super::target::type_of;
use crate::api::Failure;
use crate::api::jobs::scope::Scope;
use crate::api::jobs::{Header, LogLevel};
use crate::cluster::{Discovery, PulledSchemas, Request};
use crate::diagnostic::{Code, Error, quote};
use crate::schema::Resource;

requests! {
    /// Takes nothing.
    struct EmptyRequest {}

    /// A kind.
    struct KindRequest {
        /// Such as `apps/v1`, or a group for the version that the server prefers.
        #[serde(default)]
        api_version: Option<String>,
        /// Such as `Deployment`. With no `apiVersion`, any word that kubectl takes, such as `deploy`.
        kind: String,
    }

    /// Where to write.
    struct WriteKubeconfigRequest {
        /// The file.
        path: String,
    }

    /// A kind that takes any fields.
    struct RegisterKindRequest {
        /// With its group, such as `example.com/v1`.
        api_version: String,
        /// Such as `Widget`.
        kind: String,
        /// Its name in URLs, such as `widgets`.
        plural: String,
        /// Whether its objects live in a namespace: yes.
        #[serde(default)]
        namespaced: Option<bool>,
    }

    /// Any request.
    struct RawRequest {
        /// Such as `GET`.
        method: String,
        /// The escaped path and query, from the first `/`.
        path: String,
        /// Its body.
        #[serde(default)]
        text: Option<String>,
        /// With a body, `content-type` is `application/json` by default.
        #[serde(default)]
        headers: Vec<Header>,
    }
}

answers! {
    /// Where a client has connected to.
    struct Connected {
        /// The namespace of objects that name none.
        namespace: String,
        /// The server's address, unless it is in memory or behind the caller's transport.
        server: Option<String>,
    }

    /// The answer to any request.
    struct RawResponse {
        /// Such as 200.
        status: u16,
        /// Names may be in any letter case.
        headers: Vec<Header>,
        /// Its body.
        text: String,
    }
}

pub(in crate::api::jobs) async fn connect(_: EmptyRequest, scope: &Scope) -> Result<Connected, Failure> {
    let namespace = scope.client().await?.namespace().to_owned();
    let server = scope.connection.link().await?.and_then(|link| link.server().map(str::to_owned));
    Ok(Connected { namespace, server })
}

pub(in crate::api::jobs) async fn version(_: EmptyRequest, scope: &Scope) -> Result<String, Failure> {
    Ok(scope.client().await?.version().await?)
}

pub(in crate::api::jobs) async fn discovery(_: EmptyRequest, scope: &Scope) -> Result<Discovery, Failure> {
    Ok(scope.client().await?.discovery().await?)
}

pub(in crate::api::jobs) async fn served_kind(
    request: KindRequest,
    scope: &Scope,
) -> Result<Resource, Failure> {
    let client = scope.client().await?;
    let (api_version, kind) = type_of(&client, request.api_version, request.kind).await?;
    Ok(client.resource(&api_version, &kind).await?)
}

pub(in crate::api::jobs) async fn pull_schemas(
    _: EmptyRequest,
    scope: &Scope,
) -> Result<PulledSchemas, Failure> {
    Ok(scope.client().await?.pull_schemas().await?)
}

pub(in crate::api::jobs) async fn write_kubeconfig(
    request: WriteKubeconfigRequest,
    scope: &Scope,
) -> Result<bool, Failure> {
    let link = scope.connection.link().await?.ok_or_else(|| {
        Error::new(Code::Unsupported, "a cluster in memory or behind your own transport has no kubeconfig")
    })?;
    link.write_kubeconfig(&request.path, &scope.settings)?;
    Ok(true)
}

pub(in crate::api::jobs) async fn register_kind(
    request: RegisterKindRequest,
    scope: &Scope,
) -> Result<bool, Failure> {
    let memory = scope.connection.memory().ok_or_else(|| {
        Error::new(Code::Unsupported, "only a cluster in memory can serve a kind with no schema")
            .with_help("apply a CustomResourceDefinition")
    })?;
    let RegisterKindRequest { api_version, kind, plural, namespaced } = request;
    memory.register_kind(&api_version, &kind, &plural, namespaced.unwrap_or(true))?;
    scope.log(LogLevel::Info, format!("{} of {} is served", quote(&kind), quote(&api_version)));
    Ok(true)
}

pub(in crate::api::jobs) async fn raw(request: RawRequest, scope: &Scope) -> Result<RawResponse, Failure> {
    // A transport puts the server's address before it, so any other start could name another host.
    if !request.path.starts_with('/') || request.path.starts_with("//") || request.path.contains('\\') {
        return Err(
            Error::new(Code::InvalidArgument, "`path` must start with one `/`, and have no `\\`").into()
        );
    }
    let mut sent = Request::new(&request.method.to_ascii_uppercase(), request.path);
    if let Some(text) = request.text {
        sent = sent.with_body("application/json", text);
    }
    let sent =
        request.headers.iter().fold(sent, |sent, header| sent.with_header(&header.name, &header.value));
    let (status, headers, body) = scope.client().await?.raw_whole(sent).await?;
    let headers = headers.into_iter().map(|(name, value)| Header { name, value }).collect();
    Ok(RawResponse { status, headers, text: String::from_utf8_lossy(&body).into_owned() })
}
