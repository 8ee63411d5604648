//! The server's kubeconfig, and the care that no other one is lost to it.

use std::fs;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kmanifest::{Code, Diagnostic, Error, yaml};
use serde_json::json;

use super::credentials::Credentials;

/// Of the cluster, the user and the context.
const NAME: &str = "kmanifest-serve";

pub(super) fn text(url: &str, credentials: &Credentials) -> String {
    let cluster =
        json!({"server": url, "certificate-authority-data": STANDARD.encode(&credentials.authority)});
    yaml::write(&json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": NAME,
        "clusters": [{"name": NAME, "cluster": cluster}],
        "users": [{"name": NAME, "user": {"token": credentials.token}}],
        "contexts": [{"name": NAME, "context": {"cluster": NAME, "user": NAME, "namespace": "default"}}],
    }))
}

/// Gives the file's real path. It appears whole, and has the mode 0600 from the start.
pub(super) fn write(file: &Path, text: &str) -> Result<PathBuf, Error> {
    let refuse =
        |message: String| Diagnostic::error(Code::Unwritable, message).in_file(file.to_string_lossy());
    let failure = |error: io::Error| refuse(format!("the kubeconfig cannot be written: {}", error.kind()));
    let real = dunce::canonicalize(file).or_else(|_| std::path::absolute(file)).map_err(failure)?;
    let existing = fs::symlink_metadata(&real).ok();
    let problem = match (&existing, served_url(&real)) {
        (Some(it), _) if !it.is_file() => Some("this is not a regular file"),
        (_, Some(url)) if !text.contains(&format!("{url}\n")) && is_listening(&url) => {
            Some("this is the kubeconfig of a server that still runs")
        }
        // `mktemp` leaves an empty file.
        (Some(it), None) if it.len() > 0 => {
            Some("this file has something in it that `kmanifest serve` did not write")
        }
        (None, _) if !real.parent().is_some_and(Path::is_dir) => {
            Some("the folder of this file does not exist")
        }
        _ => None,
    };
    if let Some(problem) = problem {
        return Err(refuse(problem.to_owned()).with_help("name a new file").into());
    }
    let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real)).map_err(failure)?;
    new.write_all(text.as_bytes()).map_err(failure)?;
    let kept = if existing.is_some() { new.persist(&real) } else { new.persist_noclobber(&real) };
    kept.map_err(|it| failure(it.error))?;
    Ok(real)
}

fn is_listening(url: &str) -> bool {
    let port = url.rsplit(':').next().and_then(|port| port.parse::<u16>().ok());
    port.is_some_and(|port| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok())
}

/// Unless a cluster was added to it, or it is no longer this server's.
pub(super) fn remove(file: &Path, url: &str) {
    if served_url(file).is_some_and(|its| its == url) {
        let _ = fs::remove_file(file);
    }
}

/// `None` unless the file has nothing but such a server. kubectl may have written it anew, to set a namespace.
fn served_url(file: &Path) -> Option<String> {
    let [config] = yaml::read(&fs::read_to_string(file).ok()?).ok()?.try_into().ok()?;
    let config: serde_json::Value = config;
    let is_own =
        |list: &str| config[list].as_array().is_some_and(|it| it.len() == 1 && it[0]["name"] == NAME);
    let url = config["clusters"][0]["cluster"]["server"].as_str()?;
    (["clusters", "users", "contexts"].into_iter().all(is_own) && url.starts_with("https://127.0.0.1:"))
        .then(|| url.to_owned())
}
