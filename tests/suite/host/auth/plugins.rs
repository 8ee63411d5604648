use std::fs;

use kmanifest::cluster::TransportErrorKind;

use super::*;

/// The script finds `folder` in `$FOLDER`.
fn plugin(script: &str, folder: &std::path::Path) -> Value {
    json!({"exec": {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "sh",
        "args": ["-c", script, SECRET],
        "env": [{"name": "FOLDER", "value": folder}],
        "interactiveMode": "Never",
        "provideClusterInfo": true,
    }})
}

#[tokio::test]
async fn a_plugin_runs_once_and_again_when_its_token_expires_or_is_refused() {
    let (server, folder) = (echo_server(), tempfile::tempdir().unwrap());
    let answer =
        |status: Value| fs::write(folder.path().join("answer"), json!({"status": status}).to_string());
    let runs = || fs::read_to_string(folder.path().join("runs")).unwrap();
    let script = r#"echo "$KUBERNETES_EXEC_INFO" >> "$FOLDER/runs"; cat "$FOLDER/answer""#;
    answer(json!({"token": "a", "expirationTimestamp": "2001-01-01T00:00:00Z"})).unwrap();
    let transport = connect(&with_value(cluster_of(&server), plugin(script, folder.path()))).await;
    let info: Value = serde_json::from_str(&runs()).unwrap();
    assert_eq!(info["spec"], json!({"interactive": false, "cluster": cluster_of(&server)}));

    answer(json!({"token": "b", "expirationTimestamp": "2999-01-01T00:00:00Z"})).unwrap();
    let (first, second) = tokio::join!(get(&transport, "/"), get(&transport, "/"));
    assert_eq!([first.unwrap(), second.unwrap()], ["Bearer b"; 2]);
    answer(json!({"token": "c"})).unwrap();
    assert_eq!(get(&transport, "/401").await.unwrap(), "Bearer b");
    assert_eq!(get(&transport, "/401").await.unwrap(), "Bearer c");
    assert_eq!(runs().lines().count(), 3);

    answer(json!(SECRET)).unwrap();
    assert_eq!(get(&transport, "/").await.unwrap_err().kind, TransportErrorKind::Credentials);
}

#[tokio::test]
async fn a_failed_plugin_is_named_and_its_output_is_not_shown() {
    let (server, folder) = (echo_server(), tempfile::tempdir().unwrap());
    let absent = json!({"exec": {"command": folder.path().join("absent"), "installHint": "get it\nfrom us"}});
    for (user, words) in [
        (plugin("echo hunter2; exit 3", folder.path()), "`sh` failed (exit status: 3)"),
        (plugin(r#"echo '{"status": {"token": "hunter2"'"#, folder.path()), "printed no"),
        (plugin("echo 'status: {token: a, expirationTimestamp: hunter2}'", folder.path()), "printed no"),
        (plugin("true", folder.path()), "printed no"),
        (absent, "get it from us"),
    ] {
        assert_refused(&with_value(cluster_of(&server), user), Code::InvalidCredentials, words).await;
    }
}
