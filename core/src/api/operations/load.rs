//! Loading, writing and paths.

use serde_json::{Map, Value};

use crate::api::input::{Input, Shape, fail_on};
use crate::api::{Context, Failure, Reading};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Entry, LoadOptions, Loaded, Manifest, ObjectId};
use crate::object::LazyValue;
use crate::path::Path;
use crate::yaml;

pub(in crate::api) type Object = Map<String, Value>;

requests! {
    /// What to load.
    struct LoadRequest {
        /// With none, the parameters in `options` make one object.
        #[serde(default)]
        inputs: Vec<Input>,
        /// Parameters that fill what an object lacks.
        #[serde(default)]
        options: LoadOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
        /// Gives each object as a create would store it, less what the server allocates.
        #[serde(default)]
        as_stored: bool,
        /// For `asStored`: objects that the cluster already has, such as LimitRanges and default classes.
        #[serde(default)]
        existing: Vec<Input>,
    }

    /// What to read as plain data.
    struct ReadYamlRequest {
        /// YAML or JSON.
        inputs: Vec<Input>,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }

    /// What to write.
    struct WriteYamlRequest {
        /// One value for each document.
        documents: Vec<Value>,
    }

    /// Where to look.
    struct SelectRequest {
        /// The value to search.
        object: Value,
        /// A path, which may have wildcards.
        path: Path,
    }
}

answers! {
    /// Everything loaded.
    struct LoadAnswer {
        /// The objects, in input order.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Object>"))]
        objects: Vec<LazyValue>,
        /// What is doubtful, such as a duplicate key, and which files were skipped.
        diagnostics: Vec<Diagnostic>,
    }

    /// What loaded, and what did not.
    struct LoadReport {
        /// Whether every document loaded.
        ok: bool,
        /// The objects that loaded, in input order.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Object>"))]
        objects: Vec<LazyValue>,
        /// The place and name of each of `objects`.
        resources: Vec<ObjectId>,
        /// Every error, warning and note.
        diagnostics: Vec<Diagnostic>,
    }

    /// A value that a path matches.
    struct Selected {
        /// Its place, with no wildcards.
        path: Path,
        /// The value.
        value: Value,
    }
}

pub(in crate::api) fn load(request: LoadRequest, context: &Context) -> Result<LoadAnswer, Failure> {
    let loaded = entries(request, context)?;
    fail_on(&loaded, |_| true)?;
    Ok(LoadAnswer {
        diagnostics: loaded.diagnostics().cloned().collect(),
        objects: objects_of(loaded.entries),
    })
}

pub(in crate::api) fn load_report(request: LoadRequest, context: &Context) -> Result<LoadReport, Failure> {
    let loaded = entries(request, context)?;
    let diagnostics: Vec<_> = loaded.diagnostics().cloned().collect();
    let resources = loaded.manifests().map(Manifest::id).collect();
    Ok(LoadReport {
        ok: !diagnostics.iter().any(Diagnostic::is_error),
        objects: objects_of(loaded.entries),
        resources,
        diagnostics,
    })
}

pub(in crate::api) fn read_yaml(request: ReadYamlRequest, context: &Context) -> Result<Vec<Value>, Failure> {
    Ok(context
        .load_whole(request.inputs, Shape::Data, &request.reading)?
        .into_iter()
        .map(Manifest::into_object)
        .collect())
}

pub(in crate::api) fn write_yaml(request: WriteYamlRequest, _: &Context) -> Result<String, Failure> {
    Ok(yaml::write_all(&request.documents))
}

pub(in crate::api) fn select(request: SelectRequest, _: &Context) -> Result<Vec<Selected>, Failure> {
    let found = |path: Path| Some(Selected { value: path.get(&request.object)?.clone(), path });
    Ok(request.path.select(&request.object).into_iter().filter_map(found).collect())
}

fn entries(request: LoadRequest, context: &Context) -> Result<Loaded, Failure> {
    let loaded = context.load(request.inputs, Shape::Manifests, &request.reading, request.options)?;
    match request.as_stored {
        false if request.existing.is_empty() => Ok(loaded),
        false => Err(Error::new(Code::InvalidArgument, "`existing` has no effect without `asStored`").into()),
        #[cfg(feature = "validate")]
        true => {
            let validator =
                super::validate::validator(&Default::default(), request.existing, &request.reading, context)?;
            Ok(validator.as_stored(loaded))
        }
        #[cfg(not(feature = "validate"))]
        true => {
            Err(Error::new(Code::Unsupported, "this build cannot give the stored form of objects").into())
        }
    }
}

fn objects_of(entries: Vec<Entry>) -> Vec<LazyValue> {
    entries.into_iter().filter_map(Entry::into_manifest).map(Manifest::into_lazy_object).collect()
}

pub(super) fn into_map(value: Value) -> Option<Object> {
    if let Value::Object(map) = value { Some(map) } else { None }
}
