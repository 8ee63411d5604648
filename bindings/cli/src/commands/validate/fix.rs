//! `validate --fix`: writes the safe fixes into their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use kmanifest::edit::apply_fixes;
use kmanifest::{Code, Diagnostic, Error};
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
    let (mut fixes_builds, mut last) = (true, None::<Round>);
    for _ in 0..MOST_ROUNDS {
        let mut round = Round::of(start()?, fixes_builds);
        // A patch or a template may rely on the very fault.
        if let Some(last) = last.take_if(|last| round.failed_builds > last.failed_builds) {
            last.originals.iter().try_for_each(|(file, content)| rewriting::replace(file, content))?;
            console
                .remark("the last fixes broke a build, so they were undone; no more fixes are made in the sources of builds");
            fixes_builds = false;
            continue;
        }
        if !round.write(console)? {
            break;
        }
        last = Some(round);
    }
    Ok(())
}

struct Round {
    began: SystemTime,
    /// Those with a safe fix, by the real paths of their files.
    findings: BTreeMap<PathBuf, Vec<Diagnostic>>,
    failed_builds: usize,
    /// What the files held before this round wrote them.
    originals: Vec<(PathBuf, Vec<u8>)>,
}

impl Round {
    fn of(validation: Validation, fixes_builds: bool) -> Self {
        let mut round = Self {
            began: SystemTime::now(),
            findings: BTreeMap::new(),
            failed_builds: 0,
            originals: Vec::new(),
        };
        validation.run(|outcome| {
            for finding in outcome.diagnostics() {
                round.failed_builds += usize::from(finding.code == Code::BuildFailed);
                let is_due = finding.fix.as_ref().is_some_and(|fix| fix.safe)
                    && (fixes_builds || finding.source.is_none());
                if let Some(file) =
                    finding.file.as_deref().map(Path::new).filter(|file| is_due && file.is_file())
                {
                    round.findings.entry(folders::real(file)).or_default().push(finding.clone());
                }
            }
        });
        round
    }

    /// Gives whether any file has changed since the round began.
    fn write(&mut self, console: &mut Console) -> Result<bool, Error> {
        let mut has_changes = false;
        for (file, findings) in &self.findings {
            // The places of its findings no longer hold if it was saved in the meantime.
            let saved = file.metadata().and_then(|it| it.modified());
            if saved.is_ok_and(|saved| self.began < saved && saved <= SystemTime::now()) {
                has_changes = true;
                continue;
            }
            let fixes: Vec<_> = findings.iter().filter_map(|finding| finding.fix.as_deref()).collect();
            let original = rewriting::read(file)?;
            let (content, made) = apply_fixes(&original, &fixes);
            if made.is_empty() {
                continue;
            }
            has_changes = true;
            rewriting::replace(file, &content)?;
            self.originals.push((file.clone(), original));
            for position in made {
                let Diagnostic { file, line, .. } = &findings[position];
                let place = format!("{}:{}", file.as_deref().unwrap_or_default(), line.unwrap_or(1));
                console.remark(printable(&format!("fixed {place}: {}", fixes[position].title)));
            }
        }
        Ok(has_changes)
    }
}
