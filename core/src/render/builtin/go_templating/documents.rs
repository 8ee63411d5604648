//! Turns the documents that a template wrote into the desired state.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::meta;
use super::source::Source;
use crate::diagnostic::{Code, ColumnUnit, Diagnostic, quote, type_name};
use crate::object::Read;
use crate::path::Path;
use crate::render::InputError;
use crate::render::builtin::input::repeated_name;
use crate::render::builtin::merge::force_merge;
use crate::render::go::template::Output;
use crate::render::protocol::{FunctionRequest, FunctionResponse, Ready, Resource};
use crate::render::size::Size;
use crate::yaml::{Document, Limits, Splitter};

const NAME: &str = "gotemplating.fn.crossplane.io/composition-resource-name";
const READY: &str = "gotemplating.fn.crossplane.io/ready";
/// The reader bounds what aliases make of one document, not of all.
const MOST_MIB: usize = 128;

pub(super) fn apply(
    output: &Output,
    source: &Source,
    request: &FunctionRequest,
    response: &mut FunctionResponse,
) -> Result<(), InputError> {
    check_separators(output, source)?;
    let (mut room, mut last_context, mut names) = (MOST_MIB << 20, None, HashSet::new());
    let mut splitter = Splitter::new(None, Limits::of_generated_text());
    let mut chunks = splitter.push(&output.text);
    chunks.extend(splitter.finish());
    for document in chunks.into_iter().flat_map(|chunk| chunk.parse(ColumnUnit::default())) {
        let Document { value, origin, .. } = document.map_err(|error| unreadable(*error, output, source))?;
        let value = value.into_value();
        // Until here a fault's path is one in the document.
        let in_template = |fault: InputError| {
            let offset =
                origin.spans().map_or(origin.start, |spans| spans.nearest(&fault.path).0.heading().start);
            let place = origin.source.position(offset);
            InputError {
                code: fault.code,
                help: fault.help,
                ..source.fault(origin_of(output, place.line, place.column), fault.message)
            }
        };
        if let Some(name) =
            value.at("metadata.annotations").key(NAME).as_str().filter(|it| !names.insert(it.to_string()))
        {
            response
                .remarks
                .push(in_template(repeated_name(name, Path::of_keys(&["metadata", "annotations", NAME]))));
        }
        take_room(&mut room, &value)
            .and_then(|()| add(value, request, response, &mut last_context))
            .map_err(in_template)?;
    }
    if let Some(data) = last_context {
        meta::merge_context(data, request, response);
    }
    Ok(())
}

/// A `-}}` easily joins `---` to the next line. YAML would read that as a key, and two documents as one.
fn check_separators(output: &Output, source: &Source) -> Result<(), InputError> {
    let mut start = 0;
    for line in output.text.split_inclusive(|&byte| byte == b'\n') {
        let rest = line.strip_prefix(b"---").unwrap_or_default().trim_ascii_start();
        if rest.first().is_some_and(|&byte| byte != b'#') {
            let message = "in the template's output, only a comment may follow `---` on its line";
            return Err(InputError {
                help: Some("check whether a `{{-` or a `-}}` removes the line break after it".into()),
                ..source.fault(output.origin(start + line.len() - rest.len()), message.to_owned())
            });
        }
        start += line.len();
    }
    Ok(())
}

fn take_room(room: &mut usize, document: &Value) -> Result<(), InputError> {
    *room = room.checked_sub(Size::of(document).bytes).ok_or_else(|| {
        let message = format!("the template's documents are larger than the limit of {MOST_MIB} MiB");
        InputError { code: Code::LimitExceeded, ..InputError::new(Path::root(), message) }
    })?;
    Ok(())
}

fn unreadable(error: Diagnostic, output: &Output, source: &Source) -> InputError {
    let at = origin_of(output, error.line.unwrap_or(1), error.column.unwrap_or(1));
    InputError {
        code: if error.code == Code::LimitExceeded { error.code } else { Code::FatalResult },
        help: error.help,
        ..source.fault(at, format!("the template's output is not valid YAML: {}", error.message))
    }
}

/// The offset in the template that wrote a place in the output.
fn origin_of(output: &Output, line: usize, column: usize) -> usize {
    let mut lines = output.text.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(<[u8]>::len).sum();
    let text = String::from_utf8_lossy(lines.next().unwrap_or_default());
    output.origin(start + text.char_indices().take(column).last().map_or(0, |(offset, _)| offset))
}

fn add(
    mut document: Value,
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    last_context: &mut Option<Map<String, Value>>,
) -> Result<(), InputError> {
    let Some(kind) = document.get("kind").and_then(Value::as_str).filter(|kind| !kind.is_empty()) else {
        return Err(InputError::new(
            Path::of_keys(&["kind"]),
            "each document that the template writes needs a `kind`",
        ));
    };
    let kind = kind.to_owned();
    let (name, ready) = take_annotations(&mut document)?;
    let composite = request.observed.composite.resource.as_ref();
    let is_as_composite = |key| composite.is_some_and(|composite| composite.get(key) == document.get(key));
    if name.is_none() && is_as_composite("apiVersion") && is_as_composite("kind") {
        response.desired.composite.ready = ready.unwrap_or(response.desired.composite.ready);
        return set_status(&document, response.desired.composite.resource.get_or_insert_default());
    }
    if document.get("apiVersion").and_then(Value::as_str) == Some(meta::API_VERSION) {
        return meta::apply(&kind, &document, response, last_context);
    }
    let (Some(name), Value::Object(object)) = (name, document) else {
        return Err(InputError {
            help: Some("put `{{ setResourceNameAnnotation \"NAME\" }}` under `metadata.annotations`".into()),
            ..InputError::new(
                Path::of_keys(&["kind"]),
                format!("this {} needs the annotation `{NAME}`", quote(&kind)),
            )
        });
    };
    let resource =
        Resource { resource: Some(object), ready: ready.unwrap_or_default(), ..Resource::default() };
    response.desired.resources.insert(name, resource);
    Ok(())
}

/// Removes the resource's name and its readiness.
fn take_annotations(document: &mut Value) -> Result<(Option<String>, Option<Ready>), InputError> {
    let path = Path::of_keys(&["metadata", "annotations"]);
    let annotations = match document.pointer_mut("/metadata/annotations") {
        None => return Ok((None, None)),
        Some(Value::Object(annotations)) => annotations,
        Some(other) => {
            return Err(InputError::new(
                path,
                format!("annotations must be an object, not {}", type_name(other)),
            ));
        }
    };
    if let Some((key, value)) = annotations.iter().find(|(_, value)| !value.is_string()) {
        let message = format!("the annotation {} must be a string, not {}", quote(key), type_name(value));
        return Err(InputError {
            help: Some("put its value in quotes".into()),
            ..InputError::new(path.key(key), message)
        });
    }
    let ready = match annotations.shift_remove(READY).as_ref().and_then(Value::as_str) {
        None => None,
        Some("True") => Some(Ready::True),
        Some("False") => Some(Ready::False),
        Some("Unspecified") => Some(Ready::Unspecified),
        Some(_) => {
            return Err(InputError::new(
                path.key(READY),
                format!("`{READY}` must be `True`, `False` or `Unspecified`"),
            ));
        }
    };
    Ok((annotations.shift_remove(NAME).and_then(|name| name.as_str().map(str::to_owned)), ready))
}

fn set_status(document: &Value, composite: &mut Map<String, Value>) -> Result<(), InputError> {
    let status = match document.get("status") {
        None => return Ok(()),
        Some(Value::Null) => Map::new(),
        Some(Value::Object(status)) => status.clone(),
        Some(other) => {
            return Err(InputError::new(
                Path::of_keys(&["status"]),
                format!("`status` must be an object, not {}", type_name(other)),
            ));
        }
    };
    force_merge(composite, Map::from_iter([("status".to_owned(), status.into())]));
    Ok(())
}
