//! Edits that keep the file, and the fixes of findings.

mod cases;
mod fixes;
mod random;
mod recorded;

use kmanifest::Error;
use kmanifest::edit::{Change, EditOptions, Edited, apply_fixes, edit};
use kmanifest::manifest::Manifest;
use kmanifest::merge::PatchType;
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, ValidateOptions, validate};

use crate::support::load;

/// `PATH=VALUE` sets, `-PATH` deletes, and `{…}` or `[…]` patches.
fn change(words: &str) -> Change {
    let patch = || Manifest::from(kmanifest::yaml::read(words).unwrap().remove(0));
    match (words.as_bytes()[0], words.rsplit_once('=')) {
        (b'-', _) => Change::Delete(words[1..].parse().unwrap()),
        (b'{', _) => Change::Patch(patch(), PatchType::Strategic),
        (b'[', _) => Change::Patch(patch(), PatchType::Json),
        (_, assignment) => {
            assignment.map(|(path, text)| Change::SetTyped(path.parse().unwrap(), text.into())).unwrap()
        }
    }
}

fn edit_with(file: impl AsRef<[u8]>, changes: &str, options: &EditOptions) -> Result<Edited, Error> {
    edit(file.as_ref(), &Vec::from_iter(changes.split(" ; ").map(change)), options, &Schemas::default())
}

fn edited(file: &str, changes: &str) -> Result<String, Error> {
    edit_with(file, changes, &EditOptions::default()).map(|edited| String::from_utf8(edited.content).unwrap())
}

fn report(text: &str) -> Report {
    validate(&load(text), &Schemas::default(), &ValidateOptions::default())
}

/// As `validate --fix` does.
fn fixed(text: &str) -> String {
    let report = report(text);
    let fixes: Vec<_> =
        report.diagnostics().filter_map(|it| it.fix.as_deref()).filter(|fix| fix.safe).collect();
    match apply_fixes(text.as_bytes(), &fixes) {
        (_, made) if made.is_empty() => text.to_owned(),
        (content, _) => fixed(str::from_utf8(&content).unwrap()),
    }
}
