//! The pages of the manual.

use std::fs;

use crate::repository;

/// The path from the root and the text of the pages there and in `docs`.
pub fn pages() -> Vec<(String, String)> {
    let names = files_under("docs".to_owned()).into_iter().filter(|name| name.ends_with(".md"));
    let with_text =
        |name: String| (name.clone(), fs::read_to_string(repository().join(name)).expect("a readable page"));
    names
        .chain(["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md"].map(str::to_owned))
        .map(with_text)
        .collect()
}

fn files_under(path: String) -> Vec<String> {
    let Ok(entries) = fs::read_dir(repository().join(&path)) else { return vec![path] };
    entries
        .flatten()
        .flat_map(|entry| files_under(format!("{path}/{}", entry.file_name().display())))
        .collect()
}

/// Every fenced block in one language, with its page.
pub fn blocks(language: &str) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    for (page, text) in pages() {
        for rest in text.split(&format!("```{language}\n")).skip(1) {
            blocks.push((page.clone(), rest.split("```").next().unwrap_or_default().to_owned()));
        }
    }
    blocks
}
