//! Keeps the manual whole.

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
        let prose: String = text.split('`').step_by(2).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.starts_with("https://") || folder.join(target).exists(),
                "{page} links to {target}"
            );
        }
    }
}
