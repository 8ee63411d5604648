//! Values that are only known when an object is deployed: Flux's variables, and what SOPS has encrypted. They are
//! unchecked, not wrong. An apply has no later step that would fill them in, so it refuses them.

use serde_json::Value;

use super::{Status, Validator, Verdict};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::gostd::base64;
use crate::manifest::Manifest;
use crate::object::{Edit, Read};
use crate::path::{Path, Segment, Trail};
use crate::repository::{Variables, has_encrypted_part, opts_out, unresolved};

/// In a kind of Kubernetes, `${NAME}` can be meant for a shell or an application only within these fields.
const FREE_TEXT: [&str; 15] = [
    "annotations",
    "args",
    "binaryData",
    "command",
    "data",
    "description",
    "expression",
    "message",
    "messageExpression",
    "note",
    "parameters",
    "stringData",
    "value",
    "valueExpression",
    "versions",
];
/// In any other kind, it cannot be meant in fields of these names.
const NAMES: [&str; 8] =
    ["dnsNames", "host", "hostname", "hostnames", "hosts", "image", "secretName", "storageClassName"];
/// Its operator decrypts it in the cluster.
const SOPS_SECRET: (&str, &str) = ("isindir.github.com", "SopsSecret");
const MOST_UNKNOWNS: usize = 10_000;

struct Unknown {
    path: Path,
    /// `None` if it is encrypted.
    variable: Option<String>,
    /// Whether the text can be meant as it stands.
    may_be_meant: bool,
}

impl Validator {
    /// As [`Validator::check_authored`], less the findings that are only due to such values.
    pub(super) fn check_known_values(&self, manifest: &Manifest) -> Verdict {
        let verdict = self.check_authored(manifest);
        let has_envelope =
            !manifest.object().key("sops").is_null() && manifest.object().group_kind() != SOPS_SECRET;
        if verdict.diagnostics.is_empty() || (unknowns(manifest.object()).is_empty() && !has_envelope) {
            return verdict;
        }
        let manifest = Variables::default().fill(manifest.clone()).changed(|object| {
            if has_envelope && !object.at("sops.version").is_null() {
                object.remove("", "sops");
            }
        });
        let (object, mut diagnostics) = (manifest.object(), self.check_authored(&manifest).diagnostics);
        excuse(&mut diagnostics, &unknowns(object), &manifest);
        diagnostics.retain(|finding| self.shows(finding));
        let status = match self.pipeline_for(object) {
            _ if diagnostics.iter().any(Diagnostic::is_error) => Status::Invalid,
            Some(_) => Status::Valid,
            None => Status::Skipped,
        };
        Verdict { status, diagnostics, ..verdict }
    }
}

fn excuse(findings: &mut Vec<Diagnostic>, unknowns: &[Unknown], manifest: &Manifest) {
    let root = Path::root();
    let at = |finding: &Diagnostic| {
        let is_about_value =
            !matches!(finding.code, Code::DuplicateKey) && finding.severity != Severity::Note;
        let unknown = unknowns.iter().find(|it| is_about_value && Some(&it.path) == finding.path.as_ref())?;
        // A misspelt name is one whatever its value is.
        let is_in_key =
            matches!(unknown.path.segments().last(), Some(Segment::Key(key)) if key.contains("${"));
        (finding.code != Code::UnknownField || is_in_key).then_some(unknown)
    };
    // A field such as `type` decides which of its neighbours are needed.
    let choices = findings.iter().filter(|it| it.code == Code::UnsupportedValue).filter_map(at);
    let undecided: Vec<_> = choices
        .map(|it| (it.path.clone(), it))
        .map(|(mut path, it)| {
            path.pop();
            (path, it)
        })
        .collect();
    for finding in findings.iter_mut() {
        if let Some(unknown) = at(finding) {
            *finding = manifest.place(unknown.note());
            continue;
        }
        let path = finding.path.as_ref().unwrap_or(&root);
        let is_of_whole = !matches!(
            finding.code,
            Code::UnknownField | Code::WrongType | Code::Required | Code::DuplicateKey | Code::LimitExceeded
        );
        let inside = unknowns
            .iter()
            .find(|it| is_of_whole && !it.may_be_meant && it.path.starts_with(path) && !path.is_root());
        let of_policy = unknowns.iter().find(|it| {
            !it.may_be_meant
                && matches!(finding.code, Code::PolicyDenied | Code::FailedRule)
                && it.path.starts_with(path)
        });
        let depends_on_choice = matches!(finding.code, Code::Forbidden | Code::Required);
        let beside =
            undecided.iter().find(|(parent, _)| depends_on_choice && path.starts_with(parent)).map(|it| it.1);
        if let Some(unknown) = inside.or(of_policy).or(beside).filter(|_| finding.is_error()) {
            (finding.severity, finding.code) = (Severity::Note, Code::NotChecked);
            finding.message = format!("depending on the value of {}: {}", unknown.path, finding.message);
        }
    }
    findings.dedup();
}

impl Unknown {
    fn note(&self) -> Diagnostic {
        let note = match &self.variable {
            Some(name) => Diagnostic::note(
                Code::UnresolvedVariable,
                format!("not checked, since {} has no known value", quote(name)),
            )
            .with_help("give it with `--var NAME=VALUE`"),
            None => Diagnostic::note(Code::EncryptedValue, "not checked, since it is encrypted"),
        };
        note.with_path(self.path.clone())
    }
}

/// An error for each such value that must not reach a cluster, with its path and no position.
#[cfg(feature = "cluster")]
pub(crate) fn unfit_values(object: &Value) -> Vec<Diagnostic> {
    let error = |unknown: Unknown| {
        let error = match unknown.variable {
            None if object.group_kind() == SOPS_SECRET => return None,
            None => Diagnostic::error(Code::EncryptedValue, "this is encrypted, and would be stored in place of the real value")
                .with_help("pass on the output of `sops --decrypt`"),
            Some(_) if unknown.may_be_meant => return None,
            Some(name) => Diagnostic::error(Code::UnresolvedVariable, format!("the variable {} is not filled in", quote(&name)))
                .with_help("give it with `--var NAME=VALUE`; if the text is meant, annotate the object with `kustomize.toolkit.fluxcd.io/substitute: disabled`"),
        };
        Some(error.with_path(unknown.path))
    };
    let mut errors = super::masks::masked_values(object);
    errors.extend(unknowns(object).into_iter().filter_map(error).take(100));
    errors
}

fn unknowns(object: &Value) -> Vec<Unknown> {
    let mut search = Search { object, has_variables: !opts_out(object), found: Vec::new() };
    search.value(object, Trail::Root);
    if object.kind() == "Secret" {
        // As `secretGenerator` makes of an encrypted file.
        let is_encrypted =
            |value| base64::bytes(value).is_some_and(|it| has_encrypted_part(&String::from_utf8_lossy(&it)));
        for (key, _) in object.key("data").entries().filter(|(_, value)| is_encrypted(value)) {
            search.found.push(Unknown {
                path: Path::of_keys(&["data", key]),
                variable: None,
                may_be_meant: false,
            });
        }
    }
    search.found
}

struct Search<'a> {
    object: &'a Value,
    has_variables: bool,
    found: Vec<Unknown>,
}

impl Search<'_> {
    fn value(&mut self, value: &Value, trail: Trail) {
        match value {
            Value::String(text) => self.text(text, trail),
            Value::Array(items) => {
                (0..).zip(items).for_each(|(at, item)| self.value(item, Trail::Index(&trail, at)))
            }
            Value::Object(fields) => {
                for (key, field) in
                    fields.iter().filter(|(key, _)| !matches!((trail, &***key), (Trail::Root, "sops")))
                {
                    self.text(key, Trail::Key(&trail, key));
                    self.value(field, Trail::Key(&trail, key));
                }
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str, trail: Trail) {
        if self.found.len() >= MOST_UNKNOWNS {
            return;
        }
        if has_encrypted_part(text) {
            self.found.push(Unknown { path: trail.path(), variable: None, may_be_meant: false });
        } else if let Some(variable) = unresolved(text).next().filter(|_| self.has_variables) {
            let path = trail.path();
            let may_be_meant = may_be_meant(self.object, &path, trail.key());
            self.found.push(Unknown { path, variable: Some(variable.name.to_owned()), may_be_meant });
        }
    }
}

fn may_be_meant(object: &Value, path: &Path, field: &str) -> bool {
    let is_within = |fields: &[&str]| {
        path.segments().iter().any(|it| matches!(it, Segment::Key(key) if fields.contains(&&**key)))
    };
    let is_of_kubernetes = !object.group().contains('.') || object.group().ends_with(".k8s.io");
    if is_of_kubernetes || path.starts_with(&Path::of_keys(&["metadata"])) {
        return is_within(&FREE_TEXT);
    }
    // A template of other objects, or an application's settings, may have variables of their own.
    let mut parents =
        (1..path.segments().len()).map(|length| path.segments()[..length].iter().cloned().collect::<Path>());
    let is_embedded = parents.any(|parent| parent.get(object).is_some_and(|it| !it.api_version().is_empty()));
    !NAMES.contains(&field) || is_embedded || is_within(&["config", "configuration"])
}
