//! Booleans, nulls and numbers, however they are printed.

use kmanifest::api::{self, Context};
use kmanifest::manifest::{LoadOptions, Parsing, Reader};
use kmanifest::template::{Template, TemplateOptions, Values, render};
use kmanifest::{Code, Error};
use serde_json::json;

const VALUES: &str = "\
flag: yes
nothing:
tag: &tag 1.10
again: *tag
big: 12345678901234567890
huge: 1234567890123456789012345678901234567890123
one: 1.0
mode: 0640
zero: 0.0
two: 02
versions: [1.20, 1.3, 1.10, 2]
by: {1.10: a}
";

/// Each of these makes text of `X`.
const WAYS_INTO_TEXT: &[&str] = &[
    "\"{{ X }}\"",
    "'{{ X }}'",
    "|-\n  {{ X }}",
    "{{ '' ~ X }}",
    "{{ (X) ~ '' ~ '' }}",
    "{{ (X if true else 1) ~ '' }}",
    "{{ '' ~ [X][0] | default(1) }}",
    "{{ X | string }}",
    "{{ X | quote }}",
    "{{ X | lower | quote }}",
    "{{ X | trim }}",
    "{{ X | e }}",
    "{{ X | urlencode }}",
    "{{ X | replace('q', '') }}",
    "{{ 'q' | replace('q', X) }}",
    "{{ 'q'.replace('q', X) }}",
    "{{ X | regex_replace('q') }}",
    "{{ X | split('q') | first }}",
    "{{ X | b64encode | b64decode }}",
    "{{ [X] | join(',') }}",
    "{{ ['', ''] | join(X | string) }}",
    "{{ ''.join([X]) }}",
    "{{ [X] | map('string') | first }}",
    "{{ '%s' | format(X) }}",
    "{{ '%(a)s' | format(a=X) }}",
    "\"{{ X | indent(2) }}\"",
    "\"{{ X | safe }}\"",
    "{% set a %}{{ X }}{% endset %}{{ a ~ '' }}",
    "{% filter b64encode | b64decode %}{{ X }}{% endfilter %}",
];

fn with_values(template: &str) -> Result<String, Error> {
    let (mut values, options) = (Values::default(), LoadOptions::default());
    let mut reader = Reader::new(None, &options);
    let documents = reader.push(VALUES.as_bytes()).into_iter().chain(reader.finish());
    let mut loaded = kmanifest::manifest::Loaded::default();
    loaded.entries.extend(documents.flat_map(|document| document.parse(Parsing::Data, &options)));
    loaded.into_manifests()?.into_iter().try_for_each(|layer| values.merge(layer))?;
    values.set_json("given={\"a\": [2.50]}")?;
    render(&[Template::new("t", template)], &values, &TemplateOptions::default())
}

#[test]
fn a_boolean_has_one_spelling_and_a_number_keeps_its_digits() {
    let huge = "1234567890123456789012345678901234567890123";
    for (name, text) in [
        ("flag", "true"),
        ("false", "false"),
        ("tag", "1.10"),
        ("again", "1.10"),
        ("big", "12345678901234567890"),
        ("huge", huge),
        ("one", "1.0"),
        ("mode", "0640"),
        ("given.a[0]", "2.50"),
    ] {
        assert_eq!(with_values(&format!("k: {{{{ {name} }}}}")), Ok(format!("k: {text}")));
        for way in WAYS_INTO_TEXT {
            let output = with_values(&format!("k: {}\n", way.replace('X', name))).unwrap();
            assert_eq!(kmanifest::yaml::read(&output).unwrap()[0]["k"], text, "{way} of {name}");
        }
    }
}

#[test]
fn a_missing_key_reads_alike_with_and_without_spelled_numbers() {
    let template = "{% set key = 'x' %}{{ given.a[key] }}";
    let without = render(
        &[Template::new("t", template)],
        &super::values(json!({"given": {"a": []}})),
        &Default::default(),
    );
    assert_eq!(with_values(template).unwrap_err().to_string(), without.unwrap_err().to_string());
}

#[test]
fn a_change_of_case_keeps_the_type() {
    for (expression, expected) in [
        ("flag | lower", "true"),
        ("'no' | bool | lower", "false"),
        ("flag | string | lower", "true"),
        ("(flag | string).lower()", "true"),
        ("tag | lower", "1.10"),
        ("flag | lower == 'true'", "true"),
        ("flag | lower | to_json", "\"true\""),
        ("'False' | lower", "\"false\""),
        ("flag | string", "\"true\""),
        ("tag | string", "\"1.10\""),
    ] {
        assert_eq!(
            with_values(&format!("k: {{{{ {expression} }}}}")),
            Ok(format!("k: {expected}")),
            "{expression}"
        );
    }
}

#[test]
fn a_long_id_in_an_object_from_another_language_is_not_rounded() {
    let context = Context { schemas: &Default::default(), files: None, columns: Default::default() };
    let values = json!({"object": {"id": 12_345_678_901_234_567_890_u64}});
    let request = json!({"templates": [{"text": "id: '{{ id }}'"}], "values": [values]});
    assert_eq!(json!(api::call("template", request, &context).unwrap()), "id: '12345678901234567890'");
}

#[test]
fn a_null_is_a_whole_value_or_an_error() {
    let whole = "{% macro m() %}b: {{ nothing }}\n{% endmacro %}a: [{{ nothing }}, {{ [nothing] }}]\n{{ m() | trim }}";
    assert_eq!(with_values(whole).as_deref(), Ok("a: [null, [null]]\nb: null"));
    let others = [
        "v{{ X }}",
        "{ {{ X }}: 1}",
        "{{ X | upper }}",
        "{{ X | hash }}",
        "{% filter upper %}{{ X }}{% endfilter %}",
    ];
    for way in WAYS_INTO_TEXT.iter().chain(&others) {
        for null in ["nothing", "none"] {
            let error = with_values(&format!("k: {}\n", way.replace('X', null))).expect_err(way);
            assert_eq!(error.code(), Code::InvalidTemplate, "{way}: {error}");
            assert!(
                error.to_string().contains("a null") && error.diagnostic().column.is_some(),
                "{way}: {error}"
            );
        }
    }
    assert!(
        with_values("a: {{ 1 ~ 2 }}\nb: {{ 'v' ~ nothing }}").unwrap_err().to_string().starts_with("t:2:7: ")
    );
}

#[test]
fn a_number_that_keeps_its_digits_is_still_a_number() {
    for (expression, expected) in [
        (
            "[tag * 2, 1 + (mode), -tag, big + 1, 2 * one ** 2, (tag or 1) - 1 > 0]",
            "[2.2,417,-1.1,12345678901234567891,2,true]",
        ),
        (
            "[tag == 1.1, 1 < tag < 2, 1.2 in versions, tag not in [1.1], [one] == [1], not zero]",
            "[true,true,true,false,true,true]",
        ),
        (
            "[tag is number, mode is even, tag is gt(1), tag is string, one | bool]",
            "[true,true,true,false,true]",
        ),
        (
            "[tag | int, tag | float, tag | round, versions | sum | round(1), range(one) | list]",
            "[1,1.1,1,5.6,[0]]",
        ),
        (
            "[versions | sort, versions | min, versions | select('lt', 1.25) | list]",
            "[[1.10,1.20,1.3,2],1.10,[1.20,1.10]]",
        ),
        (
            "[[1, 2, 3][two], {1.0: 'a'}[one], {tag: 'b'}[tag], by[tag], by.get(tag), 'abc'[two:]]",
            r#"[3,"a","b","a","a","c"]"#,
        ),
        (
            "[[1, 2, 3] | batch(two, tag), [1, 2] | slice(two), [[[[1]]]] | flatten(two)]",
            "[[[1,2],[3,1.10]],[[1],[2]],[[1]]]",
        ),
        (
            "['a\nb' | indent(two), 'a' | nindent(two), [1] | to_json(indent=two)]",
            r#"["a\n  b","\n  a","[\n  1\n]"]"#,
        ),
        (
            "['aaa' | replace('a', 'b', two), 'aaa' | regex_replace('a', 'b', count=two), 'a.b.c.d'.split('.', two)]",
            r#"["bba","bba",["a","b","c.d"]]"#,
        ),
        ("'%.3f/%d/%s' | format(tag, mode, tag)", "1.100/416/1.10"),
        ("'x' ~ [flag] * 2 ~ ([tag] * 1) ~ 2 * 3", "x[true,true][1.10]6"),
        ("[big, mode, by]", r#"[12345678901234567890,416,{"1.10":"a"}]"#),
        ("{'a': tag, 'b': mode, 'c': big} | to_yaml", "a: 1.10\nb: 0640\nc: 12345678901234567890"),
    ] {
        assert_eq!(with_values(&format!("{{{{ {expression} }}}}")).as_deref(), Ok(expected), "{expression}");
    }
    assert_eq!(
        with_values("{\"a\": {{ mode }}, \"b\": {{ tag }}}").as_deref(),
        Ok("{\"a\": 416, \"b\": 1.10}")
    );
    for template in [
        "{{ absent + tag }}",
        "{{ -absent }}",
        "{{ absent | int }}",
        "{{ absent == tag }}",
        "{{ absent[tag] }}",
    ] {
        assert!(
            with_values(template).unwrap_err().to_string().contains("`absent` is undefined"),
            "{template}"
        );
    }
}
