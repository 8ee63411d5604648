//! What must hold for any bytes at all. The targets of `tests/fuzz` share this file.

use std::collections::BTreeMap;

use kmanifest::diagnostic::ColumnUnit;
use kmanifest::drift::{DiffOptions, diff_object};
use kmanifest::edit::{Change, EditOptions, apply_fixes, edit};
use kmanifest::editor::{Cursor, complete, hover};
use kmanifest::manifest::{LoadOptions, Loaded, Manifest, load};
use kmanifest::merge::{
    PatchType, apply_instructions, apply_patch, create_patch, extract_instructions, three_way_patch,
};
use kmanifest::path::{Path, PathRule};
use kmanifest::query::Query;
use kmanifest::redact::{Redactor, Snippets};
use kmanifest::schema::Schemas;
use kmanifest::template::{Template, TemplateOptions, Values, render};
use kmanifest::validate::{ValidateOptions, validate};
use kmanifest::yaml::{self, Limits};
use kmanifest::{Code, Diagnostic};
use serde_json::{Value, json};

/// Gives whether the input got past the first refusal, so that a test can tell that it checks something.
pub(crate) type Check = fn(&[u8]) -> bool;

pub(crate) const CHECKS: [(&str, Check); 9] = [
    ("loader", loader),
    ("fast_yaml", fast_yaml),
    ("paths", paths),
    ("quantities", quantities),
    ("merge", merge),
    ("template", template),
    ("go_template", go_template),
    ("editor", editor),
    ("cel", cel),
];

fn can_be_shown<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) {
    let redactor = Redactor::default();
    let mut snippets = Snippets::new(&redactor);
    for finding in findings {
        assert!(!finding.message.contains('\n') && finding.code != Code::Internal, "{finding}");
        if let Some(snippet) = snippets.of(finding) {
            assert!(snippet.text.get(snippet.highlight).is_some());
        }
    }
}

fn findings(loaded: &Loaded) -> Vec<Diagnostic> {
    validate(loaded, &Schemas::default(), &ValidateOptions::default()).diagnostics().cloned().collect()
}

fn sample() -> Value {
    json!({"a": {"b": [{"name": "x", "c": 1.5}, {"name": "y"}], "d.e": "f"}, "data": {"g.h": null}, "n": 3, "s": "é\n"})
}

/// Every finding can be shown, and what is written reads back unchanged.
fn loader(bytes: &[u8]) -> bool {
    can_be_shown(&findings(&load(bytes, &LoadOptions::default(), &Schemas::default())));
    let Ok(documents) = yaml::read(&String::from_utf8_lossy(bytes)) else { return false };
    let written = yaml::write_all(&documents);
    assert_eq!(yaml::read(&written).as_ref(), Ok(&documents), "{written}");
    true
}

/// The fast reader declines a text, or reads it as the event parser does.
fn fast_yaml(bytes: &[u8]) -> bool {
    let (text, mut limits) = (format!("{}\n", String::from_utf8_lossy(bytes)), Limits::default());
    if text.len() % 8 == 0 {
        limits.max_depth = 3;
    }
    let verdict = yaml::readers_agree(&text, &limits);
    assert_ne!(verdict, Some(false), "{text:?}");
    verdict.is_some()
}

/// A path that is shown can be pasted back in, and a query ends.
fn paths(bytes: &[u8]) -> bool {
    let (text, sample) = (String::from_utf8_lossy(bytes), sample());
    let _ = text.parse::<PathRule>();
    let _ = Values::default().set(&text);
    let _ = text.parse::<Query>().map(|query| query.all(&sample).map(drop));
    let of_key = Path::root().key(text.as_ref()).index(0).key(text.as_ref());
    assert_eq!(of_key.to_string().parse().ok(), Some(of_key));
    let Ok(path) = text.parse::<Path>() else { return false };
    assert!(path.select(&sample).iter().all(|place| place.get(&sample).is_some()));
    assert_eq!(path.to_string().parse().ok(), Some(path));
    true
}

/// Validation and drift agree on the order of two quantities: they are equal if neither is larger.
fn quantities(bytes: &[u8]) -> bool {
    let (text, schemas) = (String::from_utf8_lossy(bytes), Schemas::default());
    let (one, other) = text.split_once('|').unwrap_or((&text, "1"));
    let pod = |request, limit| {
        let resources = json!({"requests": {"memory": request}, "limits": {"memory": limit}});
        let containers = json!([{"name": "a", "image": "a", "resources": resources}]);
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"containers": containers}})
    };
    let is_unchecked = |it: &Diagnostic| matches!(it.code, Code::EncryptedValue | Code::UnresolvedVariable);
    let is_valid = |request, limit| {
        !findings(&load(pod(request, limit), &LoadOptions::default(), &schemas))
            .iter()
            .any(|it| it.is_error() || is_unchecked(it))
    };
    let is_same = |desired, live| {
        diff_object(
            &Manifest::from(pod(desired, desired)),
            &pod(live, live),
            &schemas,
            &DiffOptions::default(),
        )
        .changes
        .is_empty()
    };
    assert!(is_same(one, one));
    let are_quantities = is_valid(one, one) && is_valid(other, other);
    if are_quantities {
        let fits = (is_valid(one, other), is_valid(other, one));
        assert!(fits.0 || fits.1);
        assert_eq!(is_same(one, other), fits.0 && fits.1, "{one:?} {other:?}");
    }
    are_quantities
}

/// Any patch gives an answer or an error, and a JSON patch from one value to another gives the other.
fn merge(bytes: &[u8]) -> bool {
    let (documents, schemas) =
        (yaml::read(&String::from_utf8_lossy(bytes)).unwrap_or_default(), Schemas::default());
    let [first, second, ..] = documents.as_slice() else { return false };
    let pod = |spec| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec});
    for (original, other) in [(first, second), (&pod(first), &pod(second))] {
        for patch_type in [PatchType::Strategic, PatchType::Merge, PatchType::Json] {
            let _ = apply_patch(original, other, patch_type, &schemas);
            let Ok(patch) = create_patch(original, other, patch_type, &schemas) else { continue };
            let patched = apply_patch(original, &patch, patch_type, &schemas);
            assert!(patch_type != PatchType::Json || patched.as_ref() == Ok(other), "{patch}: {patched:?}");
        }
        let _ = three_way_patch(documents.get(2), other, original, &schemas);
        if let Ok(extracted) = extract_instructions(other, &schemas) {
            let _ = apply_instructions(&extracted.instructions, &extracted.clean, original);
        }
    }
    true
}

/// A Jinja template gives text, or an error that names it.
fn template(bytes: &[u8]) -> bool {
    let (mut values, mut options) = (Values::default(), TemplateOptions::default());
    values.merge(sample()).unwrap();
    options.max_steps = 20_000;
    let Err(error) = render(&[Template::new("t", bytes)], &values, &options) else { return true };
    assert_eq!(error.diagnostic().file.as_deref(), Some("t"), "{error}");
    can_be_shown([error.diagnostic()]);
    false
}

/// A Go template gives a response, be it a fatal one.
fn go_template(bytes: &[u8]) -> bool {
    let input = json!({"source": "Inline", "inline": {"template": String::from_utf8_lossy(bytes)}});
    let request = serde_json::from_value(json!({"input": input, "context": sample()})).unwrap();
    let response = kmanifest::api::call_builtin("function-go-templating", &request, &BTreeMap::new());
    response.unwrap().results.is_empty()
}

/// The first line is `PATH=VALUE` or a path to delete, and the rest a file. An edit gives what was asked for, or an
/// error. Fixes leave a file that loads, and completion and hover answer anywhere.
fn editor(bytes: &[u8]) -> bool {
    let (words, file) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n').unwrap_or(0));
    let (words, text, schemas) =
        (String::from_utf8_lossy(words), String::from_utf8_lossy(file), Schemas::default());
    let cursor =
        Cursor::new(1 + bytes.len() % (1 + text.lines().count()), 1 + words.len() % 16, ColumnUnit::Utf16);
    let _ = (complete(&text, cursor, &schemas), hover(&text, cursor, &schemas));

    let found = findings(&load(file, &LoadOptions::default(), &schemas));
    let (fixed, _) =
        apply_fixes(file, &Vec::from_iter(found.iter().filter_map(|it| it.fix.as_deref()).take(1)));
    let is_readable = |file: &[u8]| yaml::read(&String::from_utf8_lossy(file)).is_ok();
    assert!(is_readable(&fixed) || !is_readable(file), "{text}");

    let (path, value) = words.split_once('=').map_or((&*words, None), |(path, value)| (path, Some(value)));
    let Ok(path) = path.parse::<Path>() else { return false };
    let change = match value {
        Some(value) => Change::SetTyped(path.into(), value.to_owned()),
        None => Change::Delete(path.into()),
    };
    match edit(file, &[change], &EditOptions::default(), &schemas) {
        Ok(edited) => assert_eq!(edited.changed.is_empty(), edited.content == file),
        Err(error) => {
            can_be_shown([error.diagnostic()]);
            return false;
        }
    }
    true
}

/// A CRD's rule is refused, or runs to an end on an object.
fn cel(bytes: &[u8]) -> bool {
    let strings = json!({"type": "array", "maxItems": 4, "items": {"type": "string", "maxLength": 8}});
    let map = json!({"type": "object", "maxProperties": 4, "additionalProperties": {"type": "number"}});
    let fields =
        json!({"n": {"type": "integer"}, "s": {"type": "string", "maxLength": 16}, "l": strings, "m": map});
    let rules = json!([{"rule": String::from_utf8_lossy(bytes)}]);
    let spec = json!({"type": "object", "properties": fields, "x-kubernetes-validations": rules});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let objects = json!([
        {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "as.b.c"},
         "spec": {"group": "b.c", "scope": "Cluster", "names": {"kind": "A", "plural": "as"},
                  "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}]}},
        {"apiVersion": "b.c/v1", "kind": "A", "metadata": {"name": "a"},
         "spec": {"n": 3, "s": "é1", "l": ["x", "10.0.0.1"], "m": {"k": 1.5}}},
    ]);
    let found = findings(&load(objects, &LoadOptions::default(), &Schemas::default()));
    can_be_shown(&found);
    found.iter().all(|it| it.code != Code::InvalidExpression)
}
