//! A string reaches the YAML as that string, or the render fails.

use kmanifest::template::{Template, TemplateOptions, render};
use kmanifest::{Code, yaml};
use serde_json::{Value, json};

use super::{rendered, values};

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "a", "b", "Z", "é", "😀", "0", "7", "010", "1.10", "1e3", "0x1F", "no", "y", "null", "~", "true", "<<",
    "=", " ", " ", "\t", "\n", "\n", "\r", "\n---\n", "\nx: 1", "a\n#", "\n  ", "---", "...", ":", ": ", "#",
    " #", "-", "- ", "?", ",", "[", "]", "{", "}", "&", "*", "!", "|", ">", "'", "\"", "\\", "%", "@", "`",
    "\0", "\u{1B}", "\u{7F}", "\u{85}", "\u{A0}", "\u{2028}", "\u{FEFF}", "\u{FDD0}0\u{FDD0}", "Qv7xKz",
    "%YAML ", "{{ v }}",
];

/// A template, the data that it must give with `§` for the string, and whether every string has to pass.
const POSITIONS: &[(&str, &str, bool)] = &[
    ("k: {{ v }}\nz: 1\n", r#"{"k": "§", "z": 1}"#, true),
    ("k:\n  {{ v }}\nz: 1", r#"{"k": "§", "z": 1}"#, true),
    ("k: &a {{ v }} # note\nz: *a\n", r#"{"k": "§", "z": "§"}"#, true),
    ("{{ v }}: 1\n", r#"{"§": 1}"#, true),
    ("- {{ v }}\n- {{ v }}: {{ v }}\n", r#"["§", {"§": "§"}]"#, true),
    ("{{ v }}", r#""§""#, true),
    ("k: [{{ v }}, {a: {{ v }}, {{ v }}x: 1}]\n", r#"{"k": ["§", {"a": "§", "§x": 1}]}"#, false),
    ("k: [{{ v }}, { {{ v }}: {{ v }} }]\n", r#"{"k": ["§", {"§": "§"}]}"#, true),
    ("k: [{{ [v, v] | join(', ') }}]\n", r#"{"k": ["§", "§"]}"#, true),
    ("k: {{ [v, v] | join(', ') }}\n", r#"{"k": "§, §"}"#, true),
    (r#"{"k": {{ v }}, "q": "<{{ v }}>"}"#, r#"{"k": "§", "q": "<§>"}"#, true),
    ("k: \"{{ v }}-\\t{{ v }}\"\n", r#"{"k": "§-\t§"}"#, true),
    ("k: 'it''s {{ v }}'\n", r#"{"k": "it's §"}"#, true),
    ("k: \"a {{ v }}\n  {{ v }} b\"\n", r#"{"k": "a § § b"}"#, true),
    ("k: {{ v }}-db\nz: 1\n", r#"{"k": "§-db", "z": 1}"#, false),
    ("k: db-{{ v }}\nz: 1\n", r#"{"k": "db-§", "z": 1}"#, false),
    ("k: {{ v }}:{{ v }}\n", r#"{"k": "§:§"}"#, false),
    ("k: {{ v }}{{ v }}\n", r#"{"k": "§§"}"#, false),
    ("a\n{{ v }}x\n", r#""a §x""#, false),
    ("first: 1\n\u{FEFF}{{ v }}: 1\n", r#"{"first": 1, "§": 1}"#, true),
    ("a: 1\n{{ v }}x: 1\n", r#"{"a": 1, "§x": 1}"#, false),
    ("k: |\n  \"{{ v }}\"\n  {{ v }}\n  end\nz: 1\n", r#"{"k": "\"§\"\n§\nend\n", "z": 1}"#, false),
    ("k: |-\n  {{ v }}\nz: 1\n", r#"{"k": "§", "z": 1}"#, false),
    ("k: >-\n  a {{ v }}\n  b\n", r#"{"k": "a § b"}"#, false),
    ("k: !!str {{ v }}\n", r#"{"k": "§"}"#, false),
    ("# {{ v }}\nk: 1 # {{ v }}\n", r#"{"k": 1}"#, false),
    (
        "{% set w = '<' ~ v %}{% for x in [w] %}k: {{ absent | default(x) }}{% endfor %}",
        r#"{"k": "<§"}"#,
        true,
    ),
    ("k: {{ v | b64encode | b64decode }}\nz: {{ '%s' | format(v) }}", r#"{"k": "§", "z": "§"}"#, true),
    ("k: {{ {'a': v}.get('a') }}\nz: '{{ [v] | first }}'", r#"{"k": "§", "z": "§"}"#, true),
    (
        "{% macro m(x) %}\na: {{ x }}\n{% endmacro %}k:{{ m(v) | trim | nindent(2) }}",
        r#"{"k": {"a": "§"}}"#,
        true,
    ),
    (
        "{% macro m() %}[{{ caller() }}]{% endmacro %}k: {% call m() %}{{ v }}{% endcall %}",
        r#"{"k": ["§"]}"#,
        true,
    ),
    ("{% set w %}{{ v }}!{% endset %}k: \"{{ w }}\"\nz: {{ w ~ '' }}", r#"{"k": "§!", "z": "§!"}"#, true),
    ("{% set w %}a: {{ v }}{% endset %}k: {{ w | from_yaml }}", r#"{"k": {"a": "§"}}"#, true),
    (
        "k:\n  {% filter indent(2) %}{% include '_part' %}{% endfilter %}",
        r#"{"k": {"a": "§", "b": "§"}}"#,
        true,
    ),
    (
        "k:\n  {% filter indent(2) %}a: |-\n  {{ v }}\nb: 1{% endfilter %}",
        r#"{"k": {"a": "§", "b": 1}}"#,
        false,
    ),
    ("k:\n  {% filter indent(2) %}a: !!str {{ v }}{% endfilter %}", r#"{"k": {"a": "§"}}"#, false),
    (
        "k:\n  {% filter indent(2) %}a:\n- {{ [v, v] | join('\\n- ') }}{% endfilter %}",
        r#"{"k": {"a": ["§", "§"]}}"#,
        true,
    ),
    ("{% autoescape true %}k: {{ v ~ ('' | safe) }}{% endautoescape %}", r#"{"k": "§"}"#, true),
    (
        "k: {{ v | quote }}\nj: {{ [v] }}\nz:{{ [v] | to_yaml | nindent(2) }}\n",
        r#"{"k": "§", "j": ["§"], "z": ["§"]}"#,
        true,
    ),
];

#[test]
fn loading_gives_a_random_string_back_or_the_render_fails() {
    let mut random = fastrand::Rng::with_seed(14);
    let mut mixed =
        || (0..random.usize(2..6)).map(|_| ATOMS[random.usize(..ATOMS.len())]).collect::<String>();
    for (template, expected, always_passes) in POSITIONS {
        let templates = [Template::new("t", *template), Template::new("_part", "a: {{ v }}\nb: '{{ v }}'\n")];
        let strings = ATOMS.iter().map(|atom| (*atom).to_owned()).chain([String::new()]);
        let mut passed = 0;
        for v in strings.chain(std::iter::repeat_with(&mut mixed).take(100)) {
            match render(&templates, &values(json!({"v": v})), &TemplateOptions::default()) {
                Ok(text) => {
                    let escaped = json!(v).to_string();
                    let expected: Value =
                        expected.replace('§', &escaped[1..escaped.len() - 1]).parse().unwrap();
                    assert_eq!(
                        yaml::read(&text).ok(),
                        Some(vec![expected]),
                        "{template:?} with {v:?}: {text:?}"
                    );
                    passed += 1;
                }
                Err(error) => assert!(
                    !always_passes
                        && error.code() == Code::InvalidTemplate
                        && error.diagnostic().column.is_some(),
                    "{template:?} with {v:?}: {error}"
                ),
            }
        }
        assert!(passed >= 10, "{template:?} passes only {passed} strings");
    }
}

#[test]
fn what_needs_no_quotes_gets_none() {
    let given =
        json!({"repo": "r.example/a", "tag": "1.4.0", "n": 3, "l": ["a", "b"], "e": "", "m": {"a": "it's"}});
    for (template, expected) in [
        (
            "image: {{ repo }}:{{ tag }}\ntag: {{ tag }}\nn: {{ n }}",
            "image: r.example/a:1.4.0\ntag: 1.4.0\nn: 3",
        ),
        (
            "- {{ ':8080' }}\n- {{ '--x=a,b' }}\n- {{ '250m' }}\n- {{ '3e8f1a2' }}",
            "- :8080\n- --x=a,b\n- 250m\n- 3e8f1a2",
        ),
        ("- {{ '12:30' }}\n- {{ '2024-01-02' }}\n- {{ '80' }}", "- \"12:30\"\n- \"2024-01-02\"\n- \"80\""),
        (
            "x: {{ l }}\ny: '{{ m }}'\nz: \"{{ l }}\"",
            "x: [\"a\",\"b\"]\ny: '{\"a\":\"it''s\"}'\nz: \"[\\\"a\\\",\\\"b\\\"]\"",
        ),
        ("{{ m }}\n{{ m }}\n", "{\"a\":\"it's\"}\n{\"a\":\"it's\"}\n"),
        ("{\"a\": {{ tag }}}\n{\"a\": {{ l }}}\n", "{\"a\": \"1.4.0\"}\n{\"a\": [\"a\",\"b\"]}\n"),
        ("a: run {{ e }}\n{{ e }}\nb: {{ n }}{{ e }}\nc: |\n  {{ e }}\n", "a: run \n\nb: 3\nc: |\n  \n"),
        ("a: &{{ l[0] }} 1\nb: *a", "a: &a 1\nb: *a"),
        ("[{% for x in l %}\"{{ x }}\"{{ ', ' if not loop.last else '' }}{% endfor %}]", "[\"a\", \"b\"]"),
        ("{% for x in l %}{{ '---' if not loop.first }}\nk: {{ x }}\n{% endfor %}", "\nk: a\n---\nk: b\n"),
        (
            "{{ '# ' if n }}a: 1\nb: {{ ',' }}\nc:\n{{ ' ' * n }}d: {{ '' }}",
            "# a: 1\nb: \",\"\nc:\n   d: \"\"",
        ),
        (
            "a: [{{ l | join(', ') }}]\nb: [\"{{ l | join('\", \"') }}\"]\nc: [{{ [] | join(',') }}]",
            "a: [a, b]\nb: [\"a\", \"b\"]\nc: []",
        ),
        ("a: [{{ l | map('quote') | join(', ') }}]", "a: [\"a\", \"b\"]"),
        ("{{ 'a: 1' | safe }}\n{{ m | to_nice_yaml | trim | replace('a:', 'b:') }}", "a: 1\nb: it's"),
        ("k: |\n  {% filter indent(2) %}{{ 'a\nb' }}{% endfilter %}\n", "k: |\n  a\n  b\n"),
        ("k: |\n  {{ l | join('\n  ') }}\nj: {{ l | join('\n') }}", "k: |\n  a\n  b\nj: \"a\\nb\""),
        ("{% filter upper %}a: {{ l[0] }}\nb: {{ 'no' }}{% endfilter %}", "A: A\nB: \"NO\""),
        (
            "{% macro f(x) %}a {{ x }}{% endmacro %}k: {{ f('#') | b64encode }} {{ f('b')[2:] }} {{ f('b') == 'a b' }}",
            "k: YSAj b true",
        ),
        ("{% for x in [[1, [2]]] recursive %}{{ loop(x) if x is sequence else x }}{% endfor %}", "12"),
        ("server { name {{ repo }}; }: [", "server { name r.example/a; }: ["),
    ] {
        assert_eq!(rendered(template, given.clone()).as_deref(), Ok(expected), "{template}");
    }
}

#[test]
fn blocks_and_imported_macros_place_their_values() {
    let templates = [
        ("app.json.j2", "{% extends '_base' %}{% block b %}{{ super() }}, {{ self.c() }}{% endblock %}"),
        (
            "_base",
            "{% import '_lib' as lib %}[{% block b %}{{ v }}{% endblock %}, {% block c %}{{ 'a' }}{% endblock %}, {{ lib.wrap(v) }}]",
        ),
        ("_lib", "{% macro wrap(x) %}[{{ x }}]{% endmacro %}"),
    ];
    let templates = templates.map(|(name, text)| Template::new(name, text));
    let text = render(&templates, &values(json!({"v": "1, 2"})), &TemplateOptions::default());
    assert_eq!(text.as_deref(), Ok(r#"["1, 2", "a", "a", ["1, 2"]]"#));
}

#[test]
fn a_value_that_does_not_fit_is_named_by_its_place_alone() {
    for (template, v, place) in [
        ("a: {{ ok }}\nb: {{ ok }}:{{ v }}/{{ ok }}\nc: x{{ ok }}", "hunter2 #", "2:16"),
        ("a: |\n  {{ ok }}\n  {{ v | lower }}\n", "hunter2\nb: 1", "3:6"),
        ("a: 1 # {{ v }}\n", "hunter2\nb: 1", "1:11"),
        ("a: 1\n{{ v }}\nb: 1", "hunter2: 1", "2:4"),
        ("a: 1\n---\nb: {{ v }}000", "1", "3:7"),
        ("{% macro m(x) %}\né: é{{ x }}{% endmacro %}{{ m(v) }}", "hunter2: ", "2:8"),
    ] {
        let error = rendered(template, json!({"ok": "fine", "v": v})).unwrap_err();
        assert!(error.to_string().starts_with(&format!("app.yaml:{place}: ")), "{template}: {error}");
        assert!(
            error.diagnostic().help.is_some() && !format!("{error} {error:?}").contains("hunter2"),
            "{error:?}"
        );
    }
}
