//! Tests of `kmanifest::path`.

use fastrand::Rng;
use kmanifest::path::{Path, PathRule};
use serde_json::json;

use crate::support::random;

#[test]
fn every_form_finds_its_places() {
    let object = json!({
        "metadata": {"labels": {"app.kubernetes.io/name": "web", "app": "shop"}},
        "data": {"db.conf": "a", "nested": {"key": "b"}, "nested.key": "c"},
        "ports": [{"port": 53, "protocol": "TCP"}, {"port": 53, "protocol": "UDP"}],
    });
    let label = r#"metadata.labels["app.kubernetes.io/name"]"#;
    for (path, places) in [
        ("ports[1].port", &["ports[1].port"][..]),
        ("ports[*].port", &["ports[0].port", "ports[1].port"]),
        ("ports[]>port", &["ports[0].port", "ports[1].port"]),
        (".ports[port=53, protocol=UDP]", &["ports[1]"]),
        ("metadata.labels.*", &[label, "metadata.labels.app"]),
        (label, &[label]),
        ("metadata.labels['app.kubernetes.io/name']", &[label]),
        ("metadata.labels.app.kubernetes.io/name", &[label]),
        ("metadata>labels>app.kubernetes.io/name", &[label]),
        ("data.db.conf", &[r#"data["db.conf"]"#]),
        ("data.nested.key", &["data.nested.key"]),
        ("ports[2]", &[]),
        ("data.db.conf.deeper", &[]),
    ] {
        let found: Vec<_> =
            path.parse::<Path>().unwrap().select(&object).iter().map(Path::to_string).collect();
        assert_eq!(found, places, "{path}");
    }
}

#[test]
fn a_printed_path_can_be_pasted_back() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let path = (0..rng.usize(..5)).fold(Path::root(), |path, _| match rng.u8(..4) {
            0 => path.index(rng.usize(..20)),
            _ => path.key(random::text(&mut rng)),
        });
        assert_eq!(path.to_string().parse(), Ok(path.clone()), "seed {seed}");
        assert_eq!(path.to_string().parse(), Ok(PathRule::from(path)), "seed {seed}");
    }
    for text in [r#"env[name="a,b]"].*[*]"#, "Secret:data.key", "ports[port=53,protocol=UDP]"] {
        assert_eq!(text.parse::<PathRule>().unwrap().to_string(), text);
    }
}

#[test]
fn a_malformed_path_says_where() {
    for (text, place) in
        [("", 1), ("a..b", 3), ("a[0", 4), ("a[x]", 4), ("a[0]b", 5), ("a[\"b]", 3), ("a.", 3)]
    {
        let message = text.parse::<Path>().unwrap_err().to_string();
        assert!(message.ends_with(&format!("at character {place}")), "{message}");
    }
}
