//! Composition functions that run as gRPC servers.

mod codec;
mod convert;
mod json;
mod wire;

use std::error::Error as _;
use std::fmt;
use std::time::{Duration, Instant};

use http::uri::{Authority, PathAndQuery};
use kmanifest::cluster::BoxFuture;
use kmanifest::render::Function;
use kmanifest::render::protocol::{FunctionRequest, FunctionResponse};
use kmanifest::{Code, Error};
use prost::Message;
use prost::bytes::Bytes;
use tokio::sync::OnceCell;
use tonic::client::Grpc;
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Status};

use crate::driver::Driver;

const V1: &str = "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction";
const V1BETA1: &str = "/apiextensions.fn.proto.v1beta1.FunctionRunnerService/RunFunction";
const MOST_REPLY_BYTES: usize = 32 << 20;
const TOO_MANY_MESSAGES: &str = "has more than the limit of one message";
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(50);

/// A composition function behind a plaintext gRPC address, such as one started with `--insecure`.
///
/// Its first call connects, directly whatever the proxy variables say, and starts a thread for the socket. So any
/// executor can poll it. A reply may have 32 MiB and 200 levels of nesting. The caller limits the time of a call.
///
/// ```
/// use kmanifest::render::Renderer;
/// use kmanifest_host::GrpcFunction;
///
/// let renderer = Renderer::default().with_function("function-kcl", GrpcFunction::new("localhost:9443")?);
/// # Ok::<(), kmanifest::Error>(())
/// ```
pub struct GrpcFunction {
    address: Authority,
    patience: Duration,
    link: OnceCell<(Channel, Driver)>,
}

impl GrpcFunction {
    /// `address` is `HOST:PORT` or `dns:///HOST:PORT`.
    pub fn new(address: &str) -> Result<Self, Error> {
        let plain = address.strip_prefix("dns:///").unwrap_or(address);
        let parsed = plain.parse::<Authority>().ok();
        let is_whole = |it: &Authority| !it.host().is_empty() && it.port_u16().is_some_and(|port| port > 0);
        match parsed.filter(|it| is_whole(it) && !plain.contains('@')) {
            Some(address) => Ok(Self { address, patience: PATIENCE, link: OnceCell::new() }),
            None => Err(Error::new(
                Code::InvalidArgument,
                "expected a function's address as `HOST:PORT` or `dns:///HOST:PORT`",
            )),
        }
    }

    /// How long the first call waits for a server that is still starting: 5 seconds.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    async fn connect(&self) -> Result<(Channel, Driver), Error> {
        let endpoint = Endpoint::from_shared(format!("http://{}", self.address))
            .map_err(|error| Error::new(Code::InvalidArgument, root_cause(&error)))?
            .connect_timeout(self.patience.max(PATIENCE));
        let (driver, start) = (Driver::start()?, Instant::now());
        let attempts = async {
            loop {
                match endpoint.connect().await {
                    Err(_) if start.elapsed() < self.patience => tokio::time::sleep(PAUSE).await,
                    outcome => break outcome,
                }
            }
        };
        let channel = driver.run(attempts).await.map_err(|error| {
            Error::new(
                Code::Unreachable,
                format!("nothing listens at `{}`: {}", self.address, root_cause(&error)),
            )
            .with_help("start the function there, with `--insecure`")
        })?;
        Ok((channel, driver))
    }

    async fn call(&self, request: &FunctionRequest) -> Result<FunctionResponse, Error> {
        let (channel, driver) = self.link.get_or_try_init(|| self.connect()).await?;
        if driver.is_inherited() {
            let message = "this function was first called before the process forked; make a new one";
            return Err(Error::new(Code::Unreachable, message));
        }
        let bytes = Bytes::from(convert::request(request).encode_to_vec());
        let reply = match driver.run(send(channel.clone(), V1, bytes.clone())).await {
            Err(status) if status.code() == tonic::Code::Unimplemented => {
                driver.run(send(channel.clone(), V1BETA1, bytes)).await
            }
            reply => reply,
        };
        let reply = reply.map_err(|status| self.failure(&status))?;
        json::decode(reply).and_then(convert::response).map_err(|fault| {
            let code = if fault == json::TOO_DEEP { Code::LimitExceeded } else { Code::FunctionFailed };
            Error::new(code, format!("the reply from `{}` {fault}", self.address))
        })
    }

    fn failure(&self, status: &Status) -> Error {
        let address = &self.address;
        if status.source().is_some() {
            let message = format!("the connection to `{address}` broke: {}", root_cause(status));
            return Error::new(Code::Unreachable, message)
                .with_help("check that the function still runs, and that it was started with `--insecure`");
        }
        let said = status.message().split_whitespace().collect::<Vec<_>>().join(" ");
        let message = match status.code() {
            tonic::Code::Unimplemented => format!("the server at `{address}` is not a composition function"),
            tonic::Code::OutOfRange if said.contains(&MOST_REPLY_BYTES.to_string()) => {
                let limit = MOST_REPLY_BYTES >> 20;
                let message = format!("the reply from `{address}` is larger than the limit of {limit} MiB");
                return Error::new(Code::LimitExceeded, message);
            }
            tonic::Code::OutOfRange if said == TOO_MANY_MESSAGES => {
                return Error::new(Code::LimitExceeded, format!("the reply from `{address}` {said}"));
            }
            code => format!("the function at `{address}` answered with the gRPC status `{code:?}`: {said}"),
        };
        Error::new(Code::FunctionFailed, message)
    }
}

impl Function for GrpcFunction {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> BoxFuture<'a, Result<FunctionResponse, Error>> {
        Box::pin(self.call(request))
    }
}

impl fmt::Debug for GrpcFunction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "GrpcFunction({})", self.address)
    }
}

async fn send(channel: Channel, method: &'static str, bytes: Bytes) -> Result<Bytes, Status> {
    let mut client = Grpc::new(channel).max_decoding_message_size(MOST_REPLY_BYTES);
    client.ready().await.map_err(|error| Status::from_error(error.into()))?;
    // `unary` would read on through any number of messages, in search of the trailers.
    let call =
        client.server_streaming(Request::new(bytes), PathAndQuery::from_static(method), codec::Verbatim);
    let mut messages = call.await?.into_inner();
    let reply = messages.message().await?.ok_or_else(|| Status::internal("there is no reply"))?;
    messages.message().await?.map_or(Ok(reply), |_| Err(Status::out_of_range(TOO_MANY_MESSAGES)))
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string().to_lowercase(), root_cause)
}
