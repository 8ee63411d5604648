use kmanifest::Code;
use kmanifest::edit::{Change, EditOptions, edit};
use kmanifest::merge::PatchType;
use kmanifest::schema::Schemas;

use super::{edit_with, edited, fixed};
use crate::support::load;

#[track_caller]
fn assert_edits(cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(before, changes, after)| {
        let found = edited(before, changes).unwrap_or_else(|error| error.to_string());
        (found != *after)
            .then(|| format!("{before:?} with {changes:?}\n  gives {found:?}\n    not {after:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_scalar_keeps_its_style_and_its_comment() {
    assert_edits(&[
        ("a:   x   # c\nb: 1\n", "a=new", "a:   new   # c\nb: 1\n"),
        ("a: 'x'\n", "a=it's", "a: 'it''s'\n"),
        ("a: \"x\"\n", "a=z", "a: \"z\"\n"),
        ("a: x\n", "a=no", "a: \"no\"\n"),
        ("a: x\nb: '1'\n", "a=1.10", "a: '1.10'\nb: '1'\n"),
        ("a: [x, y2]\n", "a[0]=p,q", "a: [\"p,q\", y2]\n"),
        ("a: &x 1\n", "a=2", "a: &x 2\n"),
        ("a: !!str 1\nb: !!int 1\n", "a=2 ; b=x", "a: !!str \"2\"\nb: x\n"),
        ("a: 0440\n", "a=420", "a: 0644\n"),
        ("a: # c\nb:\n", "a=1 ; b=2", "a: 1 # c\nb: 2\n"),
        ("a:\n  long\n  text\n", "a=x", "a:\n  x\n"),
        ("a: | # c\n    one\n    two\n\nb: 1\n", "a=one\nthree\n", "a: | # c\n    one\n    three\n\nb: 1\n"),
        ("a: >-\n  one\n", "a=two", "a: >-\n  two\n"),
        ("a: x # c\n", "a=one\ntwo", "a: |- # c\n  one\n  two\n"),
        ("a: x\n   # c\n", "a=one\ntwo", "a: \"one\\ntwo\"\n   # c\n"),
        ("a: 1", "a=2 ; b=3", "a: 2\nb: 3"),
        ("{a, b}", "a=1", "{a: 1, b}"),
    ]);
}

#[test]
fn a_new_field_follows_its_neighbours() {
    assert_edits(&[
        ("a:\n    b: 1 # c\n# d\ne: 1\n", "a.f.g=1", "a:\n    b: 1 # c\n    f:\n        g: 1\n# d\ne: 1\n"),
        ("a:\n  - x\n", "b=[p]", "a:\n  - x\nb:\n  - p\n"),
        ("a:\n- x\n", "b=[{p: 1, q: 2}]", "a:\n- x\nb:\n- p: 1\n  q: 2\n"),
        ("a:\n- 'x'\n", "a[1]=z", "a:\n- 'x'\n- 'z'\n"),
        ("a:\n- { p: 1 }\n", "a[1].p=2", "a:\n- { p: 1 }\n- { p: 2 }\n"),
        ("a: {b: 1}\n", "a.c.d=x", "a: {b: 1, c: {d: x}}\n"),
        ("a: {} # c\n", "a.b=1", "a: # c\n  b: 1\n"),
        ("a: |+\n  x\n\n", "b=1", "a: |+\n  x\n\nb: 1\n"),
        (
            "metadata:\n  name: a\n",
            "metadata.labels.a.io/b=1",
            "metadata:\n  name: a\n  labels:\n    a.io/b: \"1\"\n",
        ),
        ("{\"a\":1}", "b.c=x", "{\"a\":1,\"b\":{\"c\":\"x\"}}"),
        (
            "{\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}\n",
            "c=[x]",
            "{\n\t\"a\": {\n\t\t\"b\": 1\n\t},\n\t\"c\": [\n\t\t\"x\"\n\t]\n}\n",
        ),
        ("{\n  a: \"x\", # c\n}\n", "b=z", "{\n  a: \"x\", # c\n  b: \"z\",\n}\n"),
    ]);
}

#[test]
fn a_deletion_takes_only_its_own_lines() {
    assert_edits(&[
        ("# top\na: 1 # own\n# b\nb: 2\n", "-a", "# top\n# b\nb: 2\n"),
        ("a: 1\nb:\n  c: 1\n\nd: 1\n", "-b", "a: 1\n\nd: 1\n"),
        ("a:\n- b: 1\n  c: 2\n", "-a[0].b", "a:\n- c: 2\n"),
        ("a: # c\n  b: 1\nd: 1\n", "-a.b", "a: {} # c\nd: 1\n"),
        ("a:\n- x\nd: 1\n", "-a[0]", "a: []\nd: 1\n"),
        ("a: [p, q, r]\n", "-a[2] ; -a[0]", "a: [q]\n"),
        ("a: 1\nb: 2\na: 3\n", "-a", "b: 2\n"),
        ("{\n  \"a\": 1,\n  \"b\": 2\n}\n", "-b", "{\n  \"a\": 1\n}\n"),
        ("a: 1\nb: 2", "-b", "a: 1"),
        ("l:\n- name: a # c\n  b: 1\n", "-l[0] ; l[0]={name: z, b: 2}", "l:\n- name: z\n  b: 2\n"),
        ("l:\n- name: a # c\n  b: 1\n", "l[0].name=z ; l[0].b=2", "l:\n- name: z # c\n  b: 2\n"),
    ]);
}

#[test]
fn an_item_keeps_its_comments_wherever_a_patch_puts_it() {
    let head = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n";
    let (a, b) = ("  # first\n  - name: a # one\n", "  # second\n  - name: 'b'\n    image: old # two\n");
    let before = format!("{head}{a}{b}");
    let moving = "[{op: move, from: /spec/containers/1, path: /spec/containers/0}]";
    assert_edits(&[
        (&before, moving, &format!("{head}{b}{a}")),
        (
            &before,
            "{spec: {containers: [{name: c}, {name: b, image: new}]}}",
            &format!("{head}  - name: c\n{a}{}", b.replace("old", "new")),
        ),
    ]);
}

#[test]
fn typed_text_gets_the_type_of_its_field() {
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n";
    for (change, line) in [
        ("spec.hostname=1.10", "hostname: \"1.10\""),
        ("spec.hostname='x'", "hostname: x"),
        ("spec.hostname={a} #b", "hostname: \"{a} #b\""),
        ("spec.hostname=", "hostname: \"\""),
        ("spec.priority=3", "priority: 3"),
        ("spec.hostIPC=yes", "hostIPC: true"),
        ("spec.nodeSelector={on: 1.10}", "nodeSelector:\n    \"on\": \"1.10\""),
        ("spec.containers=[{args: [no], tty: no}]", "containers:\n  - args:\n    - \"no\"\n    tty: false"),
        ("spec.priority=${RANK}", "priority: ${RANK}"),
        ("spec.novel=NO", "novel: \"NO\""),
        ("spec.novel=1.5", "novel: 1.5"),
    ] {
        assert_eq!(edited(pod, change).unwrap(), format!("{pod}  {line}\n"));
    }
    let warnings = edit_with(pod, "spec.hostnme=a", &EditOptions::default()).unwrap().warnings;
    assert_eq!(warnings[0].help.as_deref(), Some("did you mean `hostname`?"));
}

#[test]
fn a_number_that_is_given_in_octal_is_written_so() {
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  volumes:\n  - name: v\n    secret:";
    let set = "spec.volumes[0].secret.defaultMode=0440";
    for (before, change, after) in [
        ("\n      optional: true", set, "\n      optional: true\n      defaultMode: 0440"),
        (" {optional: true}", set, " {optional: true, defaultMode: 0440}"),
        (" {defaultMode: 420}", set, " {defaultMode: 0440}"),
        ("\n      defaultMode: # c", set, "\n      defaultMode: 0440 # c"),
        ("", "spec.volumes[0].secret.defaultMode=288", "\n      defaultMode: 288"),
        ("", "spec.volumes[0].secret.items=[{mode: 0o400}]", "\n      items:\n      - mode: 0o400"),
        ("", "spec.volumes[0].secret.secretName=0440", "\n      secretName: \"0440\""),
    ] {
        assert_edits(&[(&format!("{pod}{before}\n"), change, &format!("{pod}{after}\n"))]);
    }
    assert_edits(&[
        (
            "a: 1\n",
            "defaultMode=0440 ; port=288 ; zip=0440",
            "a: 1\ndefaultMode: 0440\nport: 288\nzip: \"0440\"\n",
        ),
        ("{\"a\": 1}", "defaultMode=0440", "{\"a\": 1, \"defaultMode\": 288}"),
    ]);

    let file = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  volumes:\n  - name: v\n";
    let patched = format!("{file}    secret:\n      defaultMode: 0440\n");
    let patch =
        Change::Patch(load(patched.as_str()).into_manifests().unwrap().remove(0), PatchType::Strategic);
    let edited = edit(file.as_bytes(), &[patch], &EditOptions::default(), &Schemas::default()).unwrap();
    assert_eq!(String::from_utf8(edited.content).unwrap(), patched);
}

/// With no line break after it, a last block scalar has one for kubectl and none for kustomize.
#[test]
fn a_block_scalar_neither_leaves_nor_reaches_an_end_with_no_line_break() {
    assert_edits(&[
        ("a: 1\nb: |\n  x", "c=2", "a: 1\nc: 2\nb: |\n  x"),
        ("a:\n  b: >\n    x", "a.c=1 ; d=2", "d: 2\na:\n  c: 1\n  b: >\n    x"),
        ("a:\n- b: |\n    x", "a[0].c=1", "a:\n- c: 1\n  b: |\n    x"),
        ("a: |\n  x\nb: 1", "-b", "a: |\n  x\n"),
        ("a: |\r\n  x\r\nb: |\r\n  x", "-b", "a: |\r\n  x\r\n"),
        ("a: 1", "b=x\ny\n", "a: 1\nb: |\n  x\n  y\n"),
        ("a: |\n  x", "a=y\n", "a: |\n  y\n"),
        ("a: |-\n  x", "b=1", "a: |-\n  x\nb: 1"),
        ("a: |\n  x\n# c", "b=1", "a: |\n  x\nb: 1\n# c"),
        ("a: |\n  x\n---", "b=1", "a: |\n  x\nb: 1\n---"),
    ]);
    let refusal = edited("a:\n- |\n  x", "a[1]=z").unwrap_err();
    assert!(
        refusal.to_string().contains("a[0]: the edit would change the value that kustomize reads"),
        "{refusal}"
    );

    let pod = "apiVersion: v1\nknd: Pod\nmetadata: {name: p}\nspec:\n  image: a\n  containers:\n  - name: a\n    args:\n    - |\n      x";
    assert_eq!(fixed(pod), pod.replace("knd", "kind"));
    assert!(fixed(&format!("{pod}\n")).ends_with("      x\n    image: a\n"));
}

#[test]
fn what_would_change_something_else_is_refused() {
    let shared = "a: &x\n  b: 1\nc: *x\n";
    for (text, changes, words) in [
        (shared, "a.b=2", "c.b: this field shares its text"),
        (shared, "c.b=2", "c.b: this field shares its text"),
        (shared, "-a", "an alias with no anchor"),
        ("a: &x {b: 1}\nc: {<<: *x, d: 1}\n", "-c.b", "c.b: this field shares its text"),
        ("a: 1\nsops: {mac: x}\n", "a=2", "SOPS"),
        ("a: 1\n---\nb: [\n", "a=2", "line 3"),
        ("apiVersion: v1\nkind: Pod\n", "spec.priority=", "takes an integer"),
        ("a: x\n", "a.b=1", "needs a map here"),
        ("a: [x]\n", "a[2]=1", "the next index is `[1]`"),
        ("a: [{name: x}]\n", "a[name=z].b=1", "nothing here matches"),
    ] {
        let error = edited(text, changes).unwrap_err().to_string();
        assert!(error.contains(words), "{changes}: {error}");
    }
    assert_edits(&[
        (shared, "a.b=2 ; c.b=2", "a: &x\n  b: 2\nc: *x\n"),
        ("a: &x 1\nc: *x\n", "a=2 ; c=2", "a: &x 2\nc: *x\n"),
        ("a: &x 1\nc: *x\n", "c=2", "a: &x 1\nc: 2\n"),
        ("a: &x {b: 1}\nc:\n  <<: *x\n", "c.b=2", "a: &x {b: 1}\nc:\n  <<: *x\n  b: 2\n"),
    ]);
}

#[test]
fn a_change_goes_to_the_one_object_that_it_fits() {
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: a, labels: {tier: web}}\n";
    let deployment = "- {apiVersion: apps/v1, kind: Deployment, metadata: {name: b}}\n";
    let file = format!("{service}---\nkind: List\nitems:\n{deployment}");
    let changed = |changes: &str, pick: fn(&mut EditOptions)| {
        let mut options = EditOptions::default();
        pick(&mut options);
        let changed = edit_with(&file, changes, &options).map_err(|error| error.code())?.changed;
        Ok(changed.into_iter().filter_map(|id| id.name).collect::<String>())
    };
    assert_eq!(changed("spec.replicas=2", |_| {}), Ok("b".into()));
    assert_eq!(changed("metadata.name=c", |_| {}), Err(Code::EditRefused));
    assert_eq!(changed("-metadata.name", |_| {}), Err(Code::EditRefused));
    assert_eq!(changed("Service:metadata.name=c", |_| {}), Ok("a".into()));
    assert_eq!(changed("metadata.labels.tier=c", |it| it.all = true), Ok("ab".into()));
    assert_eq!(changed("metadata.name=c", |it| it.kind = Some("deployment".into())), Ok("b".into()));
    assert_eq!(changed("metadata.name=c", |it| it.selector = Some("tier=web".into())), Ok("a".into()));
    assert_eq!(changed("metadata.name=c", |it| it.name = Some("z".into())), Err(Code::NoObjects));
}

#[test]
fn a_file_is_saved_as_it_was() {
    let (before, after) =
        ("# é😀\na: 😀 # x\n---\nb: [😀, 1]\n", "# é😀\na: 😀 # x\nc: é\n---\nb: [😀, 2]\n");
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| {
            format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.bytes().map(|byte| if byte == b'x' { 0xE9 } else { byte }).collect(),
    ];
    for form in forms {
        let changes = "b[1]=2 ; {a: 😀, c: é}";
        let (first, second) = changes.split_once(" ; ").unwrap();
        let once = edit_with(form(before), first, &EditOptions::default()).unwrap().content;
        assert_eq!(once, form(&after.replace("c: é\n", "")));
        let (one, _) = before.split_once("---").unwrap();
        let grown = edit_with(form(one), second, &EditOptions::default()).unwrap().content;
        assert_eq!(grown, form(after.split_once("---").unwrap().0));
    }
}
