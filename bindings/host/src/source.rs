//! Where input comes from.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use crate::catalog::Catalogs;
use crate::{Building, Keeping, Progress, Variables, url};

/// A file, a folder, standard input or a URL.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A file, or a folder to walk.
    Path(PathBuf),
    /// An `http` or `https` URL.
    Url(String),
    /// Standard input.
    Stdin,
}

/// How folders are walked and URLs are fetched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// In a folder, only files that match one of these globs, in `.gitignore` syntax, are read.
    pub include: Vec<String>,
    /// In a folder, files and folders that match one of these globs are left out.
    pub exclude: Vec<String>,
    /// Skips a named file that holds no manifests, as is always done in a folder.
    pub skip_other_files: bool,
    /// The time that fetching a URL may take: 30 seconds.
    pub url_timeout: Duration,
    /// The size of a URL's content: 256 MiB.
    pub max_url_bytes: u64,
    /// Where validation looks for the schema of a kind that has none.
    pub catalogs: Catalogs,
    /// What is done with the kustomizations and charts in a folder.
    pub building: Building,
    /// Values for Flux's `${NAME}`. They take the place of those that a Flux Kustomization sets.
    pub variables: Variables,
    /// Lets kustomize fetch the bases that a kustomization names by URL.
    pub allow_remote_bases: bool,
    /// The time that one run of kustomize or Helm may take: 2 minutes.
    pub build_timeout: Duration,
    /// Does as if neither kustomize nor Helm were installed.
    #[doc(hidden)]
    pub without_programs: bool,
    /// Leaves the schemas of large CRDs unparsed until they are used. For validation, which reports a fault then.
    #[doc(hidden)]
    pub defers_schemas: bool,
    /// How loading keeps the objects.
    #[doc(hidden)]
    pub keeping: Keeping,
    /// Who is told how far the work has come.
    pub progress: Progress,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            include: Vec::new(),
            exclude: Vec::new(),
            skip_other_files: false,
            url_timeout: Duration::from_secs(30),
            max_url_bytes: 256 << 20,
            catalogs: Catalogs::default(),
            building: Building::default(),
            variables: Variables::default(),
            allow_remote_bases: false,
            build_timeout: Duration::from_secs(120),
            without_programs: false,
            defers_schemas: false,
            keeping: Keeping::default(),
            progress: Progress::default(),
        }
    }
}

impl Source {
    /// Reads a command-line argument: `-`, a URL, or else a path.
    pub fn parse(argument: impl AsRef<OsStr>) -> Self {
        let argument = argument.as_ref();
        let is_web =
            |scheme: &str| scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https");
        match argument.to_str() {
            Some("-") => Self::Stdin,
            Some(url) if url.split_once("://").is_some_and(|(scheme, _)| is_web(scheme)) => {
                Self::Url(url.to_owned())
            }
            _ => Self::Path(argument.into()),
        }
    }

    pub(crate) fn open(&self, options: &ReadOptions) -> io::Result<Box<dyn Read>> {
        Ok(match self {
            Self::Path(path) => Box::new(File::open(path)?),
            Self::Url(address) => Box::new(url::fetch(address, options)?),
            Self::Stdin => Box::new(io::stdin()),
        })
    }
}

/// The name that findings show. That of a URL has no credentials and no query, which may hold a token.
impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(out),
            Self::Url(address) => out.write_str(&url::without_secrets(address)),
            Self::Stdin => out.write_str("<stdin>"),
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Source({self})")
    }
}
