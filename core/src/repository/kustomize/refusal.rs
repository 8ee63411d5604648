//! Makes a finding of what kustomize said: at the file that is to blame, and without the secrets that it quotes.

use serde_json::Value;

use super::file::Kustomization;
use super::survey::Survey;
use crate::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::object::Read;
use crate::path::Path;
use crate::redact::Redactor;
use crate::repository::outcome::shortened;

/// Kustomize wraps an error once for each base that it was reading.
const WRAPPERS: [&str; 3] =
    ["recursed accumulation of path '", "couldn't make target for path '", "recursed merging from path '"];

pub(super) fn findings(said: &str, survey: &Survey) -> Vec<Diagnostic> {
    // Ours have the line and the column.
    if !survey.faults.is_empty() {
        return survey.faults.clone();
    }
    let sources = survey.resources.iter().flat_map(|resource| resource.document.warnings());
    let repeated_keys: Vec<_> = sources.filter(|it| it.code == Code::DuplicateKey).collect();
    if said.contains("already defined") && !repeated_keys.is_empty() {
        let refused = |key: &&Diagnostic| Diagnostic {
            severity: Severity::Error,
            message: "kustomize refuses a key that is there twice".to_owned(),
            ..(*key).clone()
        };
        return repeated_keys.iter().map(refused).collect();
    }
    let said = said.find("Error: ").or(said.find("error: ")).map_or(said, |at| &said[at + "error: ".len()..]);
    let innermost = WRAPPERS.iter().filter_map(|wrapper| Some(said.rfind(wrapper)? + wrapper.len())).max();
    let (folder, cause) = innermost.and_then(|at| said[at..].split_once("': ")).unwrap_or(("", said));
    let all = || survey.kustomizations.iter().rev();
    let error = Diagnostic::error(Code::BuildFailed, format!("kustomize: {}", public_part(cause, survey)));
    let Some(failed) = all().find(|it| it.folder.as_os_str() == folder).or(all().next()) else {
        return vec![error];
    };
    vec![placed(error, cause, failed)]
}

fn placed(error: Diagnostic, cause: &str, failed: &Kustomization) -> Diagnostic {
    let quoted =
        |before: &str, mark: char| cause.rsplit_once(before).and_then(|(_, rest)| rest.split(mark).next());
    let of_wrong_type = || quoted("Go struct field ", ' ')?.rsplit('.').next();
    let key = quoted("unknown field \"", '"').or_else(of_wrong_type);
    if let Some(path) = key.and_then(|key| find_key(failed.document.object(), key, Path::root())) {
        return failed.at_key(&path, error);
    }
    let is_quoted = |(_, it): &(Path, &Value)| {
        !it.text().trim().is_empty() && it.text().lines().all(|line| cause.contains(line.trim()))
    };
    let mut settings = ["patches.patch", "patches.path"].into_iter().flat_map(|field| failed.fields(field));
    if let Some((path, _)) = settings.find(is_quoted).filter(|_| cause.contains("trouble configuring")) {
        return failed.at_key(&path, error);
    }
    let is_refused = |operation: &Value| {
        let pointer = operation.key("path").text();
        !pointer.is_empty() && cause.split([' ', '"', ':']).any(|word| word == pointer)
    };
    let operation = failed
        .patches
        .iter()
        .find_map(|it| Some((it, it.document.object().items().iter().position(is_refused)?)));
    if let Some((patch, index)) = operation {
        return match &patch.inline {
            Some(string) => failed.at_key(string, error),
            // The line may have the value too.
            None => error.at(patch
                .document
                .locate(&Path::root().index(index).key("path"))
                .map(|it| Location { is_private: true, ..it })),
        };
    }
    let names = |object: &Value| {
        let name = if object.name().is_empty() { object.key("name").text() } else { object.name() };
        !name.is_empty()
            && cause.contains(&format!("{}.", object.kind()))
            && cause.contains(&format!("/{name}."))
    };
    let of_resource =
        quoted("accumulating resources from '", '\'').or(quoted("merging resources from '", '\''));
    let listed = ["resources", "bases", "components"].iter().flat_map(|list| failed.fields(list));
    if let Some((path, _)) = listed.into_iter().find(|(_, it)| Some(it.text()) == of_resource) {
        return failed.at(&path, error);
    }
    match failed.patches.iter().find(|patch| names(patch.document.object()) || names(&patch.target)) {
        Some(patch) => match &patch.inline {
            Some(string) => failed.at_key(string, error),
            None => patch.document.place(error.with_path(Path::of_keys(&["metadata", "name"]))),
        },
        None => failed.at_key(&failed.root, error),
    }
}

fn find_key(value: &Value, wanted: &str, at: Path) -> Option<Path> {
    let in_items =
        || (0..).zip(value.items()).find_map(|(index, item)| find_key(item, wanted, at.index(index)));
    let in_fields = || value.entries().find_map(|(key, field)| find_key(field, wanted, at.key(key)));
    value.get(wanted).map(|_| at.key(wanted)).or_else(in_fields).or_else(in_items)
}

/// Kustomize quotes whole patches, objects and literals.
fn public_part(cause: &str, survey: &Survey) -> String {
    if cause.contains("loading KV pairs") {
        return "a generator has a literal, a file or a line that is not `KEY=VALUE`".to_owned();
    }
    let cause = cause.split("': must build at directory").next().unwrap_or(cause);
    let cause = cause.replace("accumulating resources: ", "").replace("accumulation err='", "");
    let mut text = cause.replace(".[noGrp]", "").replace(".[noNs]", "").replace(".[noVer]", "");
    for (opening, closing) in [('`', '`'), ('{', '}'), ('[', ']')] {
        if let Some(start) = text.find(opening) {
            let end = text.rfind(closing).filter(|end| *end > start).map_or(text.len(), |end| end + 1);
            text.replace_range(start..end, "…");
        }
    }
    let patches =
        survey.kustomizations.iter().flat_map(|it| &it.patches).map(|patch| patch.document.object());
    let objects: Vec<_> = survey.resources.iter().map(|it| it.document.object()).chain(patches).collect();
    // After its first line, an error prints the object.
    shortened(Redactor::default().scrub(&text, &objects).lines().next().unwrap_or_default())
}
