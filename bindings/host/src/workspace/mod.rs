//! The files and programs of this machine, for building a repository.

mod programs;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use ignore::gitignore::Gitignore;
use kmanifest::manifest::{self, Entry, LoadOptions};
use kmanifest::repository::{Failure, Job, Repository, Workspace};
use kmanifest::schema::Schemas;

use crate::ReadOptions;
use crate::parallel::STACK_BYTES;
use crate::progress::Step;

pub(crate) struct Machine<'a> {
    pub(crate) read: &'a ReadOptions,
    pub(crate) loading: &'a LoadOptions,
    pub(crate) schemas: &'a Schemas,
}

impl Machine<'_> {
    pub(crate) fn repository<'a>(
        &'a self,
        folder: &'a Path,
        walked: &'a [PathBuf],
        files: &'a [PathBuf],
    ) -> Repository<'a> {
        let Self { read, loading, schemas } = *self;
        let (variables, allow_remote_bases) = (&read.variables, read.allow_remote_bases);
        Repository { folder, walked, files, variables, schemas, allow_remote_bases, loading, workspace: self }
    }
}

impl Workspace for Machine<'_> {
    fn read(&self, file: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        fs::metadata(file).ok().filter(|it| it.is_file() && it.len() <= most_bytes)?;
        fs::read(file).ok()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        // The parent of a bare name is empty.
        dunce::canonicalize(if path.as_os_str().is_empty() { Path::new(".") } else { path }).ok()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.sort();
        paths
    }

    fn is_ignored(&self, file: &Path, list: &str) -> bool {
        let existing =
            file.ancestors().find_map(|it| Some(self.real_path(it)?.join(file.strip_prefix(it).ok()?)));
        let file = existing.unwrap_or_else(|| file.to_owned());
        for folder in file.ancestors().skip(1) {
            let (rules, _) = Gitignore::new(folder.join(list));
            let verdict = rules.matched_path_or_any_parents(&file, false);
            if !verdict.is_none() || folder.join(".git").exists() {
                return verdict.is_ignore();
            }
        }
        false
    }

    fn run(&self, jobs: &[&Job]) -> Vec<Result<Vec<Entry>, Failure>> {
        if self.read.without_programs {
            return jobs.iter().map(|_| Err(Failure::NoProgram)).collect();
        }
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let serve = || {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let run = |position: usize| {
                self.read
                    .progress
                    .tell(Step::Building { done: done.load(Ordering::Relaxed), of: jobs.len() });
                let printed = programs::run(jobs[position], self.read);
                done.fetch_add(1, Ordering::Relaxed);
                (position, printed.map(|bytes| manifest::load(bytes, self.loading, self.schemas).entries))
            };
            taken.take_while(|position| *position < jobs.len()).map(run).collect::<Vec<_>>()
        };
        let others = thread::available_parallelism().map_or(1, usize::from).min(jobs.len()).saturating_sub(1);
        let mut results = thread::scope(|scope| {
            let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve).ok();
            let threads: Vec<_> = (0..others).filter_map(start).collect();
            let mut results = serve();
            results.extend(threads.into_iter().flat_map(|it| it.join().expect("a thread has panicked")));
            results
        });
        results.sort_by_key(|(position, _)| *position);
        self.read.progress.tell(Step::Built);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
