//! The rules of an XRD, and those of the CRD that it becomes.

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::format::{DNS_1035_LABEL, KIND_NAME};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::{Path, Segment};
use crate::redact::Redactor;
use crate::schema::crossplane::crd_of;
use crate::schema::{Node, Schemas};
use crate::server::Pipeline;
use crate::server::field::Field;

/// A keyword in other capitals may have more such inside, which only the next round sees.
const MOST_ROUNDS: usize = 8;

pub(super) fn check(xrd: Field) {
    let spec = xrd.at("spec");
    if is_legacy(xrd.value) {
        claim_names(spec.at("claimNames"), spec.at("names"));
    } else {
        for field in ["claimNames", "connectionSecretKeys"] {
            spec.at(field).forbidden("unless the XRD is of `v1`, with the scope `LegacyCluster`");
        }
    }
    let marks = || spec.at("versions").items().map(|version| version.at("referenceable"));
    if let Some(first) = marks().next().filter(|_| marks().all(Field::is_false)) {
        first.fail(Code::InvalidValue, "one version must have `referenceable: true`");
    }
    for mark in marks().filter(|mark| mark.is_true()).skip(1) {
        mark.fail(Code::Forbidden, "only one version can have `referenceable: true`");
    }
    for version in spec.at("versions").items() {
        version.at("schema").required();
    }
}

fn is_legacy(xrd: &Value) -> bool {
    xrd.at("spec.scope").as_str().map_or(xrd.api_version().ends_with("/v1"), |scope| scope == "LegacyCluster")
}

fn claim_names(names: Field, of_composite: Field) {
    let formats = [
        ("kind", KIND_NAME),
        ("listKind", KIND_NAME),
        ("plural", DNS_1035_LABEL),
        ("singular", DNS_1035_LABEL),
    ];
    for (key, format) in formats {
        let name = names.at(key).filled().format(format);
        if name.is_set() && name.value == of_composite.at(key).value {
            name.fail(Code::DuplicateValue, "this name must differ from the one in `spec.names`");
        }
    }
    for name in names.at("shortNames").items().chain(names.at("categories").items()) {
        name.format(DNS_1035_LABEL);
    }
}

/// Crossplane reads the schema leniently, so an unknown keyword is a warning and the rest is judged without it.
pub(super) fn check_as_crd(
    xrd: &Manifest,
    schemas: &Schemas,
    redactor: Option<&Redactor>,
) -> Vec<Diagnostic> {
    let pipeline = Pipeline::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", schemas);
    let Some(pipeline) = pipeline else { return Vec::new() };
    let mut crd = xrd.clone().with_object(crd_of(xrd.object(), is_legacy(xrd.object())));
    let (mut of_keywords, mut rest) = (Vec::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let unknown: Vec<_>;
        (unknown, rest) = pipeline.check(&crd, redactor).into_iter().partition(is_of_unknown_keyword);
        if unknown.is_empty() {
            break;
        }
        for finding in unknown {
            let (path, mut is_kept) = (finding.path.clone().unwrap_or_default(), false);
            crd = crd.changed(|crd| is_kept = respell_or_remove(crd, path, pipeline.root).is_some());
            if !is_kept {
                let message = format!("{}, which Crossplane leaves out of the CRD", finding.message);
                of_keywords.push(Diagnostic { severity: Severity::Warning, message, ..finding });
            }
        }
    }
    [of_keywords, rest].concat()
}

fn is_of_unknown_keyword(finding: &Diagnostic) -> bool {
    let mut steps = finding.path.iter().flat_map(Path::segments);
    finding.code == Code::UnknownField
        && steps.any(|it| matches!(it, Segment::Key(key) if key == "openAPIV3Schema"))
}

/// Go's decoder takes a name in any capitals. `None` if it is no name even so.
fn respell_or_remove(crd: &mut Value, mut path: Path, root: &Node) -> Option<()> {
    let Segment::Key(written) = path.pop()? else { return None };
    let entries = path.get_exact_mut(crd)?.as_object_mut()?;
    let value = entries.shift_remove(&written)?;
    let owner = path.segments().iter().try_fold(root, |node, step| match step {
        Segment::Key(key) => node.field(key),
        _ => node.item(),
    })?;
    let (name, _) = owner.fields().find(|(name, _)| name.eq_ignore_ascii_case(&written))?;
    entries.insert(name.to_owned(), value);
    Some(())
}
