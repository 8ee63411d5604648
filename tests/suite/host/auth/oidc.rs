//! The renewal of an ID token, against an issuer of the tests' own.

use std::sync::{Arc, Mutex};

use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use kmanifest::cluster::TransportErrorKind;

use super::*;

const FAR_OFF: u64 = 99_999_999_999;

fn id_token(expiry: u64) -> String {
    format!("e30.{}.{SECRET}", URL_SAFE_NO_PAD.encode(json!({"exp": expiry}).to_string()))
}

/// Gives `answers` to the requests for a token, and notes the `Authorization` header and the form of each.
fn issuer(scheme: &'static str, answers: Vec<(u16, Value)>) -> (HttpServer, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let notes = asked.clone();
    let server = HttpServer::start(move |request, out| {
        if request.path == "/realm/.well-known/openid-configuration" {
            let endpoint = format!("{scheme}://{}/token", request.header("host"));
            return reply(out, 200, &[], &json!({"token_endpoint": endpoint}).to_string());
        }
        let mut notes = notes.lock().unwrap();
        let (status, body) = &answers[notes.len()];
        notes.push(format!("{}|{}", request.header("authorization"), request.body));
        reply(out, *status, &[], &body.to_string())
    });
    (server.unwrap(), asked)
}

async fn with_expired_token(api: &HttpServer, issuer: &HttpServer, trusted: &HttpServer) -> HttpsTransport {
    let config = json!({
        "id-token": id_token(1),
        "refresh-token": "hunter2-a",
        "client-id": "shop",
        "client-secret": SECRET,
        "idp-issuer-url": format!("{}/realm/", issuer.url()),
        "idp-certificate-authority-data": STANDARD.encode(trusted.certificate()),
    });
    connect(&with_value(cluster_of(api), json!({"auth-provider": {"name": "oidc", "config": config}}))).await
}

#[tokio::test]
async fn an_expired_token_is_renewed_once_with_the_latest_refresh_token() {
    let answers = vec![
        (200, json!({"id_token": id_token(2), "refresh_token": "hunter2-b"})),
        (401, Value::Null),
        (200, json!({"id_token": id_token(FAR_OFF)})),
    ];
    let (api, (issuer, asked)) = (echo_server(), issuer("https", answers));
    let transport = with_expired_token(&api, &issuer, &issuer).await;
    assert_eq!(get(&transport, "/").await.unwrap(), format!("Bearer {}", id_token(2)));
    let (first, second) = tokio::join!(get(&transport, "/"), get(&transport, "/"));
    let renewed = format!("Bearer {}", id_token(FAR_OFF));
    assert_eq!([first.unwrap(), second.unwrap()], [renewed.as_str(); 2]);

    let (login, grant) = (STANDARD.encode("shop:hunter2"), "grant_type=refresh_token&refresh_token=hunter2");
    let expected = [
        format!("Basic {login}|{grant}-a"),
        format!("Basic {login}|{grant}-b"),
        format!("|{grant}-b&client_id=shop&client_secret=hunter2"),
    ];
    assert_eq!(*asked.lock().unwrap(), expected);
}

#[tokio::test]
async fn a_failed_renewal_says_why_and_no_secret_goes_to_an_issuer_in_doubt() {
    let api = echo_server();
    for (scheme, is_trusted, status, words, requests) in [
        ("https", true, 400, "status 400", 2),
        ("https", true, 200, "no new one", 1),
        ("https", false, 200, "not trusted", 0),
        ("http", true, 200, "no `https` URL", 0),
    ] {
        let (issuer, asked) = issuer(scheme, vec![(status, json!({"error": SECRET})); 2]);
        let transport = with_expired_token(&api, &issuer, if is_trusted { &issuer } else { &api }).await;
        let error = get(&transport, "/").await.unwrap_err();
        assert!(error.kind == TransportErrorKind::Credentials && error.message.contains(words), "{error}");
        assert_eq!(asked.lock().unwrap().len(), requests);
    }
    assert_eq!(api.connections(), 0);
}
