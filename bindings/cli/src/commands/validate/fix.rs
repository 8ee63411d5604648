//! `validate --fix`: writes the safe fixes into their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use kmanifest::edit::apply_fixes;
use kmanifest::{Diagnostic, Error};
use kmanifest_host::Validation;

use crate::commands::rewriting;
use crate::console::{Console, printable};
use crate::folders;

/// One fix may uncover another fault, as inside a field whose name was misspelt.
const MOST_ROUNDS: usize = 20;

pub(super) fn fix_files<'a>(
    start: impl Fn() -> Result<Validation<'a>, Error>,
    console: &mut Console,
) -> Result<(), Error> {
    for _ in 0..MOST_ROUNDS {
        let (began, mut files) = (SystemTime::now(), BTreeMap::<PathBuf, Vec<Diagnostic>>::new());
        start()?.run(|outcome| {
            for finding in
                outcome.diagnostics().iter().filter(|it| it.fix.as_ref().is_some_and(|fix| fix.safe))
            {
                if let Some(file) = finding.file.as_deref().map(Path::new).filter(|file| file.is_file()) {
                    files.entry(folders::real(file)).or_default().push(finding.clone());
                }
            }
        });
        if files.is_empty() {
            break;
        }
        for (file, findings) in files {
            // The places of its findings no longer hold if it was saved in the meantime.
            let saved = file.metadata().and_then(|it| it.modified());
            if !saved.is_ok_and(|saved| began < saved && saved <= SystemTime::now()) {
                fix_file(&file, &findings, console)?;
            }
        }
    }
    Ok(())
}

fn fix_file(file: &Path, findings: &[Diagnostic], console: &mut Console) -> Result<(), Error> {
    let fixes: Vec<_> = findings.iter().filter_map(|finding| finding.fix.as_deref()).collect();
    let (content, made) = apply_fixes(&rewriting::read(file)?, &fixes);
    rewriting::replace(file, &content)?;
    for position in made {
        let Diagnostic { file, line, .. } = &findings[position];
        let place = format!("{}:{}", file.as_deref().unwrap_or_default(), line.unwrap_or(1));
        console.remark(printable(&format!("fixed {place}: {}", fixes[position].title)));
    }
    Ok(())
}
