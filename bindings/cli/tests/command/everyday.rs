//! `query`, `template` and `completions`.

use std::process::Command;

use serde_json::json;

use crate::run;

const TEMPLATE: &str = "template examples/template -f examples/template.values.yaml";

#[test]
fn a_query_prints_its_matches() {
    assert_eq!(run("query {.kind} examples/shop/storefront.yaml", "").out, "Deployment\nService\n");
    assert_eq!(
        run("query $..ports examples/shop --first", "").out,
        "[{\"name\":\"http\",\"containerPort\":8080}]\n"
    );
    assert_eq!(
        run("query $[-1].spec.ports[0].port examples/shop --slurp --only -o json", "").json(),
        json!([80])
    );
    let nothing = run("query $.status examples/shop -o json", "");
    assert_eq!((nothing.status, nothing.json()), (0, json!([])));
    let several = run("query $.kind examples/shop --only", "");
    assert_eq!((several.status, &*several.out, several.err.contains("found 5")), (1, "", true));
    assert_eq!(run("query $[ examples/shop", "").status, 2);
}

#[test]
fn a_query_that_is_a_template_prints_its_text() {
    let query = |rest: &str| run(&format!("query {rest} examples/shop/storefront.yaml"), "");
    assert_eq!(query("{.kind}/{.apiVersion}").out, "Deployment/apps/v1\nService/v1\n");
    assert_eq!(query(r#"{range[*]}{.kind}{"\n"}{end} --slurp"#).out, "Deployment\nService\n");
    assert_eq!(query("{.kind}/{.apiVersion} --first").out, "Deployment\n");
    assert_eq!(query("kind={.kind} -o json").json(), json!(["Deployment", "Service"]));
    let outside = query("{.kind}:{.spec.ports[5]}");
    assert_eq!((&*outside.out, outside.err.contains("error[out-of-range]")), ("", true));
}

#[test]
fn a_query_sees_secrets_only_when_asked() {
    let secret = "{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}";
    assert_eq!(run("query $..a -", secret).out, "*******\n");
    assert_eq!(run("query $..a - --show-secrets", secret).out, "hunter2\n");
}

#[test]
fn a_rendered_template_pipes_into_the_other_commands() {
    let rendered = run(&format!("{TEMPLATE} --set replicas=3 --set image.tag=2.10"), "");
    assert_eq!(
        run("validate -", &rendered.out).out,
        "2 objects: 2 valid, 0 invalid, 0 skipped\n",
        "{}",
        rendered.err
    );
    assert_eq!(run("query $..image -", &rendered.out).out, "registry.example/shop/storefront:2.10\n");
    let with_defaults = run(&format!("{TEMPLATE} --defaults - -o json"), "{replicas: 5, name: other}").json();
    assert_eq!(
        (&with_defaults[0]["spec"]["replicas"], &with_defaults[0]["metadata"]["name"]),
        (&json!(5), &json!("storefront"))
    );
}

#[test]
fn a_failed_template_prints_its_place_and_nothing_else() {
    let undefined = run("template examples/template --set name=a", "");
    assert_eq!((undefined.status, &*undefined.out), (1, ""));
    assert!(undefined.err.contains("examples/template/app.yaml.j2:17:"), "{}", undefined.err);
    let broken = run(&format!("{TEMPLATE} -f -"), "password: 'hunter2");
    assert_eq!((broken.status, &*broken.out, broken.err.contains("hunter2")), (1, "", false));
    assert_eq!(run(&format!("{TEMPLATE} -f absent.yaml"), "").status, 2);
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let script = run("completions bash", "").out;
    for (words, expected) in [("valid", "validate"), ("query --sl", "--slurp"), ("validate -o sa", "sarif")] {
        let ask = format!(
            "COMP_WORDS=(kmanifest {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _kmanifest kmanifest \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        let mut bash = Command::new("bash");
        let answer = crate::finish(crate::piped(&mut bash), &format!("{script}\n{ask}\n"));
        assert_eq!(answer.out.trim(), expected, "{}", answer.err);
    }
}
