//! Reads a `generated.proto` of Kubernetes, which has one declaration on each line and nests no messages.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

#[derive(Default)]
pub(super) struct ProtoFile {
    /// Such as `apps.v1`, or `k8s.io.apimachinery.pkg.apis.meta.v1` outside kubernetes/api.
    pub package: String,
    pub messages: BTreeMap<String, Vec<ProtoField>>,
}

pub(super) struct ProtoField {
    pub number: u32,
    pub name: String,
    /// `[]` for a list, `{}` for a map, and otherwise empty.
    pub collection: &'static str,
    /// A scalar, a message of this package, or the full name of another.
    pub type_name: String,
}

impl ProtoFile {
    pub(super) fn read(text: &str) -> Result<Self> {
        let mut file = Self::default();
        let mut open = None;
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            let words: Vec<&str> = line.split([' ', ';']).filter(|word| !word.is_empty()).collect();
            match (&words[..], open) {
                (["package", name], None) => file.package = short(name),
                (["message", name, "{"], None) => {
                    file.messages.insert((*name).to_owned(), Vec::new());
                    open = Some(*name);
                }
                (["}"], _) => open = None,
                ([_, ..], Some(message)) => {
                    let field = field(&words).with_context(|| format!("cannot read `{line}`"))?;
                    file.messages.entry(message.to_owned()).or_default().push(field);
                }
                _ => {}
            }
        }
        Ok(file)
    }
}

fn field(words: &[&str]) -> Option<ProtoField> {
    let [label, type_name, name, "=", number] = words else { return None };
    let collection = match *label {
        "optional" => "",
        "repeated" => "[]",
        "map<string," => "{}",
        _ => return None,
    };
    let type_name = short(type_name.trim_matches(['.', '>']));
    Some(ProtoField { number: number.parse().ok()?, name: (*name).to_owned(), collection, type_name })
}

/// The name that the Go types have here.
fn short(name: &str) -> String {
    name.trim_start_matches("k8s.io.api.").to_owned()
}
