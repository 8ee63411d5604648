//! A small HTTP/1.1 server on loopback, whose handler writes the bytes of each answer itself.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use anyhow::Result;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// One request.
#[derive(Clone, Debug)]
pub struct Incoming {
    /// Such as `GET`.
    pub method: String,
    /// With its query.
    pub path: String,
    /// Names are in lowercase.
    pub headers: Vec<(String, String)>,
    /// Empty if there is none.
    pub body: String,
}

impl Incoming {
    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    /// Reads the next request of a connection.
    pub fn read(from: &mut impl BufRead) -> Option<Self> {
        let mut lines = from.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let (method, rest) = first.split_once(' ')?;
        let header =
            |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()));
        let (path, headers) = (rest.split(' ').next()?.to_owned(), lines.filter_map(header).collect());
        let mut request = Self { method: method.to_owned(), path, headers, body: String::new() };
        let length = request.header("content-length").parse().unwrap_or(0);
        from.take(length).read_to_string(&mut request.body).ok()?;
        Some(request)
    }
}

/// An error from the handler closes the connection. Dropping the server stops it taking new ones.
pub struct HttpServer {
    address: SocketAddr,
    certificate: String,
    connections: Arc<AtomicUsize>,
    is_stopped: Arc<AtomicBool>,
}

type Handler = dyn Fn(&Incoming, &mut dyn Write) -> io::Result<()> + Send + Sync;

impl HttpServer {
    /// Serves HTTPS, with a fresh certificate for `127.0.0.1` that signs itself.
    pub fn start(
        handler: impl Fn(&Incoming, &mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) -> Result<Self> {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
        let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
        #[allow(deprecated, reason = "it is the provider that the product uses")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = ServerConfig::builder_with_provider(provider.into());
        let tls = tls.with_safe_default_protocol_versions()?.with_no_client_auth();
        let tls = Arc::new(tls.with_single_cert(vec![identity.cert.der().clone()], key)?);
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let server = Self {
            address: listener.local_addr()?,
            certificate: identity.cert.pem(),
            connections: Arc::default(),
            is_stopped: Arc::default(),
        };
        let (connections, is_stopped) = (server.connections.clone(), server.is_stopped.clone());
        let handler: Arc<Handler> = Arc::new(handler);
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten().take_while(|_| !is_stopped.load(SeqCst)) {
                connections.fetch_add(1, SeqCst);
                let (tls, handler) = (tls.clone(), handler.clone());
                std::thread::spawn(move || serve(socket, tls, &*handler));
            }
        });
        Ok(server)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Such as `https://127.0.0.1:40123`.
    pub fn url(&self) -> String {
        format!("https://{}", self.address)
    }

    /// Its certificate, as PEM.
    pub fn certificate(&self) -> &str {
        &self.certificate
    }

    /// How many connections it has taken.
    pub fn connections(&self) -> usize {
        self.connections.load(SeqCst)
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.is_stopped.store(true, SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(socket: TcpStream, tls: Arc<ServerConfig>, handler: &Handler) -> Result<()> {
    socket.set_nodelay(true)?;
    let mut stream = BufReader::new(StreamOwned::new(ServerConnection::new(tls)?, socket));
    while let Some(request) = Incoming::read(&mut stream) {
        handler(&request, stream.get_mut())?;
    }
    Ok(())
}

/// Writes a whole answer. Each of `headers` is a line such as `Retry-After: 1`.
pub fn reply(out: &mut dyn Write, status: u16, headers: &[&str], body: &str) -> io::Result<()> {
    let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
    out.write_all(
        format!("HTTP/1.1 {status} -\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
    )?;
    out.flush()
}

/// Begins an answer that goes on with [`chunk`].
pub fn begin(out: &mut dyn Write, status: u16) -> io::Result<()> {
    out.write_all(format!("HTTP/1.1 {status} -\r\nTransfer-Encoding: chunked\r\n\r\n").as_bytes())?;
    out.flush()
}

/// Writes one piece of an answer. An empty one ends it.
pub fn chunk(out: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(&[format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat())?;
    out.flush()
}

/// What a handler returns to close the connection.
pub fn hang_up() -> io::Result<()> {
    Err(io::ErrorKind::ConnectionAborted.into())
}
