//! Where a catalogue keeps the schema of a kind.

use std::fmt;
use std::path::{Path, PathBuf};

use kmanifest::schema::catalog::WantedKind;
use kmanifest::{Code, Diagnostic, Error};

use crate::Source;

const WELL_KNOWN: [(&str, &str); 1] =
    [("datreeio/CRDs-catalog", "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main")];
const USUAL_LAYOUT: &str = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
/// Trying a file costs nothing, so a folder may have any layout that `--schema` takes.
const FOLDER_LAYOUTS: [&str; 4] = [
    USUAL_LAYOUT,
    "{{.ResourceKind}}_{{.Group}}_{{.ResourceAPIVersion}}.json",
    "{{.ResourceKind}}{{.KindSuffix}}.json",
    "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json",
];

type Placeholder = fn(&WantedKind, &str) -> String;

/// As in kubeconform's `schemaPath`. Each takes the kind and the Kubernetes version.
const PLACEHOLDERS: [(&str, Placeholder); 6] = [
    (".Group", |kind, _| if kind.group().is_empty() { kind.version() } else { kind.group() }.to_owned()),
    (".ResourceKind", |kind, _| kind.kind().to_ascii_lowercase()),
    (".ResourceAPIVersion", |kind, _| kind.version().to_owned()),
    (".KindSuffix", |kind, _| match kind.group().split('.').next().unwrap_or_default() {
        "" => format!("-{}", kind.version()),
        group => format!("-{group}-{}", kind.version()),
    }),
    (".NormalizedKubernetesVersion", |_, version| format!("v{version}.0")),
    (".StrictSuffix", |_, _| "-strict".to_owned()),
];

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Catalog {
    Folder(PathBuf),
    PathTemplate(String),
    UrlTemplate(String),
}

impl Catalog {
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        // The name wins over a folder of that name, which a pull request could add.
        let known = WELL_KNOWN.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let text = known.map_or(text, |(_, url)| url);
        let source = Source::parse(text);
        let refuse = |code, message: &str, help: &str| {
            let name = if text.contains("://") { crate::url::without_secrets(text) } else { text.to_owned() };
            Err(Diagnostic::error(code, message).with_help(help).in_file(name).into())
        };
        let invalid = |message, help: &str| refuse(Code::InvalidArgument, message, help);
        if fill(text, |_| String::new()).is_none() {
            let names = PLACEHOLDERS.map(|(name, _)| format!("`{{{{{name}}}}}`")).join(", ");
            return invalid("this catalogue has an unknown placeholder", &format!("there are {names}"));
        }
        let (fixed, is_template) = text.split_once("{{").map_or((text, false), |(fixed, _)| (fixed, true));
        let (path, query) = text.split_at(text.find(['?', '#']).unwrap_or(text.len()));
        let is_url = matches!(source, Source::Url(_));
        if !is_template && (if is_url { path.ends_with(".json") } else { Path::new(text).is_file() }) {
            return invalid("this is a single file, not a catalogue", "give it with `--schema`");
        }
        if is_url {
            if is_template && fixed.matches('/').count() < 3 {
                return invalid(
                    "a placeholder cannot choose the server",
                    "use placeholders only after the host",
                );
            }
            // As in kubeconform, a template that names no file is that of a folder.
            let names_file = text.contains(".ResourceKind");
            let whole = format!("{}/{USUAL_LAYOUT}{query}", path.trim_end_matches('/'));
            return Ok(Self::UrlTemplate(if names_file { text.to_owned() } else { whole }));
        }
        let folder = match is_template {
            true => fixed.rfind(std::path::is_separator).map_or(".", |end| &fixed[..=end]),
            false => text,
        };
        if !Path::new(folder).is_dir() {
            let help = "a catalogue is a folder, an `http` or `https` URL, or `datreeio/CRDs-catalog`";
            return refuse(Code::Unreadable, "the catalogue cannot be read: there is no such folder", help);
        }
        Ok(match is_template {
            true if text.contains(".ResourceKind") => Self::PathTemplate(text.to_owned()),
            true => Self::PathTemplate(format!("{text}/{USUAL_LAYOUT}")),
            false => Self::Folder(text.into()),
        })
    }

    /// The places to try, in order.
    pub(super) fn places(&self, kind: &WantedKind, kubernetes: &str) -> Vec<Source> {
        let filled =
            |template| fill(template, |placeholder| placeholder(kind, kubernetes)).unwrap_or_default();
        match self {
            Self::Folder(folder) => {
                FOLDER_LAYOUTS.map(|layout| Source::Path(folder.join(filled(layout)))).into()
            }
            Self::PathTemplate(template) => vec![Source::Path(filled(template).into())],
            Self::UrlTemplate(template) => vec![Source::Url(filled(template))],
        }
    }

    pub(super) fn url(&self) -> Option<&str> {
        if let Self::UrlTemplate(template) = self { Some(template) } else { None }
    }
}

/// The place of a kind's schema in a catalogue folder.
pub(super) fn usual_place(kind: &WantedKind) -> String {
    fill(USUAL_LAYOUT, |placeholder| placeholder(kind, "")).unwrap_or_default()
}

/// `None` if a placeholder is unknown or does not end.
fn fill(template: &str, value: impl Fn(Placeholder) -> String) -> Option<String> {
    let mut pieces = template.split("{{");
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once("}}")?;
        filled += &value(PLACEHOLDERS.iter().find(|(known, _)| *known == name.trim())?.1);
        filled += rest;
    }
    Some(filled)
}

/// The name that findings show, which has no credentials.
impl fmt::Display for Catalog {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(out),
            Self::PathTemplate(template) => out.write_str(template),
            Self::UrlTemplate(template) => {
                let shown = crate::url::without_secrets(template);
                out.write_str(shown.strip_suffix(USUAL_LAYOUT).unwrap_or(&shown))
            }
        }
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Catalog({self})")
    }
}
