//! From the command line to the inputs of a render.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use kmanifest::manifest::Manifest;
use kmanifest::render::RenderInputs;
use kmanifest::{Code, Diagnostic, Error, yaml};
use kmanifest_host::Source;
use serde_json::{Map, Value, json};

use super::Arguments;
use super::files::Files;
use super::words::{class_path, object_ref, pairs, paths};
use crate::arguments::refuse_second_stdin;
use crate::console::counted;

pub(super) fn load(arguments: &Arguments, files: &mut Files) -> Result<RenderInputs, Error> {
    let flags = &arguments.inputs;
    let [observed, required, credentials, schemas, xrds, nested] = [
        &flags.observed_resources,
        &flags.required_resources,
        &flags.function_credentials,
        &flags.required_schemas,
        &flags.xrd,
        &flags.compositions,
    ]
    .map(|uses| paths(uses));
    if observed.iter().any(|path| (path == "json" || path == "yaml") && !Path::new(path).exists()) {
        return Err(Error::new(
            Code::InvalidArgument,
            "for `render`, `-o` names a file of observed resources",
        )
        .with_help("the output is YAML; for JSON, pipe it to `kmanifest load - -o json`"));
    }
    let context_files = pairs("--context-files", &flags.context_files)?;
    let singles =
        [&arguments.composition, &arguments.functions, &arguments.output.expect].into_iter().flatten();
    let mut others: Vec<OsString> = singles.chain([&arguments.composite]).cloned().collect();
    others.extend(context_files.iter().map(|(_, path)| path.into()));
    refuse_second_stdin(&[
        &others,
        &observed,
        &required,
        &credentials,
        &schemas,
        &xrds,
        &nested,
        &arguments.schemas.sources,
    ])?;

    let mut inputs = RenderInputs::default();
    add_composite(&mut inputs, arguments, files)?;
    if let Some(word) = &arguments.composition {
        add_composition(&mut inputs, word, files)?;
    }
    let annotations = pairs("--function-annotations", &arguments.running.function_annotations)?;
    let functions = files.objects(arguments.functions.as_slice())?;
    inputs.functions = functions.into_iter().map(|function| annotated(function, &annotations)).collect();
    inputs.observed = files.objects(&observed)?;
    inputs.required = files.objects(&required)?;
    inputs.credentials = files.objects(&credentials)?;
    inputs.required_schemas = files.schemas(&schemas)?;
    for path in &xrds {
        let found = of_kinds(files.objects(std::slice::from_ref(path))?, &[XRD]);
        inputs.xrds.extend(some(found, "an XRD", path, files));
    }
    for path in &nested {
        let found = of_kinds(files.tree(path)?, &["Composition", XRD]);
        for manifest in some(found, "a Composition", path, files) {
            if manifest.object()["kind"] == XRD { &mut inputs.xrds } else { &mut inputs.compositions }
                .push(manifest);
        }
    }
    inputs.context = context(context_files, &flags.context_values, files)?;
    inputs.template_files = files.templates(&flags.templates)?;
    Ok(inputs)
}

const XRD: &str = "CompositeResourceDefinition";

fn add_composite(inputs: &mut RenderInputs, arguments: &Arguments, files: &mut Files) -> Result<(), Error> {
    let word = &arguments.composite;
    inputs.composite_ref = object_ref(word);
    if inputs.composite_ref.is_none() {
        let mut found = some(files.objects(std::slice::from_ref(word))?, "an XR", word, files);
        if found.len() > 1 {
            refuse(&format!("expected one XR, and found {}", counted(found.len(), "object")), word, files);
        }
        inputs.composite = found.pop();
    } else if !arguments.cluster.is_wanted() {
        return Err(Error::new(
            Code::InvalidArgument,
            "the XR is not a file, and there is no cluster to look for it in",
        )
        .with_help("give `--kube-context` or `--kubeconfig`"));
    }
    Ok(())
}

fn add_composition(inputs: &mut RenderInputs, word: &OsStr, files: &mut Files) -> Result<(), Error> {
    if Path::new(word).extension().is_some_and(|extension| extension == "py") {
        // A line end is what tells source from the path of a class.
        inputs.python = Some(format!("{}\n", files.text(Path::new(word))?.trim_start_matches('\u{feff}')));
    } else if let Some(class) = class_path(word) {
        inputs.python = Some(class.to_owned());
    } else {
        let found = some(files.objects(&[word.to_owned()])?, "a Composition", word, files);
        // A file with no Composition is left whole, to be refused for what it has.
        let has_composition = found.iter().any(|it| it.object()["kind"] == "Composition");
        (inputs.xrds, inputs.compositions) =
            found.into_iter().partition(|it| has_composition && it.object()["kind"] == XRD);
    }
    Ok(())
}

fn of_kinds(mut manifests: Vec<Manifest>, kinds: &[&str]) -> Vec<Manifest> {
    manifests.retain(|manifest| kinds.iter().any(|kind| manifest.object()["kind"] == *kind));
    manifests
}

/// After an error, that one is the likely reason why nothing was found.
fn some(found: Vec<Manifest>, wanted: &str, path: &OsStr, files: &mut Files) -> Vec<Manifest> {
    if found.is_empty() && files.console.is_clean() {
        refuse(&format!("expected {wanted}, and found none"), path, files);
    }
    found
}

fn refuse(message: &str, path: &OsStr, files: &mut Files) {
    let finding = Diagnostic::error(Code::InvalidComposition, message);
    files.console.report([&finding.in_file(Source::parse(path).to_string())]);
}

fn annotated(function: Manifest, annotations: &[(String, String)]) -> Manifest {
    if annotations.is_empty() || !function.object()["metadata"].is_object() {
        return function;
    }
    let mut object = function.into_object();
    let mut all = object["metadata"]["annotations"].as_object().cloned().unwrap_or_default();
    all.extend(annotations.iter().map(|(key, value)| (key.clone(), json!(value))));
    object["metadata"]["annotations"] = all.into();
    object.into()
}

fn context(
    from_files: Vec<(String, String)>,
    values: &[String],
    files: &mut Files,
) -> Result<Map<String, Value>, Error> {
    let mut entries = Vec::new();
    for (key, path) in from_files {
        entries.push((key, files.data(path.as_ref())?));
    }
    for (key, text) in pairs("--context-values", values)? {
        let documents = yaml::read(&text).map_err(|_| {
            Error::new(
                Code::InvalidArgument,
                format!("the context's value for `{key}` is neither YAML nor JSON"),
            )
        })?;
        entries.push((key, documents));
    }
    let single = |(key, mut documents): (String, Vec<Value>)| match documents.len() {
        0 | 1 => Ok((key, documents.pop().unwrap_or_default())),
        _ => Err(Error::new(
            Code::InvalidArgument,
            format!("the context's value for `{key}` must be one document"),
        )),
    };
    entries.into_iter().map(single).collect()
}
