//! Spreading a large input over threads changes no answer.

use std::fs;

use kmanifest::Code;
use kmanifest::manifest::LoadOptions;
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, ValidateOptions, Validator, validate};
use kmanifest_host::{ReadOptions, Source};
use kmanifest_testkit::repository;
use tempfile::TempDir;

use crate::support::config_map;

/// Several blocks of good, broken and repeated objects, with the definition of one kind at the very end.
fn stream(definition_kind: &str) -> String {
    let example = |name| fs::read_to_string(repository().join("examples/composition").join(name)).unwrap();
    let custom = example("xr.yaml").replace("image:", "imagge:");
    let document = |number: usize| match number % 400 {
        7 => "kind: [\n".to_owned(),
        8 => custom.clone(),
        _ => format!("{}# {}\n", config_map(&format!("map-{}", number % 1500)), "-".repeat(400)),
    };
    let definition = example("xrd.yaml").replace("CompositeResourceDefinition", definition_kind);
    (0..1600).map(document).chain([definition]).collect::<Vec<_>>().join("---\n")
}

#[test]
fn a_stream_gets_the_report_of_the_whole() {
    let (folder, schemas, options) =
        (TempDir::new().unwrap(), Schemas::default(), ValidateOptions::default());
    let file = folder.path().join("stream.yaml");
    for spelling in ["CompositeResourceDefinition", r#""CompositeResource\x44efinition""#] {
        let text = stream(spelling);
        fs::write(&file, &text).unwrap();
        let input = kmanifest::manifest::Input::from(text).named(file.to_str().unwrap());
        let expected = validate(&crate::support::load(input), &schemas, &options);
        for code in [Code::UnknownField, Code::DuplicateObject, Code::Syntax] {
            assert!(expected.diagnostics().any(|found| found.code == code), "{code}");
        }

        let (sources, mut outcomes) = ([Source::parse(&file)], Vec::new());
        let (limits, validator) = (LoadOptions::default().limits, Validator::new(&schemas, &options));
        kmanifest_host::validate(&sources, &ReadOptions::default(), limits, validator, |it| {
            outcomes.push(it)
        })
        .unwrap();
        assert!(Report::from_iter(outcomes) == expected);
        assert!(validate(&super::load(&sources, |_| {}), &schemas, &options) == expected);
    }
}
