//! Runs a credential plugin. Nothing that it prints, and none of its arguments, goes into an error.

use std::io::{self, IsTerminal};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kmanifest::Error;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};

use super::kubeconfig::decode;
use super::profile::{Section, misshapen};
use super::session::{Credentials, MARGIN};
use super::{small_file, unusable};

const GROUP: &str = "client.authentication.k8s.io";
/// Long enough for a login in a browser.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Deserialize)]
struct Variable {
    name: String,
    value: String,
}

pub(super) async fn run(plugin: &Section, cluster: &Section) -> Result<Credentials, Error> {
    let program = plugin.text("command")?.ok_or_else(|| misshapen("exec", "a mapping with a `command`"))?;
    let failed =
        |problem: &str, help: &str| unusable(format!("the credential plugin `{program}` {problem}"), help);
    let by_hand = "run it by hand to see why; you may have to log in again";
    let hint = plugin.text("installHint")?.unwrap_or("install it, or correct `command` in the kubeconfig");
    let hint = hint.split_whitespace().collect::<Vec<_>>().join(" ");
    let child = command(program, plugin, cluster)?.spawn();
    let child = child.map_err(|error| failed(&format!("cannot be started: {}", error.kind()), &hint))?;
    let ended = tokio::time::timeout(PATIENCE, outcome(child)).await;
    let ended = ended.ok().and_then(Result::ok).ok_or_else(|| failed("did not finish", by_hand))?;
    let (status, output) = ended
        .ok_or_else(|| small_file::too_large(&format!("the output of the credential plugin `{program}`")))?;
    if !status.success() {
        return Err(failed(&format!("failed ({status})"), by_hand));
    }
    read_answer(&output).ok_or_else(|| {
        failed("printed no `ExecCredential` with a token, or a certificate and its key", by_hand)
    })
}

/// `None` if it prints too much, and it is then killed.
async fn outcome(mut child: Child) -> io::Result<Option<(ExitStatus, Vec<u8>)>> {
    let mut output = Vec::new();
    if let Some(pipe) = child.stdout.take() {
        pipe.take(small_file::MOST_BYTES + 1).read_to_end(&mut output).await?;
    }
    if output.len() as u64 > small_file::MOST_BYTES {
        return Ok(None);
    }
    Ok(Some((child.wait().await?, output)))
}

fn command(program: &str, plugin: &Section, cluster: &Section) -> Result<Command, Error> {
    let mode = plugin.text("interactiveMode")?;
    let is_interactive = mode != Some("Never") && io::stdin().is_terminal();
    if mode == Some("Always") && !is_interactive {
        let message = format!("the credential plugin `{program}` needs a terminal");
        return Err(unusable(message, "run this in a terminal, or use credentials that need no prompt"));
    }
    let version = plugin.text("apiVersion")?.map_or_else(|| format!("{GROUP}/v1"), str::to_owned);
    let mut info =
        json!({"apiVersion": version, "kind": "ExecCredential", "spec": {"interactive": is_interactive}});
    if plugin.get("provideClusterInfo", "true or false")? == Some(true) {
        info["spec"]["cluster"] = cluster_info(cluster)?;
    }
    let variables: Option<Vec<Variable>> =
        plugin.get("env", "a list of mappings with a `name` and a `value`")?;
    let mut command = Command::new(program);
    command
        .args(plugin.get::<Vec<String>>("args", "a list of texts")?.unwrap_or_default())
        .envs(variables.into_iter().flatten().map(|Variable { name, value }| (name, value)))
        .env("KUBERNETES_EXEC_INFO", info.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stdout(Stdio::piped())
        // A person needs the plugin's prompts, but a log must not get them.
        .stderr(if io::stderr().is_terminal() { Stdio::inherit() } else { Stdio::null() })
        .kill_on_drop(true);
    Ok(command)
}

fn cluster_info(cluster: &Section) -> Result<Value, Error> {
    let mut info = cluster.0.clone();
    let passed_on =
        ["server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression"];
    info.retain(|key, _| passed_on.contains(&key.as_str()));
    if let Some(pem) = cluster.pem("certificate-authority")? {
        info.insert("certificate-authority-data".to_owned(), STANDARD.encode(pem).into());
    }
    let extensions: Vec<Value> = cluster.get("extensions", "a list")?.unwrap_or_default();
    if let Some(entry) = extensions.iter().find(|entry| entry["name"] == format!("{GROUP}/exec")) {
        info.insert("config".to_owned(), entry["extension"].clone());
    }
    Ok(info.into())
}

fn read_answer(output: &[u8]) -> Option<Credentials> {
    let answer = kmanifest::yaml::read(&decode(output)?).ok()?.into_iter().next()?;
    let text =
        |field: &str| answer["status"][field].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let renew_at = match text("expirationTimestamp") {
        Some(time) => Some(since_1970(&time)?.saturating_sub(MARGIN)),
        None => None,
    };
    let (token, identity) = (text("token"), text("clientCertificateData").zip(text("clientKeyData")));
    (token.is_some() || identity.is_some()).then_some(Credentials { token, identity, renew_at })
}

/// Reads RFC 3339, of which `humantime` knows only UTC and the years from 1970.
fn since_1970(time: &str) -> Option<Duration> {
    let read = |text: &str| humantime::parse_rfc3339_weak(text).ok()?.duration_since(UNIX_EPOCH).ok();
    let (local, zone) = time.split_at(time.rfind(['Z', '+', '-'])?);
    let local = if local.get(..4)?.parse::<u16>().ok()? < 1970 { Duration::ZERO } else { read(local)? };
    let offset = |clock: &str| read(&format!("1970-01-01T{clock}:00"));
    match zone.split_at(1) {
        ("Z", "") => Some(local),
        ("+", clock) => Some(local.saturating_sub(offset(clock)?)),
        ("-", clock) => Some(local + offset(clock)?),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::since_1970;

    #[test]
    fn an_expiry_may_be_in_any_zone() {
        for (time, seconds) in [
            ("2024-02-29T23:30:00Z", Some(1_709_249_400)),
            ("2024-03-01T05:00:00.25+05:30", Some(1_709_249_400)),
            ("2024-02-29T18:30:00-05:00", Some(1_709_249_400)),
            ("0001-01-01T00:00:00Z", Some(0)),
            ("2024-02-29T18:30:00", None),
        ] {
            assert_eq!(since_1970(time).map(|time| time.as_secs()), seconds, "{time}");
        }
    }
}
