//! Manifest templates.

mod ansible;
mod scalars;
mod strings;

use kmanifest::template::{Template, TemplateOptions, Values, render};
use kmanifest::{Code, Error, yaml};
use serde_json::{Value, json};

use crate::support::{load, options};

fn values(map: Value) -> Values {
    let mut values = Values::default();
    values.merge(map).unwrap();
    values
}

fn rendered(text: impl Into<Vec<u8>>, map: Value) -> Result<String, Error> {
    render(&[Template::new("app.yaml", text)], &values(map), &TemplateOptions::default())
}

fn of_files(files: &[(&str, &str)]) -> Result<String, Error> {
    let templates: Vec<_> = files.iter().map(|(name, text)| Template::new(*name, *text)).collect();
    render(&templates, &values(json!({"name": "shop"})), &TemplateOptions::default())
}

#[test]
fn filters_and_values_print_as_yaml_reads_them() {
    let given =
        json!({"on": true, "no": null, "list": ["a", 1], "map": {"z": "NO", "a": [1]}, "s": "é\n\"x\""});
    for (template, expected) in [
        ("[{{ on }}, {{ no }}, {{ list }}, {{ 7 / 2 }}]", r#"[true, null, ["a",1], 3.5]"#),
        ("{{ on | string }} {{ list | tojson }}", r#"true ["a",1]"#),
        ("{% for key, _ in map.items() %}{{ key.upper() }}{% endfor %} {{ map.get('b', 2) }}", "ZA 2"),
        ("{{ map | to_yaml }}", "z: \"NO\"\na:\n- 1"),
        ("{{ map | to_yaml | indent(2) }}", "z: \"NO\"\n  a:\n  - 1"),
        (
            "{{ s | indent(width=1, first=true) | safe }} {{ [on, 1, 'a'] | join('-') }}",
            " é\n \"x\" true-1-a",
        ),
        ("k:{{ map | to_yaml | nindent(2) }}", "k:\n  z: \"NO\"\n  a:\n  - 1"),
        (
            "[{{ map | to_json }}, {{ s | quote }}, {{ 1 | quote }}]",
            r#"[{"z":"NO","a":[1]}, "é\n\"x\"", "1"]"#,
        ),
        ("{{ 'é' | b64encode }} {{ 'w6k=' | b64decode }} {{ 5432 | b64encode }}", "w6k= é NTQzMg=="),
        ("{{ absent | default('<a&b>') }}{{ 'x' if not on }}\n", "<a&b>\n"),
    ] {
        assert_eq!(rendered(template, given.clone()).as_deref(), Ok(expected), "{template}");
    }
}

#[test]
fn any_value_comes_through_to_yaml_and_to_json_unchanged() {
    let texts = ["yes", "a: b", "x\n\n", " x\ny", "\u{85}\u{2028}\u{7F}", "{{ a }}", "", "#", "010"];
    let ending_in = |last| json!({"texts": texts, "numbers": [1, 0.5, -9007199254740993_i64], "last": last});
    for template in [
        "v:{{ v | to_yaml | nindent(2) }}\n",
        "v:\n  {{ v | to_yaml | indent(2) }}\n",
        "v: {{ v | to_json }}",
    ] {
        for value in ["x\ny", "x\n", "x\n\n"].map(ending_in) {
            let text = rendered(template, json!({"v": value})).unwrap();
            assert_eq!(yaml::read(&text).unwrap(), [json!({"v": value})], "{text}");
        }
    }
}

#[test]
fn an_undefined_variable_names_the_template_and_the_line() {
    for (use_of_it, name) in [
        ("{{ image.tag }}", "image.tag"),
        ("{{ namespace }}", "namespace"),
        ("{% if debug %}{% endif %}", "debug"),
        ("{% for port in ports %}{% endfor %}", "ports"),
        ("{{ password | b64encode }}", "password"),
        ("{{ labels | to_yaml | indent(2) }}", "labels"),
        ("{{ 'a' ~ suffix }}", "suffix"),
        ("{{ script | indent(2) }}", "script"),
        ("{{ ['a', host] | join(',') }}", "host"),
        ("{{ title | escape }}", "title"),
        ("{{ flag | bool }}", "flag"),
        ("{{ token | mandatory }}", "token"),
        ("{{ {} | combine(extra) }}", "extra"),
        ("{{ hosts | join(',') }}", "hosts"),
    ] {
        let error = rendered(format!("a: 1\nb: {use_of_it}\n"), json!({"image": {}})).unwrap_err();
        let shown = error.to_string();
        assert_eq!(error.code(), Code::UndefinedVariable, "{shown}");
        assert!(shown.starts_with("app.yaml:2:") && shown.contains(name), "{use_of_it}: {shown}");
    }
}

#[test]
fn errors_hold_no_value() {
    for template in
        ["{{ pin // 0 }}", "{{ word | b64decode }}", "{{ word | int }}", "{{ word + pin }}", "{{ word() }}"]
    {
        let error = rendered(template, json!({"pin": 314159, "word": "hunter2!"})).unwrap_err();
        let shown = format!("{error} {error:?}");
        assert!(
            error.code() == Code::InvalidTemplate && !shown.contains("314159") && !shown.contains("hunter2"),
            "{shown}"
        );
    }
    for template in [
        "{% include word %}",
        "{{ word | from_json }}",
        "{{ 1 | to_yaml(**{word: 1}) }}",
        "{{ 1 | regex_search(word ~ '(') }}",
    ] {
        let error = rendered(template, json!({"word": "hunter2"})).unwrap_err();
        assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
    }
    assert!(!Values::default().set("hunter2").unwrap_err().to_string().contains("hunter2"));
}

#[test]
fn a_later_value_wins() {
    let mut values = values(json!({"a": {"kept": 1, "list": [1, 2], "over": 1}}));
    values.merge(json!({"a": {"list": [3], "over": 2}})).unwrap();
    for assignment in
        ["a.over=3", "a.list[1]=true", "tag=1.10", "zip=007", r#"l["a.b/c=d"]=x=y,z"#, "none=null", "e="]
    {
        values.set(assignment).unwrap();
    }
    values.set_string("port=80").unwrap();
    values.set_json("ratio=[0.5]").unwrap();
    let template = Template::new("t", "{{ [a, tag, zip, l, e, port, ratio] }}");
    let expected = r#"[{"kept":1,"list":[3,true],"over":3},"1.10","007",{"a.b/c=d":"x=y,z"},"","80",[0.5]]"#;
    assert_eq!(render(&[template], &values, &TemplateOptions::default()).unwrap(), expected);
    for wrong in ["a.list[9]=1", "tag.x=1", "a[*]=1", "=1", "a"] {
        assert_eq!(values.set(wrong).unwrap_err().code(), Code::InvalidArgument, "{wrong}");
    }
    assert_eq!(values.merge(json!([1])).unwrap_err().code(), Code::InvalidArgument);
}

#[test]
fn other_delimiters_leave_braces_alone() {
    let options = options!(TemplateOptions {
        variable_delimiters: "[[ ]]".into(),
        block_delimiters: "[% %]".into(),
        trim_blocks: true
    });
    let template = [Template::new("t", "[% if true %]\n{{ $labels.pod }} of [[ name ]]\n[% endif %]\n")];
    let values = values(json!({"name": "shop"}));
    assert_eq!(render(&template, &values, &options).unwrap(), "{{ $labels.pod }} of shop\n");
    for wrong in ["[[", "{% %}"] {
        let options = options!(TemplateOptions { variable_delimiters: wrong.into() });
        assert_eq!(render(&template, &values, &options).unwrap_err().code(), Code::InvalidArgument);
    }
}

#[test]
fn a_template_reads_alike_however_it_is_saved() {
    let windows = "\u{FEFF}a: {{ 'é' }}\r\nb: 2\r\n";
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes().to_vec(), utf16] {
        assert_eq!(rendered(bytes, json!({})).unwrap(), "a: é\nb: 2\n");
    }
    let error = rendered(b"a: 1\nb: \xE9\n".as_slice(), json!({})).unwrap_err();
    assert_eq!((error.code(), error.diagnostic().line), (Code::Encoding, Some(2)));
}

#[test]
fn includes_are_found_nearby_and_blamed_themselves() {
    let main = ("deploy/web/app.j2", "{% include '_near.j2' %} {% include '_above.j2' %}");
    let above = ("deploy/_above.j2", "{% include './web/../web/_near.j2' %}");
    assert_eq!(of_files(&[main, above, ("deploy/web/_near.j2", "{{ name }}")]).unwrap(), "shop shop");
    let error = of_files(&[main, above, ("deploy/web/_near.j2", "\n{{ nome }}")]).unwrap_err();
    assert!(error.to_string().starts_with("deploy/web/_near.j2:2:4: "), "{error}");
    assert!(of_files(&[main]).unwrap_err().diagnostic().help.as_ref().unwrap().contains("pass its file"));
    assert_eq!(of_files(&[above]).unwrap_err().code(), Code::InvalidArgument);
}

#[test]
fn findings_on_a_stream_name_the_template_of_each_document() {
    let stream =
        of_files(&[("a.j2", "---\nkind: [\n--- # next\n\nkind: ["), ("empty.j2", "\n"), ("b.j2", "kind: [")]);
    let loaded = load(stream.unwrap());
    let sources: Vec<_> = loaded.diagnostics().map(|found| found.source.as_deref().unwrap()).collect();
    assert_eq!(sources, ["a.j2", "a.j2", "b.j2"]);
    for comment in ["https://example.com/a.yaml", "the old chart", ""] {
        assert_eq!(load(format!("# Source: {comment}\nkind: [")).diagnostics().next().unwrap().source, None);
    }
}

#[test]
fn a_method_refuses_an_undefined_argument() {
    for call in ["','.join([nope])", "'a'.replace('a', nope)", "{}.get('a', nope)"] {
        let error = rendered(format!("{{{{ {call} }}}}"), json!({})).unwrap_err();
        assert_eq!(error.code(), Code::UndefinedVariable, "{call}: {error}");
    }
}

#[test]
fn the_format_method_is_refused_since_no_limit_bounds_its_width() {
    let error = rendered("{{ '{:9000000000}'.format(1) }}", json!({})).unwrap_err();
    assert!(error.code() == Code::InvalidTemplate && error.to_string().contains("use the filter"), "{error}");
}

#[test]
fn a_runaway_template_meets_a_limit() {
    let doubled = format!("{{% set a = [1] %}}{}{{{{ a | to_json }}}}", "{% set a = [a, a] %}".repeat(60));
    for template in [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}".to_owned(),
        "{{ 'x' * 90000000 }}".to_owned(),
        "{{ 'x' | nindent(9000000000) }}".to_owned(),
        "{% set a = 'x' * 900000 %}{{ a.replace('x', a) }}".to_owned(),
        "{% set a = 'x' * 900000 %}{{ a.join(range(99999)) }}".to_owned(),
        "{{ '%9000000000s' | format(1) }}".to_owned(),
        "{{ [[1]] | to_nice_json(9000000000) }}".to_owned(),
        "{% set a = 'x' * 90000 %}{{ a | regex_replace('x', a) }}".to_owned(),
        "{% set a = 'x' * 900000 %}{% for b in range(999) %}{{ a }}{% endfor %}".to_owned(),
        format!("{{% set a = '' %}}{}", "{% set a %}{{ a }}{{ a }}{% endset %}".repeat(60)),
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}".to_owned(),
        "{% include 'app.yaml' %}".to_owned(),
        format!("{{{{ {}1 }}}}", "a + ".repeat(50_000)),
        format!("{{{{ {}a }}}}", "not ".repeat(50_000)),
        format!("{{{{ {} }}}}", "[".repeat(50_000)),
        format!("{{% if a %}}{}{{% endif %}}", "{% elif a %}".repeat(50_000)),
        format!("{{% set a = 1 %}}{}", "{% set a = [a] %}".repeat(50_000)),
        doubled,
    ] {
        let options = options!(TemplateOptions { max_steps: 100_000 });
        let error = render(&[Template::new("app.yaml", template.as_str())], &Values::default(), &options)
            .unwrap_err();
        assert_eq!(error.code(), Code::LimitExceeded, "{template:.60}: {error}");
    }
}
