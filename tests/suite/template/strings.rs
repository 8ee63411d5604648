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
    "%YAML ", "{{ v }}", "[]", "{}",
];

/// A template, the data that it must give with `§` for the string, and whether every string has to pass.
const POSITIONS: &[(&str, &str, bool)] = &[
    ("k: {{ v }}\nz: 1\n", r#"{"k": "§", "z": 1}"#, true),
    ("k:\n  {{ v }}\nz: 1", r#"{"k": "§", "z": 1}"#, true),
    ("k: {{ v | indent(2) }}\nz: 1\n", r#"{"k": "§", "z": 1}"#, true),
    ("k: \"<{{ v | indent(2) }}>\"\nz: '{{ v | indent(2) }}'\n", r#"{"k": "<§>", "z": "§"}"#, true),
    ("k: db-{{ v | indent(2) }}\nz: 1\n", r#"{"k": "db-§", "z": 1}"#, false),
    ("k:\n  - {{ [v, v] | join('\\n- ') | indent(2) }}\n", r#"{"k": ["§", "§"]}"#, true),
    ("k: [{{ [v, v] | join(',\\n') | indent(2) }}]\n", r#"{"k": ["§", "§"]}"#, true),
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
    ("k: |-\n  {{ v | indent(2) }}\n  end\nz: 1\n", r#"{"k": "§\nend", "z": 1}"#, false),
    ("- k: |- # note{{ v | nindent(4) }}\n    end\n  z: 1\n", r#"[{"k": "§\nend", "z": 1}]"#, false),
    ("k: |-\n  a\n  {{ v | indent(0) }}.\n", r#"{"k": "a\n§."}"#, false),
    ("k: >-\n  a {{ v | indent(2) }}.\n", r#"{"k": "a §."}"#, false),
    ("k: |-\n{% filter indent(2, true) %}{{ v }}{% endfilter %}\n  end", r#"{"k": "§\nend"}"#, false),
    ("{% macro m(x) %}{{ x }}.{% endmacro %}k: |-\n  {{ m(v) | indent(2) }}", r#"{"k": "§."}"#, false),
    ("k: |-\n{% for l in v.split('\n') %}  {{ l }}\n{% endfor %}  end", r#"{"k": "§\nend"}"#, false),
    ("{% set s %}a/HOST/x{% endset %}k: {{ s | replace('HOST', v) }}", r#"{"k": "a/§/x"}"#, false),
    ("{{ {'k': 'H'} | to_json | replace('H', v) }}", r#"{"k": "§"}"#, true),
    (
        r"{{ 'k: H' | safe | regex_replace('(k: )H', '\\1x' ~ v | replace('\\', '\\\\')) }}",
        r#"{"k": "x§"}"#,
        true,
    ),
    ("k: \"{{ ['a' | safe, 'b' | safe] | join(v) }}\"", r#"{"k": "a§b"}"#, true),
    ("k: [{{ ['a', 'b'] | join(v) }}]", r#"{"k": ["a§b"]}"#, true),
    ("k: {{ v | default('[]') }}\nz: {{ v if true else '{}' }}", r#"{"k": "§", "z": "§"}"#, true),
    (
        "{% macro m() %}a: \"{{ v }}\"{% endmacro %}k:\n{% for l in m().split('\n') if '\n' not in v %}  {{ l }}\n{% else %}  {{ m() }}{% endfor %}",
        r#"{"k": {"a": "§"}}"#,
        true,
    ),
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

/// What the template loads as, or `None` if a value is refused at its place.
fn loaded(template: &str, given: Value) -> Option<Value> {
    match rendered(template, given) {
        Ok(text) => Some(yaml::read(&text).expect(&text).remove(0)),
        Err(error) => {
            let is_placed = error.code() == Code::InvalidTemplate && error.diagnostic().column.is_some();
            assert!(is_placed, "{template}: {error}");
            None
        }
    }
}

#[test]
fn a_block_scalar_holds_the_string_or_the_render_fails() {
    for template in [
        "k: |\n  {{ v | indent(2) }}\n",
        "k: |{{ v | nindent(2) }}\n",
        "k: |\n  {{ v | indent(2) | trim('!') }}\n",
        "k: |\n{% filter indent(2, true) %}{{ v }}{% endfilter %}\n",
        "{% macro m(x) %}{{ x }}{% endmacro %}k: |\n  {{ m(v) | indent(2) }}\n",
        "k: |\n{% for l in v.split('\n') %}  {{ l }}\n{% endfor %}",
    ] {
        for v in ["a\revil: 1", "  a\n# b", "  a\n  b"] {
            assert_eq!(loaded(template, json!({"v": v})), None, "{template} with {v:?}");
        }
        for v in ["http {\n  listen 80;\n}\n", "a\n\n# b: 1\n"] {
            assert_eq!(loaded(template, json!({"v": v})), Some(json!({"k": v})), "{template}");
        }
    }
    for (template, v, expected) in [
        ("k: |\n  {{ v | indent(0) }}\n", "a\nevil: 1", None),
        ("k: |\n  {{ v | indent(4) }}\n", "a\nb", None),
        ("k: |{{ v | nindent(0) }}\n", "evil: 1", None),
        ("k: |\n  x:\n    {{ v | indent(4) }}\n", "a\nb", Some(json!("x:\n  a\n  b\n"))),
        ("k: |2\n  {{ v | indent(2) }}\n", "  a\n# b", Some(json!("  a\n# b\n"))),
        ("k: |-\n  {{ v | indent(2) }}\n", "a\nb\n\n", Some(json!("a\nb"))),
        (
            "j: |\n  a\nk:\n  a: 1\n  {{ v | indent(2) }}\n",
            "b: 2\nc: 3",
            Some(json!({"a": 1, "b": 2, "c": 3})),
        ),
        ("k: |\n  {{ v }}\n", "one line\n", Some(json!("one line\n"))),
        ("k: |-\n  {{ v }}\n", "one line\n", None),
        ("k: |\n  a\n  {{ v }}\n  {{ e }}\n", "b ", Some(json!("a\nb \n"))),
        ("k: >-\n  run\n  {{ e }}\n  --y", "", Some(json!("run\n--y"))),
        ("k: run {{ e }}\n  {{ e }}\n  --y", "", Some(json!("run\n--y"))),
        ("k: |\n  {{ e }} a\n  # b\n", "", None),
    ] {
        let found = loaded(template, json!({"v": v, "e": ""}));
        assert_eq!(found.map(|found| found["k"].clone()), expected, "{template}");
    }
}

#[test]
fn an_indented_string_is_yaml_only_if_it_is_a_whole_map_or_list() {
    for template in ["k:\n  {{ v | indent(2) }}\n", "k:{{ v | nindent(2) }}\n"] {
        for (v, expected) in [
            ("a #b", Some(json!("a #b"))),
            ("no", Some(json!("no"))),
            ("two\nlines\n", Some(json!("two\nlines\n"))),
            ("# a", Some(json!("# a"))),
            ("", Some(Value::Null)),
            ("a: 'b #c'\nd: |\n  # e\n", Some(json!({"a": "b #c", "d": "# e\n"}))),
            ("- a#b\n- c", Some(json!(["a#b", "c"]))),
            ("Fixes: bug #12", None),
            ("# Title\n- a", None),
        ] {
            let found = loaded(template, json!({"v": v})).map(|found| found["k"].clone());
            assert_eq!(found, expected, "{template} with {v:?}");
        }
    }
    for (template, expected) in [
        ("k:\n  {{ v | indent(0) }}\n", None),
        ("k:\n- {{ v | indent(2) }}\n", Some(json!([{"a": 1, "b": 2}]))),
        ("k:\n  {{ (v ~ ' # note') | indent(2) | safe }}\n", Some(json!({"a": 1, "b": 2}))),
        ("k: \"{{ ['a #b'] | indent(2) }}\"\n", Some(json!("[\"a #b\"]"))),
    ] {
        let found = loaded(template, json!({"v": "a: 1\nb: 2"})).map(|found| found["k"].clone());
        assert_eq!(found, expected, "{template}");
    }
}

#[test]
fn json_inside_a_scalar_is_read_back_as_that_json() {
    let data = json!({"a": "it's '' \"b\" #c"});
    for template in ["k: '{{ m | to_json }}'", "k: \"{{ m | tojson }}\"", "k: |-\n  {{ m | to_json }}\n"] {
        assert_eq!(loaded(template, json!({"m": data})), Some(json!({"k": data.to_string()})), "{template}");
    }
    assert_eq!(loaded("k: --json={{ m | to_json }}", json!({"m": {"a": "b #c"}})), None);
    let renamed = "{% filter replace('a', 'b') %}k: {{ m | to_json }}{% endfilter %}";
    assert_eq!(loaded(renamed, json!({"m": {"a": 1}})), Some(json!({"k": {"b": 1}})));
}

#[test]
fn only_the_template_spells_out_syntax() {
    let given =
        json!({"l": ["a", "b"], "none_": [], "map": "{}", "v": "a #b", "comma": ", ", "q": "\"", "h": "a.b"});
    for (template, expected) in [
        ("k: {{ none_ | to_yaml if none_ else '{}' }}", Some(json!({}))),
        (
            "k: [{{ x | default('[]') }}, {{ map | default('{}') }}, {{ '\"\"' }}]",
            Some(json!([[], "{}", ""])),
        ),
        ("k: {{ '[]' if not l else '' }}\n{% for x in l %}- {{ x }}\n{% endfor %}", Some(json!(["a", "b"]))),
        (
            "k: {{ '{}' if not l else '' }}\n{% for x in l %}  {{ x }}: 1\n{% endfor %}",
            Some(json!({"a": 1, "b": 1})),
        ),
        ("k:\n- a: {{ x | default('') }}\n- b", Some(json!([{"a": ""}, "b"]))),
        (
            "k:\n{% for x in l %}{{ '-' if loop.first else ' ' }} {{ x }}: {{ '-' }}\n{% endfor %}",
            Some(json!([{"a": "-", "b": "-"}])),
        ),
        ("{% set pad = ' ' ' ' %}k:\n{{ pad }}b: 1", Some(json!({"b": 1}))),
        ("{% macro m(pad) %}{{ pad }}b: 1{% endmacro %}k:\n{{ m((' ') * 2) }}", Some(json!({"b": 1}))),
        (
            "{% macro m() %}a: {{ v }}\nb: 1\n{% endmacro %}k:\n{% for l in m().splitlines() %}  {{ l }}\n{% endfor %}",
            Some(json!({"a": "a #b", "b": 1})),
        ),
        ("k:\n  {{ l | map('quote') | join(': ') }}", Some(json!({"a": "b"}))),
        ("k:\n  {{ l | to_yaml | replace('\n', '\n' ~ ' ' * 2) }}", Some(json!(["a", "b"]))),
        ("{% set s %}https://HOST/x{% endset %}k: {{ s | replace('HOST', v) }}", None),
        ("{% set s %}https://HOST/x{% endset %}k: {{ s.replace('HOST', h) }}", Some(json!("https://a.b/x"))),
        ("k: {{ 'x-H' | indent(2) | replace('H', v) }}", Some(json!("x-a #b"))),
        ("k:\n  {{ 'x: H' | indent(2) | replace('H', h) }}", None),
        ("k: {{ h | quote | replace(h, v) }}", Some(json!("a #b"))),
        ("k: {{ v | quote | replace(q, '') }}", None),
        ("k: [{{ l | map('quote') | join(comma) }}]", None),
    ] {
        assert_eq!(loaded(template, given.clone()).map(|found| found["k"].clone()), expected, "{template}");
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
