//! The objects of a file, and the way from their new values back into its bytes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::final_block::{self, FinalBlock};
use crate::diagnostic::{Code, Diagnostic, Error, TextEdit};
use crate::manifest::{Input, LoadOptions, Loaded, Manifest};
use crate::object::with_integers;
use crate::path::Path;
use crate::yaml::{Intent, Mismatch, Octals, Written, with_edits};

pub(super) struct File<'a> {
    bytes: &'a [u8],
    documents: Vec<Manifest>,
    pub(super) objects: Vec<FileObject>,
}

/// A document, or an item of a List.
pub(super) struct FileObject {
    document: usize,
    pub(super) manifest: Manifest,
}

impl<'a> File<'a> {
    pub(super) fn read(bytes: &'a [u8], name: Option<&str>) -> Result<Self, Error> {
        let documents = documents(bytes, name)?;
        let of_document = |(document, whole): (usize, &Manifest)| {
            whole.objects().into_iter().map(move |manifest| FileObject { document, manifest })
        };
        Ok(Self { bytes, objects: documents.iter().enumerate().flat_map(of_document).collect(), documents })
    }

    /// The bytes of the file with new values for some of its objects.
    pub(super) fn rewritten<'v>(
        &self,
        changed: impl Iterator<Item = (&'v FileObject, &'v Value)>,
        intent: Intent,
        octals: &Octals,
    ) -> Result<Vec<u8>, Error> {
        let mut wanted = BTreeMap::new();
        for (place, value) in changed {
            let document = wanted
                .entry(place.document)
                .or_insert_with(|| self.documents[place.document].object().clone());
            if let Some(object) = place.manifest.prefix().get_exact_mut(document) {
                *object = with_integers(value.clone());
            }
        }
        let final_block = FinalBlock::of(self.bytes);
        if let Some((block, last)) =
            final_block.as_ref().zip(wanted.get_mut(&self.documents.len().saturating_sub(1)))
        {
            block.keep_last(last);
        }
        let mut edits = Vec::new();
        for (document, value) in &wanted {
            edits.extend(edits_for(&self.documents[*document], value, intent, octals)?);
        }
        let content = with_edits(self.bytes, &Vec::from_iter(&edits));
        let content = content.ok_or_else(|| Error::new(Code::Encoding, "the file is not valid UTF-16"))?;
        let content = final_block::guard(final_block.as_ref(), content)?;
        let expected = (0..).zip(&self.documents).map(|(at, old)| wanted.get(&at).unwrap_or(old.object()));
        match documents(&content, None) {
            Ok(found) if found.iter().map(Manifest::object).eq(expected) => Ok(content),
            _ => Err(Error::new(
                Code::EditRefused,
                "the edit would change more of the file than was asked for",
            )),
        }
    }
}

fn documents(bytes: &[u8], name: Option<&str>) -> Result<Vec<Manifest>, Error> {
    let input = Input::from(bytes.to_vec());
    let input = if let Some(name) = name { input.named(name) } else { input };
    input.data(&LoadOptions::default()).into_iter().collect::<Loaded>().into_manifests()
}

fn edits_for(
    document: &Manifest,
    wanted: &Value,
    intent: Intent,
    octals: &Octals,
) -> Result<Vec<TextEdit>, Error> {
    let refuse = |path: Path, message: &str, help: &str| {
        Error::from(
            document.place(Diagnostic::error(Code::EditRefused, message).with_path(path).with_help(help)),
        )
    };
    let unfit = |path| {
        refuse(path, "the change cannot be made without reformatting the file", "edit the file by hand")
    };
    if document.is_sealed() {
        let message = "SOPS could no longer decrypt this document, since its checksum covers every field";
        return Err(refuse(Path::of_keys(&["sops"]), message, "use `sops edit` or `sops set`"));
    }
    let (source, start) = document.source().ok_or_else(|| unfit(Path::root()))?;
    let written = Written::at(&source.text, start).ok_or_else(|| unfit(Path::root()))?;
    let splices = written.rewrite(wanted, intent, octals).map_err(|mismatch| match mismatch {
        Mismatch::At(path) if written.has_aliases => refuse(
            path,
            "this field shares its text with another through an anchor, so the edit would change both or neither",
            "give them all the same value in one edit, or replace the alias with a copy first",
        ),
        Mismatch::Unreadable if written.has_aliases => refuse(
            Path::root(),
            "the edit would leave an alias with no anchor before it",
            "replace the alias with a copy first",
        ),
        Mismatch::At(path) => unfit(path),
        Mismatch::Unreadable => unfit(Path::root()),
    })?;
    Ok(splices.into_iter().map(|splice| splice.into_edit(source)).collect())
}
