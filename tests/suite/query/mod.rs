//! JSONPath queries.

mod braces;
mod kubectl;
mod random;
mod waits;

use kmanifest::query::Query;
use kmanifest::{Code, Error};
use serde_json::{Value, json};

fn pod() -> Value {
    json!({
        "metadata": {"labels": {"pod-template-hash": "5d", "app.kubernetes.io/name": "shop"}},
        "spec": {"containers": [{"name": "web", "image": "shop:2", "cpu": 1.5}, {"name": "log", "image": "tail:1"}]},
    })
}

fn all(query: &str, value: &Value) -> Result<Value, Error> {
    Ok(json!(query.parse::<Query>()?.all(value)?))
}

#[test]
fn both_dialects_find_the_same() {
    for (query, expected) in [
        ("$.spec.containers[*].name", json!(["web", "log"])),
        ("{.spec.containers[*].name}", json!(["web", "log"])),
        ("spec.containers[-1].name", json!(["log"])),
        ("..image", json!(["shop:2", "tail:1"])),
        (r#"{.spec.containers[?(@.name=="web")].image}"#, json!(["shop:2"])),
        ("$.spec.containers[?match(@.image, 'tail:.*')].name", json!(["log"])),
        ("$.spec.containers[?@.cpu > 1.25].name", json!(["web"])),
        ("$.metadata.labels['app.kubernetes.io/name']", json!(["shop"])),
        (r"{.metadata.labels.app\.kubernetes\.io/name}", json!(["shop"])),
        (r"{.metadata.labels['app\.kubernetes\.io/name']}", json!(["shop"])),
        (r".metadata.labels.app\.kubernetes\.io/name", json!(["shop"])),
        (r".metadata.labels['app\.kubernetes\.io/name']", json!(["shop"])),
        ("$..pod-template-hash", json!(["5d"])),
        ("$.metadata[?@.pod-template-hash != 'a.b'].pod-template-hash", json!(["5d"])),
        ("$.status.phase", json!([])),
        (".", json!([pod()])),
    ] {
        assert_eq!(all(query, &pod()), Ok(expected), "{query}");
    }
}

#[test]
fn first_and_only_count_the_matches() {
    let [none, one, two] = ["$.status", "$..cpu", "$..name"].map(|text| text.parse::<Query>().unwrap());
    let pod = pod();
    assert_eq!((none.first(&pod), two.first(&pod)), (Ok(None), Ok(Some(&json!("web")))));
    assert_eq!(one.only(&pod), Ok(&json!(1.5)));
    assert_eq!(two.only(&pod).unwrap_err().to_string(), "expected one match of `$..name`, found 2");
    assert_eq!(none.only(&pod).unwrap_err().code(), Code::NotOneMatch);
    assert_eq!(one.expect_one(2).unwrap_err().code(), Code::NotOneMatch);
}

#[test]
fn a_bad_query_says_where() {
    assert_eq!(all("$.a[?@.b = 1]", &pod()).unwrap_err().code(), Code::InvalidQuery);
    for query in ["", "{", "$.", "$[", "$.é[", "$[?match(@.a, 'b{2}')"] {
        assert!(all(query, &pod()).unwrap_err().to_string().contains("is not JSONPath: it "), "{query}");
    }
}

#[test]
fn a_query_that_would_not_end_is_refused() {
    let deep = (0..90).fold(json!(1), |inner, _| json!([inner]));
    let wide = json!(vec![1; 10_000]);
    for (query, value) in [
        (format!("${}", "..*".repeat(12)), &deep),
        (format!("${}", "[0,0,0]".repeat(40)), &deep),
        ("$[?$[?$[?@ == 2]]]".to_owned(), &wide),
        (format!("$[?{}@{}]", "(".repeat(2000), ")".repeat(2000)), &deep),
        (format!("${}", ".a".repeat(5000)), &deep),
    ] {
        assert_eq!(all(&query, value).unwrap_err().code(), Code::LimitExceeded, "{query}");
    }
    assert_eq!(all("$[?@ != $[0]]", &wide), Ok(json!([])));
    assert_eq!(all(&format!("${}{}", "[?@".repeat(8), "]".repeat(8)), &deep).map(|_| ()), Ok(()));
}
