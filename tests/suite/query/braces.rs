//! Queries in braces, which are kubectl's.

use kmanifest::query::Query;
use kmanifest::{Code, Error};
use serde_json::{Value, json};

use super::all;

pub(super) fn service() -> Value {
    json!({
        "apiVersion": "example.com/v1",
        "kind": "Service",
        "metadata": {"name": "shop", "labels": {"app.kubernetes.io/name": "a<b"}},
        "spec": {
            "ports": [
                {"name": "web", "port": 80, "target": 80, "share": 0.5, "open": true},
                {"name": "admin", "port": 81, "target": 9, "open": false},
                {"name": "a)b", "port": 82},
            ],
            "groups": [[1], [], [2, 3]],
            "numbers": [1_000_000.5, 0.000_01, 1e21],
            "none": null,
        },
    })
}

/// Each template with what kubectl prints for [`service`].
pub(super) const PRINTED: &[(&str, &str)] = &[
    ("{.kind}", "Service"),
    ("{ $.kind }{@.kind}", "ServiceService"),
    ("{.}", ""),
    ("{.status.phase}{.spec.none.deeper}{.spec.none[0]}{.kind.length}", ""),
    ("{.spec.none}", "null"),
    (r"{.metadata.labels.app\.kubernetes\.io/name}", "a<b"),
    (r"{.metadata.labels['app\.kubernetes\.io/name']}", "a<b"),
    ("{.metadata.labels['app.kubernetes.io/name']}", ""),
    ("{['metadata.name']}", "shop"),
    ("{.metadata}", r#"{"labels":{"app.kubernetes.io/name":"a\u003cb"},"name":"shop"}"#),
    ("{.spec.numbers[*]} {.spec.numbers}", "1.0000005e+06 1e-05 1e+21 [1000000.5,0.00001,1e+21]"),
    ("{.metadata.labels.*}", "a<b"),
    ("{.metadata.name.*}", "115 104 111 112"),
    ("{..port}", "80 81 82"),
    ("{.spec.groups..}", "[[1],[],[2,3]] [1] [2,3]"),
    ("{.spec.ports[].port}", "80"),
    ("{.spec.ports[-1].port}", "82"),
    ("{.spec.ports[1:].port};{.spec.ports[:-1].port};{.spec.ports[::2].port}", "81 82;80 81;80 82"),
    ("{.spec.ports[7:7]}", ""),
    ("{.spec.groups[*][*]}", "1"),
    ("{.spec.ports[2, 0].port}", "82 80"),
    ("{.spec.ports[:2]['name','port']}", "web admin 80 81"),
    (r#"{.spec.ports[?(.name=="admin")].port}"#, "81"),
    ("{.spec.ports[?(@.name != 'web')].port}", "81 82"),
    ("{.spec.ports[?(@.name=='a)b')].port}", "82"),
    ("{.spec.ports[?(@.name<'b')].port}", "81 82"),
    ("{.spec.ports[?(@.port>=81)].port}", "81 82"),
    ("{.spec.ports[?(@.port==$.target)].port}", "80"),
    ("{.spec.ports[?(@.share<=0.5)].port}", "80"),
    ("{.spec.ports[?(@.open!=true)].port}", "81"),
    ("{.spec.ports[?(@.open)].port}", "80 81"),
    ("{.spec.ports[?(@.open[3])].port}", "80 81"),
    ("kind: {.kind}, [{.metadata.name}]", "kind: Service, [shop]"),
    (r#"{"\t\x41\101\u00e9}"}{'\''}"#, "\tAAé}'"),
    (r#"{range .spec.ports[:2]}{.name}={.port}{"\n"}{end}."#, "web=80\nadmin=81\n."),
    ("{range .spec.groups[*]}({range [*]}{@};{end}){end}", "(1;)()(2;3;)"),
    ("{range .status[*]}{.name}!{end}{.kind}", "Service"),
    ("{range .spec.ports[*]}{.port}", "808182"),
];

/// Each template that kubectl refuses for [`service`], with our code and a part of our message.
pub(super) const REFUSED: &[(&str, Code, &str)] = &[
    ("{.kind", Code::InvalidQuery, "a `{` that is not closed"),
    ("{.spec.ports[0}", Code::InvalidQuery, "a `[` that is not closed"),
    ("{'a}", Code::InvalidQuery, "a string that is not closed"),
    (r"{'\q'}", Code::InvalidQuery, "a wrong escape"),
    ("{1.2.3}", Code::InvalidQuery, "`1.2.3` for a number"),
    (r#"{["kind"]}"#, Code::InvalidQuery, "a name in single quotes"),
    ("{..*}", Code::InvalidQuery, "it goes wrong at `*}`"),
    ("{....kind}", Code::InvalidQuery, "`..` twice"),
    ("{.kind}{end}", Code::InvalidQuery, "`end` with no `range`"),
    ("{.spec.ports[?@.open]}", Code::InvalidQuery, "`?(` belongs"),
    ("{.spec.ports[?(@.open]}", Code::InvalidQuery, "does not end with `)]`"),
    ("{.spec.ports[?(@.name==web)]}", Code::InvalidQuery, "unknown word `web`"),
    ("{.spec.ports[?(@.port=80)]}", Code::InvalidQuery, "unknown operator `=`"),
    ("{.spec.ports[?(@.open && @.share)]}", Code::InvalidQuery, "it goes wrong at `&&"),
    ("{.spec.ports[3]}", Code::OutOfRange, "a list of length 3 has no index 3"),
    ("{.spec.ports[1:9]}", Code::OutOfRange, "has no slice `1:9`"),
    ("{.spec.ports[9223372036854775807]}", Code::OutOfRange, "has no index"),
    ("{.spec.ports[::0]}", Code::OutOfRange, "must be 1 or more"),
    ("{.metadata[*]}", Code::WrongType, "can index only a list, but found a map"),
    ("{.spec.none[?(@.a)]}", Code::WrongType, "can filter only a list, but found null"),
    ("{.spec.ports[?(@.port=='80')]}", Code::WrongType, "cannot compare an integer and a string"),
    ("{.spec.ports[?(@.share<1)]}", Code::WrongType, "cannot order a decimal number and an integer"),
    ("{.spec.ports[?(@.open<true)]}", Code::WrongType, "cannot order a boolean and a boolean"),
    ("{.spec.ports[?(@.*==1)]}", Code::WrongType, "has several values"),
];

pub(super) fn print(template: &str, value: &Value) -> Result<String, Error> {
    template.parse::<Query>()?.print(value)
}

#[test]
fn a_template_prints_its_text_and_its_matches() {
    for (template, expected) in PRINTED {
        assert_eq!(print(template, &service()).as_deref(), Ok(*expected), "{template}");
    }
    assert_eq!(print("$..port", &service()).unwrap(), "80 81 82");
}

#[test]
fn a_refusal_says_why() {
    for (template, code, reason) in REFUSED {
        let error = print(template, &service()).unwrap_err();
        assert!(error.code() == *code && error.to_string().contains(reason), "{template}: {error:?}");
    }
}

#[test]
fn the_text_of_a_template_is_no_match() {
    for (query, is_template, expected) in [
        ("{.spec.ports[?(@.name=='web')].port}", false, json!([80])),
        ("{metadata.name}", false, json!(["shop"])),
        ("{.metadata.*}", false, json!(["shop", {"app.kubernetes.io/name": "a<b"}])),
        ("{}", false, json!([service()])),
        ("$.spec.ports[?match(@.name, '.{5}')].port", false, json!([81])),
        ("{.kind}/{.metadata.name}", true, json!(["Service", "shop"])),
        (r#"{range .spec.ports[*]}{.port}{"\n"}{end}"#, true, json!([80, 81, 82])),
        ("{range 'ab'}{@}{.*}{end}", true, json!([])),
        ("{7}", true, json!([])),
    ] {
        assert_eq!(all(query, &service()), Ok(expected), "{query}");
        assert_eq!(query.parse::<Query>().unwrap().is_template(), is_template, "{query}");
    }
}

#[test]
fn a_template_that_would_not_end_is_stopped() {
    let deep = (0..90).fold(json!(1), |inner, _| json!([inner]));
    let long = json!(["a".repeat(1 << 20)]);
    let fan_out = format!("{{range [{}]}}", ["0"; 100].join(","));
    for (template, value) in [
        (format!("{{{}}}", "[0,0,0]".repeat(40)), &deep),
        (format!("{}{{end}}", fan_out.repeat(8)), &deep),
        (format!("{}{}", fan_out.repeat(3), "text".repeat(500)), &deep),
        (format!("{{[{}]}}", ["0"; 1000].join(",")), &long),
        ("{range @}".repeat(9), &deep),
        (format!("{{{}}}", ".a".repeat(5000)), &deep),
    ] {
        assert_eq!(all(&template, value).unwrap_err().code(), Code::LimitExceeded, "{template}");
    }
    assert_eq!(all("{range @}".repeat(8).as_str(), &deep), Ok(json!([])));
}
