//! The text of the template, and where each part of it comes from.

use std::collections::BTreeMap;

use super::input::Input;
use crate::diagnostic::quote;
use crate::path::Path;
use crate::render::InputError;
use crate::render::builtin::object::ENVIRONMENT;
use crate::render::protocol::FunctionRequest;

const SEPARATOR: &str = "\n---\n";

#[derive(Default)]
pub(super) struct Source {
    pub(super) text: String,
    parts: Vec<Part>,
}

struct Part {
    span: std::ops::Range<usize>,
    path: Path,
    home: Home,
}

enum Home {
    Input,
    File(String),
    Environment,
}

impl Source {
    pub(super) fn of(
        input: &Input,
        request: &FunctionRequest,
        files: &BTreeMap<String, String>,
    ) -> Result<Self, InputError> {
        let mut source = Self::default();
        match input.text(&["source"]) {
            Some("Inline") => source.add_inline(input),
            Some("FileSystem") => source.add_files(input, files),
            Some("Environment") => source.add_environment(input, request),
            _ => Err(InputError::new(
                Path::of_keys(&["source"]),
                "`source` must be `Inline`, `FileSystem` or `Environment`",
            )),
        }?;
        Ok(source)
    }

    /// A fault at an offset in the text.
    pub(super) fn fault(&self, at: usize, message: String) -> InputError {
        let Some(part) = self.parts.iter().rfind(|part| part.span.start <= at) else {
            return InputError::new(Path::root(), message);
        };
        let before = self.text.as_bytes().get(part.span.start..at.min(part.span.end.saturating_sub(1)));
        let line = 1 + memchr::memchr_iter(b'\n', before.unwrap_or_default()).count();
        let path = part.path.clone();
        match &part.home {
            Home::Input => InputError { line: Some(line), ..InputError::new(path, message) },
            Home::File(name) => {
                InputError { line: Some(line), file: Some(name.clone()), ..InputError::new(path, message) }
            }
            Home::Environment => {
                InputError::new(path, format!("line {line} of the template in the environment: {message}"))
            }
        }
    }

    fn add(&mut self, text: &str, path: Path, home: Home) {
        if !self.parts.is_empty() {
            self.text += SEPARATOR;
        }
        self.parts.push(Part { span: self.text.len()..self.text.len() + text.len(), path, home });
        self.text += text;
    }

    fn add_inline(&mut self, input: &Input) -> Result<(), InputError> {
        let (one, several) = (["inline", "template"], ["inline", "templates"]);
        match input.text(&one) {
            Some(text) => self.add(text, Path::of_keys(&one), Home::Input),
            None => {
                for (at, text) in input.texts(&several).enumerate() {
                    self.add(text, Path::of_keys(&several).index(at), Home::Input);
                }
            }
        }
        if self.parts.is_empty() {
            return Err(InputError::new(
                Path::of_keys(&["inline"]),
                "expected `inline.template` or `inline.templates`",
            ));
        }
        Ok(())
    }

    fn add_files(&mut self, input: &Input, files: &BTreeMap<String, String>) -> Result<(), InputError> {
        let (folder, path) = required(input, &["fileSystem", "dirPath"])?;
        let folder_parts = components(folder);
        let mut chosen =
            visible(files, |name| components(name).strip_prefix(&folder_parts[..]).map(<[_]>::to_vec));
        if chosen.is_empty() {
            chosen = visible(files, |name| name.strip_prefix("./").map(components));
        }
        if chosen.is_empty() {
            let help = Some(
                "the folder is in the function's container, so pass its template files to the render".into(),
            );
            return Err(InputError {
                help,
                ..InputError::new(path, format!("no template files are given for {}", quote(folder)))
            });
        }
        for (name, text) in chosen {
            self.add(text, path.clone(), Home::File(name.clone()));
        }
        self.text += SEPARATOR;
        Ok(())
    }

    fn add_environment(&mut self, input: &Input, request: &FunctionRequest) -> Result<(), InputError> {
        let (key, path) = required(input, &["environment", "key"])?;
        match request.context.as_ref().and_then(|context| context.get(ENVIRONMENT)?.get(key)?.as_str()) {
            Some(text) => self.add(text, path, Home::Environment),
            None => {
                return Err(InputError::new(
                    path,
                    format!("the environment has no string under {}", quote(key)),
                ));
            }
        }
        Ok(())
    }
}

fn required<'a>(input: &'a Input, keys: &[&str]) -> Result<(&'a str, Path), InputError> {
    let path = Path::of_keys(keys);
    match input.text(keys) {
        Some(text) => Ok((text, path)),
        None => Err(InputError::new(path.clone(), format!("this source needs `{path}`"))),
    }
}

fn components(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !matches!(*part, "" | ".")).collect()
}

/// The files that have a place in the folder and are not hidden there, in the order of a walk through it.
fn visible<'a>(
    files: &'a BTreeMap<String, String>,
    place: impl Fn(&'a str) -> Option<Vec<&'a str>>,
) -> Vec<(&'a String, &'a String)> {
    let placed: BTreeMap<_, _> = files.iter().filter_map(|file| Some((place(file.0)?, file))).collect();
    let is_hidden = |part: &&str| part.starts_with('.') && *part != "..";
    placed.into_iter().filter(|(parts, _)| !parts.iter().any(is_hidden)).map(|(_, file)| file).collect()
}
