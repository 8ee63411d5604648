//! Any text and any cursor.

use std::time::{Duration, Instant};

use fastrand::Rng;
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::editor::{Cursor, complete, hover};
use kmanifest::schema::Schemas;

use super::POD;
use crate::support::random::text_of;

const PIECES: [&str; 36] = [
    "\n",
    "\n",
    "\n  ",
    "\n    ",
    "\r\n",
    "\r",
    " ",
    "\t",
    "- ",
    "-",
    ":",
    ": ",
    "spec",
    "spec:",
    "containers:",
    "hostPID: ",
    "kind: ",
    "items:",
    "List",
    "{",
    "}",
    "[",
    "]",
    ",",
    "\"",
    "'",
    "\\",
    "#",
    "|",
    "&a",
    "!",
    "*a",
    "---",
    "é",
    "😀",
    "\u{feff}",
];

#[test]
fn every_answer_lies_around_the_cursor() {
    let (mut rng, schemas, mut answered) = (Rng::with_seed(19), Schemas::default(), 0);
    for _ in 0..1500 {
        let text = format!("{POD}{}", text_of(&mut rng, &PIECES, 24));
        let unified = text.replace("\r\n", "\n").replace('\r', "\n");
        for (line, own) in (1..).zip(unified.split('\n')).skip(2) {
            let end = own.chars().count() + 1;
            for column in 1..=end {
                let cursor = Cursor::new(line, column, ColumnUnit::Characters);
                let edits = complete(&text, cursor, &schemas).into_iter().map(|it| it.edit);
                let hovered = hover(&text, cursor, &schemas).map(|it| (it.line, it.column, it.end_column));
                for place in edits.map(|it| (it.line, it.column, it.end_column)).chain(hovered) {
                    assert!(
                        place.0 == line && place.1 <= column && (column..=end).contains(&place.2),
                        "{text:?}"
                    );
                    answered += 1;
                }
            }
        }
    }
    assert!(answered > 1000, "{answered}");
}

#[test]
fn long_and_deep_texts_take_linear_time() {
    let started = Instant::now();
    let schema = "kind: CustomResourceDefinition\nspec: {versions: [{schema: {openAPIV3Schema: ";
    for (start, piece) in
        [("", "["), ("", "- "), ("", "{a: "), ("", "a: b\n"), ("", "---\n"), ("[", "&a "), (schema, "{not: ")]
    {
        let text = format!("{start}{}", piece.repeat(100_000));
        let cursor = Cursor::new(text.matches('\n').count() + 1, usize::MAX, ColumnUnit::Utf16);
        assert!(complete(&text, cursor, &Schemas::default()).len() <= 3);
    }
    assert!(started.elapsed() < Duration::from_secs(30));
}

/// Each key is cut in half in turn, and loses its colon and its value.
#[test]
fn a_half_typed_key_of_a_real_manifest_is_offered() {
    let Some(folder) = kmanifest_testkit::recorded::path("manifests/kube-prometheus") else { return };
    let (schemas, mut tried) = (Schemas::default(), 0);
    for file in
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_file())
    {
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = Vec::from_iter(text.lines());
        for (row, line) in lines.iter().enumerate().filter(|_| lines.len() < 300) {
            let start = line.len() - line.trim_start_matches([' ', '-']).len();
            let Some((key, _)) = line[start..].split_once(':') else { continue };
            let cursor = Cursor::new(row + 1, start + 2, ColumnUnit::Characters);
            let Some(found) = hover(&text, cursor, &schemas).filter(|it| it.explanation.path.ends_with(key))
            else {
                continue;
            };
            let whole = complete(&text, cursor, &schemas);
            // The keys of a map are the author's own.
            if whole.is_empty() || found.explanation.path == "kind" {
                continue;
            }
            let mut half = lines.clone();
            half[row] = &line[..start + 1 + key.len() / 2];
            let offered = complete(&half.join("\n"), cursor, &schemas);
            assert!(offered.iter().any(|it| it.label == key), "{}:{}", file.display(), row + 1);
            tried += 1;
        }
    }
    assert!(tried > 500, "{tried}");
}
