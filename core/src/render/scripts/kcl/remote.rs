//! Sources and dependencies that are somewhere else.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::input::fault;
use crate::diagnostic::quote;
use crate::render::scripts::{KCL, Scripts, Stop};

const HOSTS: [&str; 3] = ["github.com", "gitlab.com/", "bitbucket.org/"];
const SCHEMES: [&str; 4] = ["oci://", "git::", "http://", "https://"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Packages(BTreeMap<String, String>),
    Error(String),
}

pub(super) fn is_remote(source: &str) -> bool {
    HOSTS.iter().chain(&SCHEMES).any(|start| source.starts_with(start))
}

/// Without its query and its user, either of which may hold a credential.
pub(super) fn address(source: &str) -> String {
    let source = source.trim_end().split('?').next().unwrap_or_default();
    let Some((scheme, rest)) = source.split_once("://") else { return source.to_owned() };
    let host_end = rest.find('/').unwrap_or(rest.len());
    format!("{scheme}://{}", &rest[rest[..host_end].rfind('@').map_or(0, |at| at + 1)..])
}

/// The folder of a source, once it is downloaded.
pub(super) async fn source(scripts: &Scripts, source: &str) -> Result<String, Stop> {
    let name = address(source);
    let Some((value, folder)) = as_dependency(source.trim_end()) else {
        return Err(refusal(
            "source",
            &name,
            "cannot be downloaded, as it is in no registry or git repository",
            "",
        ));
    };
    let packages = fetch(scripts, "source", &name, &format!("kmanifest_source = {value}")).await?;
    let root = packages.get("kmanifest_source");
    Ok(format!("{}/{folder}", root.ok_or_else(|| refusal("source", &name, "has not been downloaded", ""))?))
}

/// The folder of each package that a line of `kcl.mod` brings. `field` and `name` are for messages.
pub(super) async fn fetch(
    scripts: &Scripts,
    field: &str,
    name: &str,
    line: &str,
) -> Result<BTreeMap<String, String>, Stop> {
    if !scripts.options.allow_kcl_fetch {
        let or_allow = "; or allow the download: `--allow-kcl-fetch`, or `allow_kcl_fetch=True`";
        return Err(refusal(field, name, "is not downloaded", or_allow));
    }
    let module = format!("[package]\nname = \"kmanifest\"\n\n[dependencies]\n{line}\n");
    match scripts.execute::<Outcome>(&KCL, json!({"task": "kcl", "fetch": module, "request": {}})).await? {
        Outcome::Packages(packages) => Ok(packages),
        // The cause may repeat a credential in the address.
        Outcome::Error(_) if line.contains(['@', '?']) => {
            Err(refusal(field, name, "cannot be downloaded", ""))
        }
        Outcome::Error(cause) => {
            Err(refusal(field, name, &format!("cannot be downloaded: {}", cause.trim()), ""))
        }
    }
}

fn refusal(field: &str, name: &str, problem: &str, more_help: &str) -> Stop {
    let mut fault = fault(field, format!("{} {problem}", quote(name)));
    fault.help =
        Some(format!("name a local copy: `--kcl-source {name}=PATH`, or `kcl_sources` in Python{more_help}"));
    fault.into()
}

/// A source as `kcl.mod` would have it, and the folder in it that has the program.
fn as_dependency(source: &str) -> Option<(String, &str)> {
    let (location, query) = source.split_once('?').unwrap_or((source, ""));
    let mut version =
        query.split('&').filter_map(|it| it.split_once('=')).find_map(|(key, value)| match key {
            "tag" | "ref" => Some(("tag", value)),
            "branch" | "commit" => Some((key, value)),
            _ => None,
        });
    let (kind, url, folder) = if location.starts_with("oci://") {
        let tagged = location.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        version = version.or(tagged.map(|(_, tag)| ("tag", tag)));
        ("oci", tagged.map_or(location, |(url, _)| url).to_owned(), "")
    } else if let Some(url) = location.strip_prefix("git::") {
        let after_scheme = url.find("://").map_or(0, |at| at + 3);
        let (url, folder) =
            url.split_at(url[after_scheme..].find("//").map_or(url.len(), |at| after_scheme + at));
        ("git", url.to_owned(), folder)
    } else if HOSTS.iter().any(|host| location.starts_with(host)) {
        let end = location.match_indices('/').nth(2).map_or(location.len(), |(at, _)| at);
        ("git", format!("https://{}", &location[..end]), &location[end..])
    } else {
        return None;
    };
    let version = version.map(|(key, value)| format!(", {key} = {}", Value::from(value))).unwrap_or_default();
    Some((format!("{{ {kind} = {}{version} }}", Value::from(url)), folder.trim_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::as_dependency;

    #[test]
    fn a_source_is_written_as_a_dependency() {
        for (source, value, folder) in [
            ("oci://example.com:5000/a/b", r#"{ oci = "oci://example.com:5000/a/b" }"#, ""),
            ("oci://example.com/a:1.0", r#"{ oci = "oci://example.com/a", tag = "1.0" }"#, ""),
            ("oci://example.com/a?tag=1.0", r#"{ oci = "oci://example.com/a", tag = "1.0" }"#, ""),
            ("git::https://example.com/a//b?ref=v1", r#"{ git = "https://example.com/a", tag = "v1" }"#, "b"),
            ("github.com/a/b/c/d", r#"{ git = "https://github.com/a/b" }"#, "c/d"),
        ] {
            assert_eq!(as_dependency(source), Some((value.to_owned(), folder)));
        }
        assert_eq!(as_dependency("https://example.com/main.k"), None);
    }
}
