//! Pairs the new and the old manifests of one object, which a repository may have once for each environment.
//!
//! The folders that the two sides were read from are not known here, so files are matched by how their paths end.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use super::Manifest;
use crate::diagnostic::{Code, Diagnostic};

/// What pairing needs of one manifest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Occurrence {
    file: Option<Arc<str>>,
    content: u64,
}

impl Occurrence {
    pub(crate) fn of(manifest: &Manifest) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(manifest.object.peek().to_string().as_bytes());
        // Overlays share their files, so the build tells the environment.
        let of_build = manifest.built().map(|built| format!("{}/build", built.build.name).into());
        Self { file: of_build.or_else(|| manifest.file.clone()), content: hasher.finish() }
    }
}

/// What was found for a new manifest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counterpart {
    /// The position among the old manifests.
    pub(crate) old: Option<usize>,
    /// There were several ways to pair, and neither paths nor content spoke for one.
    is_doubtful: bool,
}

impl Counterpart {
    pub(crate) fn warning(self) -> Option<Diagnostic> {
        let message = match self.old.filter(|_| self.is_doubtful) {
            Some(_) => {
                "several files have this object and their names do not match, so it was paired by order"
            }
            None if self.is_doubtful => {
                "several old files have this object and none matches, so it counts as new"
            }
            None => return None,
        };
        let help =
            "give the files the same relative paths on both sides, or compare one environment at a time";
        Some(Diagnostic::warning(Code::AmbiguousMatch, message).with_help(help))
    }
}

/// The result for one object.
pub(crate) struct Counterparts {
    /// One for each new manifest.
    pub(crate) of_new: Vec<Counterpart>,
    /// The positions of the old manifests that are gone.
    pub(crate) removed: Vec<usize>,
    /// With no name, each manifest makes an object of its own; otherwise the last in a file replaces the others.
    is_generated: bool,
}

/// A file, with the positions of its manifests that are not paired yet.
struct File<'a> {
    /// The file's name, and then its folders from the inside out.
    path: Vec<&'a str>,
    unpaired: Vec<usize>,
    last: usize,
}

type Sides<'a> = [Vec<File<'a>>; 2];

impl Counterparts {
    /// Both sides are in input order.
    pub(crate) fn find(new: &[Occurrence], old: &[Occurrence], is_generated: bool) -> Self {
        let of_new = vec![Counterpart::default(); new.len()];
        let mut found = Self { of_new, removed: Vec::new(), is_generated };
        let mut sides = [files(new), files(old)];
        found.pair_by_path(&mut sides);
        if sides.iter().any(|files| files.iter().filter(|file| file.is_open()).count() > 1) {
            found.pair_by_content(&mut sides, new, old);
        }
        found.pair_the_rest(&mut sides);
        for file in &sides[1] {
            found.removed.extend(file.unpaired.iter().filter(|old| is_generated || **old == file.last));
        }
        found
    }

    fn pair_by_path(&mut self, sides: &mut Sides) {
        let [new, old] = &mut *sides;
        if new.len() > 1 && relative_paths(new) == relative_paths(old) {
            return new.iter_mut().zip(old).for_each(|(new, old)| self.pair_files(new, old));
        }
        let deepest = new.iter().map(|file| file.path.len()).max().unwrap_or_default();
        for length in (1..=deepest).rev() {
            self.pair_by_part(sides, 0..length);
            // A file that was renamed within its folder.
            self.pair_by_part(sides, 1..length);
        }
    }

    /// Pairs the files that agree in a part of their paths. Of several, the one nearest to the root is meant.
    fn pair_by_part(&mut self, sides: &mut Sides, part: std::ops::Range<usize>) {
        let key = |file: &File| {
            file.path
                .get(part.clone())
                .filter(|part| file.is_open() && !part.is_empty())
                .map(|it| it.join("/"))
        };
        let [of_new, of_old] = sides.each_ref().map(|files| positions(&mut files.iter().map(key)));
        let [new, old] = sides;
        for (key, candidates) in &of_new {
            let of_old = of_old.get(key).and_then(|candidates| outermost(old, candidates));
            if let Some((of_new, of_old)) = outermost(new, candidates).zip(of_old) {
                self.pair_files(&mut new[of_new], &mut old[of_old]);
            }
        }
    }

    fn pair_by_content(
        &mut self,
        [new_files, old_files]: &mut Sides,
        new: &[Occurrence],
        old: &[Occurrence],
    ) {
        let mut is_free = vec![false; old.len()];
        unpaired(old_files).into_iter().for_each(|position| is_free[position] = true);
        let mut keys =
            old.iter().zip(&is_free).map(|(old, is_free)| is_free.then(|| old.content.to_string()));
        let mut equals = positions(&mut keys);
        for file in new_files {
            file.unpaired.retain(|&position| {
                let equal = equals.get_mut(&new[position].content.to_string()).and_then(Vec::pop);
                self.of_new[position].old = equal;
                if let Some(equal) = equal {
                    is_free[equal] = false;
                }
                equal.is_none()
            });
        }
        old_files.iter_mut().for_each(|file| file.unpaired.retain(|position| is_free[*position]));
    }

    fn pair_the_rest(&mut self, [new_files, old_files]: &mut Sides) {
        new_files.retain(File::is_open);
        old_files.retain(File::is_open);
        let (new, old) = (unpaired(new_files), unpaired(old_files));
        match (&mut new_files[..], &mut old_files[..]) {
            ([], _) | (_, []) => return,
            ([new], [old]) => return self.pair_files(new, old),
            _ => {}
        }
        let is_in_order = new.len() == old.len();
        // Any of several files may be what updates the only old object, as with a dump of a cluster.
        let only = old.last().filter(|_| !is_in_order && old_files.len() == 1 && !self.is_generated);
        for (index, &position) in new.iter().enumerate() {
            self.of_new[position] = match only {
                Some(&only) => Counterpart { old: Some(only), is_doubtful: false },
                None => Counterpart { old: is_in_order.then(|| old[index]), is_doubtful: true },
            };
        }
        if is_in_order || only.is_some() {
            old_files.clear();
        }
    }

    fn pair_files(&mut self, new: &mut File, old: &mut File) {
        let (ours, theirs) = (&mut new.unpaired, &mut old.unpaired);
        if self.is_generated {
            let count = ours.len().min(theirs.len());
            let pairs = ours.drain(..count).zip(theirs.drain(..count));
            return pairs.for_each(|(new, old)| self.of_new[new].old = Some(old));
        }
        // From the end, since the last one is what an apply leaves.
        let mut partner = None;
        while let Some(position) = ours.pop() {
            partner = theirs.pop().or(partner);
            self.of_new[position].old = partner;
        }
        theirs.clear();
    }
}

impl File<'_> {
    fn is_open(&self) -> bool {
        !self.unpaired.is_empty()
    }
}

/// Inputs with no name count as one file.
fn files(occurrences: &[Occurrence]) -> Vec<File<'_>> {
    let mut files = Vec::new();
    let mut start = 0;
    for run in occurrences.chunk_by(|one, next| one.file == next.file) {
        let name = run.first().and_then(|first| first.file.as_deref()).unwrap_or_default();
        let path = name.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let end = start + run.len();
        files.push(File { path, unpaired: (start..end).collect(), last: end - 1 });
        start = end;
    }
    files
}

fn unpaired(files: &[File]) -> Vec<usize> {
    files.iter().flat_map(|file| &file.unpaired).copied().collect()
}

/// Each path without the folders that all of them are in.
fn relative_paths<'a>(files: &'a [File]) -> Vec<&'a [&'a str]> {
    let mut paths: Vec<_> = files.iter().map(|file| &file.path[..]).collect();
    while !paths.is_empty() && paths.iter().all(|path| path.len() > 1 && path.last() == paths[0].last()) {
        paths.iter_mut().for_each(|path| *path = &path[..path.len() - 1]);
    }
    paths
}

/// The only one of these files that has the fewest folders above it.
fn outermost(files: &[File], candidates: &[usize]) -> Option<usize> {
    let least = candidates.iter().map(|file| files[*file].path.len()).min()?;
    let mut outermost = candidates.iter().copied().filter(|file| files[*file].path.len() == least);
    outermost.next().filter(|_| outermost.next().is_none())
}

/// Where each key occurs.
fn positions(keys: &mut dyn Iterator<Item = Option<String>>) -> HashMap<String, Vec<usize>> {
    let mut positions: HashMap<_, Vec<_>> = HashMap::new();
    for (position, key) in keys.enumerate() {
        if let Some(key) = key {
            positions.entry(key).or_default().push(position);
        }
    }
    positions
}
