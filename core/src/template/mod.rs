//! Manifest templates in the Jinja language.
//!
//! ```
//! use kmanifest::template::{Template, TemplateOptions, Values, render};
//!
//! let mut values = Values::default();
//! values.merge(serde_json::json!({"name": "shop", "replicas": 1}))?;
//! values.set("replicas=3")?;
//! let template = Template::new("scale.yaml", "name: {{ name }}\nreplicas: {{ replicas + 1 }}\n");
//! assert_eq!(render(&[template], &values, &TemplateOptions::default())?, "name: shop\nreplicas: 4\n");
//! # Ok::<(), kmanifest::Error>(())
//! ```

mod convert;
mod data;
mod engine;
mod error;
mod filters;
mod instrument;
mod nesting;
mod number;
mod output;
mod placement;
mod values;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, ColumnUnit, Error};
use engine::Engine;

pub use values::Values;

/// A template's name and text. One whose file name starts with `_` is only there to be included.
#[derive(Clone)]
pub struct Template {
    name: String,
    content: Vec<u8>,
}

impl Template {
    /// The name is the one that errors show, and that other templates include it by. The text is UTF-8 or UTF-16.
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: content.into() }
    }

    fn is_partial(&self) -> bool {
        self.name.rsplit(['/', '\\']).next().is_some_and(|file| file.starts_with('_'))
    }
}

/// Leaves the text out, since it may hold secrets.
impl fmt::Debug for Template {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Template({})", self.name)
    }
}

/// How templates are written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TemplateOptions {
    /// What stands around an expression, with a space between the two: `{{ }}`.
    pub variable_delimiters: String,
    /// What stands around a statement: `{% %}`.
    pub block_delimiters: String,
    /// What stands around a comment: `{# #}`.
    pub comment_delimiters: String,
    /// Drops the line break after a statement, as Ansible does.
    pub trim_blocks: bool,
    /// Drops the indentation before a statement.
    pub lstrip_blocks: bool,
    /// The work that one template may do, where 64 bytes of text also count as a step: 2,000,000.
    pub max_steps: u64,
    /// What the columns of errors count.
    #[serde(skip)]
    pub columns: ColumnUnit,
}

impl Default for TemplateOptions {
    fn default() -> Self {
        Self {
            variable_delimiters: "{{ }}".to_owned(),
            block_delimiters: "{% %}".to_owned(),
            comment_delimiters: "{# #}".to_owned(),
            trim_blocks: false,
            lstrip_blocks: false,
            max_steps: 2_000_000,
            columns: ColumnUnit::default(),
        }
    }
}

/// Renders the templates in order. Each string is quoted or escaped so that YAML reads it back, or else is an error.
///
/// The outputs of several templates become one YAML stream, in which a `# Source:` line starts each document,
/// so that findings on it name its template.
pub fn render(templates: &[Template], values: &Values, options: &TemplateOptions) -> Result<String, Error> {
    let engine = Engine::new(templates, values, options)?;
    let wanted: Vec<_> = templates.iter().filter(|template| !template.is_partial()).collect();
    match wanted[..] {
        [] => Err(Error::new(Code::InvalidArgument, "there is no template to render")
            .with_help("one whose name starts with `_` is only included by others")),
        [only] => engine.render(&only.name),
        _ => wanted.iter().try_fold(String::new(), |mut stream, Template { name, .. }| {
            append_documents(&mut stream, name, &engine.render(name)?);
            Ok(stream)
        }),
    }
}

fn append_documents(stream: &mut String, name: &str, output: &str) {
    let heading =
        format!("---\n# Source: {}\n", name.replace(|c: char| c.is_control() || c.is_whitespace(), "_"));
    let mut is_open = false;
    for line in output.lines() {
        let after_separator = line.strip_prefix("---").map(str::trim_start);
        if after_separator.is_some_and(|rest| rest.is_empty() || rest.starts_with('#')) {
            is_open = false;
        } else if is_open || !line.trim().is_empty() {
            stream.extend([if is_open { "" } else { heading.as_str() }, line, "\n"]);
            is_open = true;
        }
    }
}
