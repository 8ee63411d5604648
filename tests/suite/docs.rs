//! Keeps the manual whole.

use std::fs;

use kmanifest_testkit::{docs, repository};

#[test]
fn every_rust_example_is_a_doctest() {
    for (page, _) in docs::blocks("rust") {
        assert!(include_str!("../documentation.rs").contains(&page), "add {page} to tests/documentation.rs");
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (page, text) in docs::pages() {
        let folder = repository().join(&page).parent().unwrap().to_owned();
        for target in links(&text) {
            assert!(
                target.starts_with("https://") || folder.join(&target).exists(),
                "{page} links to {target}"
            );
        }
    }
}

/// A registry shows one page, with no files around it.
#[test]
fn the_page_of_each_package_has_only_outside_links() {
    let read = |file: &str| fs::read_to_string(repository().join(file)).unwrap();
    for folder in ["python", "npm", "core", "bindings/host", "bindings/cli"] {
        for target in links(&read(&format!("{folder}/README.md"))) {
            assert!(target.starts_with("https://"), "{folder}/README.md links to {target}");
        }
    }
    assert!(read("pyproject.toml").contains("readme = \"python/README.md\""));
    // Without this field, npm would publish the README of the repository.
    let package: serde_json::Value = read("package.json").parse().unwrap();
    let advice = "run `npm pkg set readme=\"$(cat npm/README.md)\"`";
    assert!(package["readme"] == read("npm/README.md").replace('\r', "").trim_end(), "{advice}");
}

/// The target of each link, without its fragment.
fn links(page: &str) -> Vec<String> {
    let prose: String = page.split('`').step_by(2).collect();
    prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()).map(str::to_owned).collect()
}
