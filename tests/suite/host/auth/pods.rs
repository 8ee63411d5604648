//! What a Pod adds to a kubeconfig.

use std::fs;

use super::*;

#[tokio::test]
async fn a_pod_fills_in_for_an_empty_kubeconfig_and_for_a_missing_namespace() {
    let (server, folder) = (echo_server(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    for (name, text) in [("ca.crt", server.certificate()), ("token", "pod"), ("namespace", "mounted\n")] {
        fs::write(path(name), text).unwrap();
    }
    let in_pod = |file: &str, pod_namespace: &str| {
        fs::write(path("config"), file).unwrap();
        let mut options = with_variables(&[
            ("KUBERNETES_SERVICE_HOST", "127.0.0.1"),
            ("KUBERNETES_SERVICE_PORT", &server.address().port().to_string()),
            ("KUBECONFIG", path("config").to_str().unwrap()),
            ("POD_NAMESPACE", pod_namespace),
        ]);
        options.service_account_folder = Some(folder.path().into());
        options
    };
    let reach = async |options: ConnectOptions| {
        let transport = connect(&options).await;
        format!("{} in {}", get(&transport, "/").await.unwrap(), transport.namespace().unwrap_or("none"))
    };
    let own = kubeconfig(cluster_of(&server), json!({"token": "own"}));
    let mut placed = own.clone();
    placed["contexts"][0]["context"]["namespace"] = "default".into();
    let only_a_namespace = "{current-context: a, contexts: [{name: a, context: {namespace: shop}}]}";
    for (file, variable, expected) in [
        ("", "", "Bearer pod in mounted"),
        (
            "{apiVersion: v1, kind: Config, clusters: null, current-context: ''}",
            "given",
            "Bearer pod in given",
        ),
        (only_a_namespace, "given", "Bearer pod in shop"),
        (&own.to_string(), "", "Bearer own in mounted"),
        (&own.to_string(), "given", "Bearer own in given"),
        (&placed.to_string(), "given", "Bearer own in default"),
    ] {
        assert_eq!(reach(in_pod(file, variable)).await, expected, "{file}");
    }
    let mut options = in_pod("", "given");
    options.kubeconfig_value = Some(own.clone());
    assert_eq!(reach(options).await, "Bearer own in none");

    let mut options = in_pod("", "");
    (options.kubeconfig, options.server) = (Some(path("config")), Some(server.url()));
    options.certificate_authority = Some(path("ca.crt"));
    assert_eq!(reach(options).await, " in mounted");

    let mut options = in_pod("", "");
    options.context = Some("staging".into());
    assert_refused(&options, Code::InvalidCredentials, "no context `staging`").await;
    assert_refused(&in_pod("current-context: gone", ""), Code::InvalidCredentials, "no context `gone`").await;
    assert_refused(&in_pod("current-context: 2024", ""), Code::InvalidCredentials, "not a string").await;
    let only_a_user = kubeconfig(json!({}), json!({"as": "bob"})).to_string();
    assert_refused(&in_pod(&only_a_user, ""), Code::InvalidCredentials, "`server`").await;

    let without_its_file = in_pod("", "");
    fs::remove_file(path("config")).unwrap();
    assert_refused(&without_its_file, Code::InvalidCredentials, "there is no kubeconfig at").await;

    fs::remove_file(path("token")).unwrap();
    assert_refused(&in_pod("", ""), Code::InvalidCredentials, "no current context").await;
    assert_eq!(reach(in_pod(&own.to_string(), "given")).await, "Bearer own in none");
}
