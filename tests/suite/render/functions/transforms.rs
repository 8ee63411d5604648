//! The transforms of patch-and-transform.

use serde_json::{Value, json};

use super::{assert_outcome, rows, transformed, yaml};

/// Each row has an input, the settings of a transform, and the outcome.
#[track_caller]
fn assert_rows(kind: &str, table: &str) {
    for [input, settings, expected] in rows(table) {
        assert_outcome(
            transformed(yaml(input), json!([{"type": kind, kind: yaml(settings)}])),
            expected,
            settings,
        );
    }
}

#[test]
fn tables_are_looked_up() {
    assert_rows(
        "map",
        "eu | {eu: [1], us: 2} | [1]
        asia | {eu: 1} | fails: no key
        1 | {'1': 1} | fails: expected a string
        eu | {} | fails: must not be empty",
    );
    assert_rows(
        "match",
        "ab | {patterns: [{type: literal, literal: a, result: 1}, {type: regexp, regexp: b, result: 2}]} | 2
        c | {patterns: [{type: literal, literal: a}], fallbackValue: d} | d
        c | {patterns: [{type: literal, literal: a}], fallbackTo: Input} | c
        c | {patterns: [{type: literal, literal: a}], fallbackTo: Input, fallbackValue: d} | fails: cannot go with
        a | {patterns: [{type: literal, literal: a, result: 1}, {literal: b}]} | 1
        b | {patterns: [{literal: b}]} | fails: `type` is required
        a | {patterns: [{type: regexp, regexp: '(?=a)'}]} | fails: RE2",
    );
}

#[test]
fn numbers_are_multiplied_and_clamped() {
    assert_rows(
        "math",
        "1.25 | {type: Multiply, multiply: 2} | 2.5
        2.5 | {type: ClampMax, clampMax: 2} | 2.5
        3.5 | {type: ClampMax, clampMax: 2} | 2
        -1 | {type: ClampMin, clampMin: 0} | 0
        1 | {multiply: 2} | fails: `type` is required
        1 | {type: Multiply, multiply: 1.5} | fails: whole number
        a | {type: Multiply, multiply: 2} | fails: expected a number",
    );
}

#[test]
fn strings_are_edited() {
    assert_rows(
        "string",
        r#"3 | {type: Format, fmt: '%d'} | '%!d(float64=3)'
        1048576 | {type: Format, fmt: '%v'} | '1.048576e+06'
        straße | {type: Convert, convert: ToUpper} | STRAßE
        AB | {type: Convert, convert: ToLower} | ab
        abc | {type: Convert, convert: ToBase64} | YWJj
        YWJj | {type: Convert, convert: FromBase64} | abc
        YWJ | {type: Convert, convert: FromBase64} | fails: base64
        {b: 1, a: <} | {type: Convert, convert: ToJson} | '{"a":"\u003c","b":1}'
        abc | {type: Convert, convert: ToSha1} | a9993e364706816aba3e25717850c26c9cd0d89d
        abc | {type: Convert, convert: ToAdler32} | '38600999'
        aab | {type: TrimPrefix, trim: a} | ab
        abb | {type: TrimSuffix, trim: b} | ab
        a-12 | {type: Regexp, regexp: {match: '-(\d)', group: 1}} | '1'
        aBc | {type: Regexp, regexp: {match: '(?:a)(?P<n>(?i:b))(c)', group: 2}} | c
        a | {type: Regexp, regexp: {match: '(b)?a', group: 1}} | ''
        a | {type: Regexp, regexp: {match: a, group: -1}} | fails: no group
        a | {type: Regexp, regexp: {match: b}} | fails: does not match
        [a, 1] | {type: Join, join: {separator: ', '}} | 'a, 1,'
        [] | {type: Join, join: {separator: ','}} | ''
        aba | {type: Replace, replace: {search: a, replace: cc}} | ccbcc
        a | {fmt: '%s'} | fails: `type` is required"#,
    );
}

#[test]
fn types_are_converted() {
    assert_rows(
        "convert",
        r#"'12' | {toType: int} | 12
        '1.5' | {toType: int} | fails: cannot be converted
        -1.9 | {toType: int64} | -1
        1048576 | {toType: string} | '1048576'
        T | {toType: bool} | true
        2 | {toType: bool} | false
        true | {toType: float64} | 1
        1.5Ki | {toType: float64, format: quantity} | 1536
        '[1]' | {toType: array, format: json} | [1]
        '[1]' | {toType: object, format: json} | fails: cannot be converted
        NaN | {toType: float64} | fails: cannot be converted
        [1] | {toType: array} | fails: cannot be converted"#,
    );
}

#[test]
fn what_would_grow_without_end_meets_a_limit() {
    let long = "a".repeat(100_000);
    for (input, settings, times) in [
        (json!("a"), json!({"type": "Format", "fmt": "%[1]s%[1]s%[1]s%[1]s"}), 40),
        (json!(long), json!({"type": "Replace", "replace": {"search": "a", "replace": long}}), 1),
        (json!(vec![0; 1000]), json!({"type": "Join", "join": {"separator": long}}), 1),
        (json!("a"), json!({"type": "Regexp", "regexp": {"match": "(a?)".repeat(101)}}), 1),
        (json!("é"), json!({"type": "Regexp", "regexp": {"match": r"\pL{900}"}}), 1),
    ] {
        let transforms: Value = vec![json!({"type": "string", "string": settings}); times].into();
        assert_outcome(
            transformed(input, transforms),
            "fails: the limit of",
            settings["type"].as_str().unwrap(),
        );
    }
}
