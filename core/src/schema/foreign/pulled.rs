//! The file that holds a cluster's schemas. Format 2 adds `admission` to format 1, and neither may change.

use std::sync::Arc;

use serde_json::Value;

use super::document;
use crate::diagnostic::{Code, Error};
use crate::schema::bundle::Release;
use crate::schema::{Node, Schemas, crd};

pub(super) const FORMAT_KEY: &str = "kmanifestSchemas";
pub(super) const FORMAT: u64 = 2;

pub(in crate::schema) fn is_pulled(document: &Value) -> bool {
    document.get(FORMAT_KEY).is_some() && document.get("kind").is_none()
}

impl Schemas {
    /// The bundled schemas that are nearest to a server's version, and whether the server is newer than all of them.
    #[doc(hidden)]
    pub fn nearest(version: &str) -> Option<(Self, bool)> {
        let wanted = numbers(version)?;
        let fitting = Self::bundled_versions().filter(|bundled| numbers(bundled) <= Some(wanted)).last();
        let release = Release::find(fitting.or_else(|| Self::bundled_versions().next())?)?;
        Some((Self { release, ..Self::default() }, numbers(release.version) < Some(wanted)))
    }

    /// A newer cluster's own schema of a bundled kind.
    pub(crate) fn newer_root(&self, api_version: &str, kind: &str) -> Option<&Node> {
        let found =
            self.newer.iter().find(|it| it.resource.kind == kind && it.resource.api_version == api_version);
        found.map(|known| known.root())
    }

    /// What the cluster's admission looks up.
    pub(crate) fn pulled_objects(&self) -> &[Value] {
        &self.pulled_objects
    }

    /// Changes nothing if it fails.
    pub(in crate::schema) fn add_pulled(&mut self, file: &Value) -> Result<(), Error> {
        let (version, [definitions, documents, objects]) = parts(file)?;
        let (nearest, is_newer) = Self::nearest(version).ok_or_else(malformed)?;
        let mut schemas = self.clone();
        if !self.is_chosen {
            schemas.release = nearest.release;
        }
        let (release, mut newer) = (schemas.release, Vec::new());
        let refuse = |problem| Error::new(Code::InvalidSchema, problem);
        for openapi in documents {
            // Fingerprints take the kinds of later versions from here, and not from the bundle.
            schemas.insert(document::read(openapi, release.for_fingerprints()).map_err(refuse)?, false);
            if is_newer && !self.is_chosen {
                newer.extend(document::read_bundled(openapi, release).map_err(refuse)?);
            }
        }
        for definition in definitions {
            schemas.insert(crd::read(definition, release)?.ok_or_else(malformed)?, true);
        }
        Arc::make_mut(&mut schemas.pulled_objects).extend_from_slice(objects);
        *self = Self { newer: Arc::new(newer), ..schemas };
        Ok(())
    }
}

fn parts(file: &Value) -> Result<(&str, [&[Value]; 3]), Error> {
    let list = |key| file[key].as_array().map(Vec::as_slice).ok_or_else(malformed);
    match (file[FORMAT_KEY].as_u64(), file["kubernetesVersion"].as_str()) {
        (Some(format @ 1..=FORMAT), Some(version)) => {
            let objects = if format == 1 { &[] } else { list("admission")? };
            Ok((version, [list("customResourceDefinitions")?, list("openApiDocuments")?, objects]))
        }
        (Some(later), _) if later > FORMAT => {
            let message =
                format!("these pulled schemas are in format {later}, and this release reads up to {FORMAT}");
            Err(Error::new(Code::InvalidSchema, message)
                .with_help("upgrade kmanifest, or pull them again with this release"))
        }
        _ => Err(malformed()),
    }
}

fn malformed() -> Error {
    Error::new(Code::InvalidSchema, "these pulled schemas lack a part, or have one of the wrong form")
        .with_help("pull them again")
}

/// The 1 and 34 of `v1.34.3-eks-1`.
fn numbers(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.trim_start_matches('v').split(|c: char| !c.is_ascii_digit());
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}
