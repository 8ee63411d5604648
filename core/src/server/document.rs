//! The document that an object was written in, whose comments may name its schema.

use crate::manifest::Manifest;
use crate::path::Path;
use crate::schema::catalog::{DocumentPlace, modeline};

impl Manifest {
    /// Where its document starts, and the address in that document's `# yaml-language-server: $schema=` line.
    #[doc(hidden)]
    pub fn document(&self) -> Option<(DocumentPlace, Option<String>)> {
        let source = self.locate(&Path::root())?.source;
        let place = DocumentPlace { file: source.file.clone(), line: source.position(0).line };
        Some((place, modeline(&source.text).map(str::to_owned)))
    }
}
