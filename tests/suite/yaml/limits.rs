use kmanifest::Code;
use kmanifest::manifest::{LoadOptions, Loaded, Reader};
use serde_json::json;

use crate::support::{codes, config_map, load, load_with, names, only_diagnostic};

#[track_caller]
fn assert_refused(loaded: &Loaded, limit: &str) {
    let found = only_diagnostic(loaded);
    assert_eq!(found.code, Code::LimitExceeded);
    assert!(found.message.contains(limit), "{}", found.message);
}

#[test]
fn deep_nesting_is_refused_in_every_form() {
    let aliases: String = (1..200).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    for text in [
        "[".repeat(100_000),
        "{\"a\":".repeat(100_000),
        "- ".repeat(100_000),
        "a: ".to_owned() + &"{a: ".repeat(100_000),
        format!("a0: &a0 x\n{aliases}"),
    ] {
        assert_refused(&load(text), "100 levels");
    }
    assert_refused(&load((0..101).fold(json!(1), |inner, _| json!({"a": inner}))), "100 levels");
}

#[test]
fn the_depth_limit_is_exact_and_adjustable() {
    let nested = |levels: usize| {
        format!("{}data: {}{}", config_map("deep"), "[".repeat(levels - 1), "]".repeat(levels - 1))
    };
    assert_eq!(codes(&load(nested(100))), []);
    assert_refused(&load(nested(101)), "max_depth");
    assert_eq!(codes(&load_with(nested(400), |options| options.limits.max_depth = 400)), []);
    assert_refused(&load_with(nested(501), |options| options.limits.max_depth = usize::MAX), "500 levels");
}

#[test]
fn alias_bombs_are_refused_by_nodes_and_by_bytes() {
    let doubling = |wrap: fn(String) -> String| -> String {
        (1..60)
            .map(|level| format!("a{level}: &a{level} {}\n", wrap(format!("[*a{0}, *a{0}]", level - 1))))
            .collect()
    };
    assert_refused(&load(format!("a0: &a0 x\n{}", doubling(|list| list))), "100000 nodes");
    assert_refused(
        &load(format!("a0: &a0 {{}}\n{}", doubling(|list| format!("{{<<: {list}}}")))),
        "100000 nodes",
    );
    let wide = format!(
        "{}big: &big {}\ncopies: [{}]\n",
        config_map("wide"),
        "x".repeat(100_000),
        "*big,".repeat(200)
    );
    assert_refused(&load(&*wide), "16777216 bytes");
    assert_eq!(codes(&load_with(wide, |options| options.limits.max_alias_ratio = 300)), []);
}

#[test]
fn an_oversized_document_spoils_no_other() {
    let text = format!(
        "{}---\n{}data: {}\n---\n{}",
        config_map("a"),
        config_map("big"),
        "x".repeat(500),
        config_map("b")
    );
    let loaded = load_with(text, |options| options.limits.max_document_bytes = 100);
    assert_refused(&loaded, "100 bytes");
    assert_eq!(only_diagnostic(&loaded).line, Some(5));
    assert_eq!(names(&loaded), ["a", "b"]);
}

#[test]
fn an_endless_document_ends_the_reading() {
    let mut options = LoadOptions::default();
    options.limits.max_document_bytes = 1000;
    let (mut reader, block) = (Reader::new(None, &options), vec![b'x'; 1 << 20]);
    let blocks = (0..1000).take_while(|_| reader.push(&block).is_empty() && reader.wants_more()).count();
    assert!(blocks < 300);
    assert_refused(
        &reader.finish().into_iter().flat_map(|document| document.load(&options)).collect(),
        "was not read",
    );
}

#[test]
fn faulty_items_give_a_bounded_number_of_findings_and_spoil_no_other() {
    let good = "- {apiVersion: v1, kind: ConfigMap, metadata: {name: last}}";
    let loaded = load("- a\n".repeat(1100) + good);
    assert_eq!(codes(&loaded), [vec![Code::NotAManifest; 1000], vec![Code::LimitExceeded]].concat());
    assert_eq!(names(&loaded), ["last"]);
}

#[test]
fn an_object_gives_a_bounded_number_of_findings() {
    let fields: String = (0..1100).map(|number| format!("  k{number}: {number}\n")).collect();
    let loaded = load(format!("{}data:\n{fields}", config_map("a")));
    let report = kmanifest::validate::validate(&loaded, &Default::default(), &Default::default());
    let limits: Vec<_> = report.diagnostics().filter(|found| found.code == Code::LimitExceeded).collect();
    assert_eq!(report.diagnostics().count(), 1001);
    assert!(matches!(limits[..], [only] if only.is_error() && only.help.is_none()));
}
