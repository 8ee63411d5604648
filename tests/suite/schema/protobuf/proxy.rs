//! Asks a real server for protobuf, through `kubectl proxy`, which takes care of TLS and the token.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use kmanifest_testkit::control_plane::ControlPlane;

pub(super) struct Proxy {
    process: Child,
    address: String,
}

impl Proxy {
    pub(super) fn start(kubectl: &Path, server: &ControlPlane) -> Self {
        let mut command = Command::new(kubectl);
        command.args(["proxy", "--port=0", "--kubeconfig"]).arg(server.kubeconfig()).stdout(Stdio::piped());
        let mut proxy = Self { process: command.spawn().unwrap(), address: String::new() };
        let mut line = String::new();
        BufReader::new(proxy.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        proxy.address = line.split_whitespace().last().expect("kubectl names its address").to_owned();
        proxy
    }

    /// Sends JSON, and gives the body of the answer.
    pub(super) fn protobuf(&self, method: &str, path: &str, body: &str) -> Vec<u8> {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // HTTP/1.0 has no chunks, so the body is all that follows the headers.
        let request = format!(
            "{method} {path} HTTP/1.0\r\nHost: 127.0.0.1\r\nAccept: application/vnd.kubernetes.protobuf\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        answer.split_off(answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
