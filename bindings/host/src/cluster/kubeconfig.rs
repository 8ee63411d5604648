//! Reads, merges and writes kubeconfigs. No error quotes their text, as any of it may be a secret.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kmanifest::{Code, Diagnostic, Error};
use serde_json::{Map, Value, json};

use super::profile::{Profile, Section};
use super::{ConnectOptions, small_file, unusable};

const PATH_FIELDS: [&str; 4] = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];
const REPAIR: &str = "repair the kubeconfig, or get a new one from the cluster's provider";

/// Of several entries with one name, the first wins whole.
#[derive(Default)]
pub(super) struct Kubeconfig {
    current: Option<String>,
    contexts: BTreeMap<String, Section>,
    clusters: BTreeMap<String, Section>,
    users: BTreeMap<String, Section>,
}

impl Kubeconfig {
    /// `None` if the caller names none and the usual places have none.
    pub(super) fn find(options: &ConnectOptions) -> Result<Option<Self>, Error> {
        let mut merged = Self::default();
        if let Some(value) = &options.kubeconfig_value {
            merged.add(value, Path::new("."), "the kubeconfig")?;
        } else if let Some(path) = &options.kubeconfig {
            merged.add_file(path)?;
        } else {
            let mut paths = usual_paths(options);
            paths.retain(|path| !matches!(path.try_exists(), Ok(false)));
            if paths.is_empty() {
                return Ok(None);
            }
            paths.iter().try_for_each(|path| merged.add_file(path))?;
        }
        Ok(Some(merged))
    }

    /// The context that is asked for, or else the current one.
    pub(super) fn context_name<'a>(&'a self, context: Option<&'a str>) -> Option<&'a str> {
        context.filter(|name| !name.is_empty()).or(self.current.as_deref())
    }

    pub(super) fn profile(&self, context: Option<&str>) -> Result<Profile, Error> {
        let name = self.context_name(context);
        let name = name.ok_or_else(|| unusable("the kubeconfig has no current context", self.choices()))?;
        let absent = || unusable(format!("the kubeconfig has no context `{name}`"), self.choices());
        let context = self.contexts.get(name).ok_or_else(absent)?;
        let named = |field: &str, entries: &BTreeMap<String, Section>| match context.text(field)? {
            None => Ok(Section::default()),
            Some(entry) => entries.get(entry).cloned().ok_or_else(|| {
                let message =
                    format!("the context `{name}` names the {field} `{entry}`, which is not defined");
                unusable(message, "add it to the kubeconfig, or use another context")
            }),
        };
        Ok(Profile {
            cluster: named("cluster", &self.clusters)?,
            user: named("user", &self.users)?,
            namespace: context.text("namespace")?.map(str::to_owned),
        })
    }

    fn choices(&self) -> String {
        let names: Vec<_> = self.contexts.keys().take(20).map(|name| format!("`{name}`")).collect();
        match names.is_empty() {
            true => "it has no contexts at all; log in to the cluster, or use another kubeconfig".to_owned(),
            false => format!("name one of its contexts: {}", names.join(", ")),
        }
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Error> {
        let name = format!("the kubeconfig `{}`", path.display());
        let bytes = small_file::read(path, &name, "give the path of a kubeconfig file")?;
        let text =
            decode(&bytes).ok_or_else(|| unusable(format!("{name} is not UTF-8 or UTF-16"), REPAIR))?;
        let documents = kmanifest::yaml::read(&text).map_err(|error| {
            let Diagnostic { line, code, message, .. } = error.diagnostic();
            if *code == Code::LimitExceeded {
                return Error::new(*code, format!("in {name}, {message}"));
            }
            let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
            unusable(format!("{name} is not valid YAML{place}"), REPAIR)
        })?;
        let folder = path.parent().unwrap_or(Path::new("."));
        documents.first().map_or(Ok(()), |document| self.add(document, folder, &name))
    }

    fn add(&mut self, document: &Value, folder: &Path, name: &str) -> Result<(), Error> {
        if !document.is_object() || document["kind"].as_str().is_some_and(|kind| kind != "Config") {
            return Err(unusable(format!("{name} is not a mapping of the kind `Config`"), REPAIR));
        }
        // Taken for none, it would let a Pod fall back to its own cluster.
        if !matches!(document["current-context"], Value::Null | Value::String(_)) {
            return Err(unusable(format!("`current-context` in {name} is not a string"), REPAIR));
        }
        let current = document["current-context"].as_str().filter(|name| !name.is_empty());
        self.current = self.current.take().or(current.map(str::to_owned));
        for (field, known) in
            [("context", &mut self.contexts), ("cluster", &mut self.clusters), ("user", &mut self.users)]
        {
            let malformed = || {
                let expected = format!("a list of mappings with a `name` and a `{field}`");
                unusable(format!("`{field}s` in {name} is not {expected}"), REPAIR)
            };
            let entries = match &document[format!("{field}s")] {
                Value::Null => continue,
                entries => entries.as_array().ok_or_else(malformed)?,
            };
            for entry in entries {
                let mut fields = match &entry[field] {
                    Value::Null => Map::new(),
                    fields => fields.as_object().ok_or_else(malformed)?.clone(),
                };
                anchor_paths(&mut fields, folder);
                let name = entry["name"].as_str().ok_or_else(malformed)?;
                known.entry(name.to_owned()).or_insert(Section(fields));
            }
        }
        Ok(())
    }
}

pub(super) fn usual_paths(options: &ConnectOptions) -> Vec<PathBuf> {
    if let Some(list) = options.variable("KUBECONFIG") {
        return std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect();
    }
    let home = options.variable("HOME").or_else(|| options.variable("USERPROFILE"));
    home.map(|home| Path::new(&home).join(".kube").join("config")).into_iter().collect()
}

/// A relative path counts from the file that holds it. A command with no folder is looked up in `PATH`.
fn anchor_paths(fields: &mut Map<String, Value>, folder: &Path) {
    let anchor = |value: &mut Value| {
        if let Some(path) = value.as_str().filter(|path| !path.is_empty()) {
            *value = absolute(&folder.join(path));
        }
    };
    fields
        .iter_mut()
        .filter(|(key, _)| PATH_FIELDS.contains(&key.as_str()))
        .for_each(|(_, path)| anchor(path));
    if let Some(command) = fields.get_mut("exec").and_then(|exec| exec.get_mut("command"))
        && command.as_str().is_some_and(|command| command.contains(std::path::is_separator))
    {
        anchor(command);
    }
}

pub(super) fn absolute(path: &Path) -> Value {
    std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy().into()
}

/// Takes UTF-8 and UTF-16, with a byte order mark or without.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |unit_of: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().copied().map(unit_of).collect();
        String::from_utf16(&units).ok().filter(|_| rest.is_empty())
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [_, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, _, ..] => utf16(u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).ok()?.to_owned(),
    };
    Some(text.trim_start_matches('\u{FEFF}').to_owned())
}

pub(super) fn write(profile: &Profile, path: &Path) -> Result<(), Error> {
    let name = "kmanifest";
    let mut context = json!({"cluster": name, "user": name});
    if let Some(namespace) = &profile.namespace {
        context["namespace"] = namespace.as_str().into();
    }
    let document = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "clusters": [{"name": name, "cluster": profile.cluster.0}],
        "users": [{"name": name, "user": profile.user.0}],
        "contexts": [{"name": name, "context": context}],
    });
    replace_privately(path, &format!("{document:#}\n")).map_err(|error| {
        Error::new(Code::Unreadable, format!("cannot write `{}`: {}", path.display(), error.kind()))
    })
}

/// A temporary file has the mode 0600 from the start, whatever the mode of the file that it replaces.
fn replace_privately(path: &Path, text: &str) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}
