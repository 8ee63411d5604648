//! Edits and fixes of real files. `KMANIFEST_TYPOS=all` plants a typo in every key, and not in a sample.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use kmanifest::edit::EditOptions;
use kmanifest_testkit::recorded;

use super::{edit_with, fixed};
use crate::support::load;

fn files(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut found: Vec<_> = entries.flat_map(|entry| files(&entry.unwrap().path())).collect();
    found.sort();
    found
}

fn texts() -> Vec<(PathBuf, String)> {
    let all = recorded::path("manifests").map_or(Vec::new(), |folder| files(&folder));
    let texts = all.into_iter().filter_map(|file| Some((file.clone(), fs::read_to_string(file).ok()?)));
    texts.filter(|(_, text)| load(text.as_str()).into_manifests().is_ok()).collect()
}

#[test]
fn a_new_name_changes_one_line() {
    for (file, text) in texts() {
        for id in load(text.as_str()).manifests().map(|it| it.id()).filter(|id| id.name.is_some()) {
            let mut options = EditOptions::default();
            (options.kind, options.name, options.namespace, options.all) =
                (id.kind, id.name, id.namespace, true);
            let result = edit_with(&text, "metadata.name=renamed", &options)
                .unwrap_or_else(|it| panic!("{file:?}: {it}"));
            let after = String::from_utf8(result.content).unwrap();
            let (old, new) = (text.split('\n'), after.split('\n'));
            assert_eq!(old.clone().count(), new.clone().count(), "{file:?}");
            assert_eq!(
                old.zip(new).filter(|(old, new)| old != new).count(),
                result.changed.len(),
                "{file:?}"
            );
        }
    }
}

fn misspelt(rng: &mut Rng, key: &str) -> String {
    let (mut letters, at) = (key.as_bytes().to_vec(), rng.usize(..key.len() - 1));
    match rng.u8(..5) {
        0 => drop(letters.remove(at + rng.usize(..2))),
        1 => letters.swap(at, at + 1),
        2 => letters.insert(at + rng.usize(..3), rng.lowercase() as u8),
        3 => letters[at] = rng.lowercase() as u8,
        _ => letters[at] ^= 0x20,
    }
    String::from_utf8(letters).unwrap()
}

#[test]
fn a_planted_typo_is_restored_or_left_alone() {
    let (mut rng, plants_all) = (Rng::with_seed(1), std::env::var_os("KMANIFEST_TYPOS").is_some());
    let (mut planted, mut restored) = (0, 0);
    for (file, text) in
        texts().into_iter().filter(|(_, text)| text.len() < if plants_all { 60_000 } else { 10_000 })
    {
        // Some of the files are faulty on purpose.
        let text = fixed(&text);
        for (colon, _) in text.match_indices(':') {
            let before = text[..colon].trim_end_matches('"');
            let (start, end) =
                (before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len(), before.len());
            let line = text[..start].rsplit('\n').next().unwrap();
            let is_key = end - start > 1 && line.len() < 20 && line.trim_matches([' ', '-', '"']).is_empty();
            if !is_key || !(plants_all || rng.u8(..10) == 0) {
                continue;
            }
            let typo = misspelt(&mut rng, &text[start..end]);
            let faulty = format!("{}{typo}{}", &text[..start], &text[end..]);
            let after = fixed(&faulty);
            assert!(
                after == text || after == faulty,
                "{file:?}: `{typo}` for `{}`\n{after}",
                &text[start..end]
            );
            (planted, restored) = (planted + 1, restored + usize::from(after == text));
        }
    }
    println!("{restored} of {planted} typos were restored");
    assert!(restored * 2 >= planted);
}
