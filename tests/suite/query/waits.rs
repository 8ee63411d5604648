//! A query as the state to wait for.

use std::time::Duration;

use kmanifest::cluster::{
    Client, ClientOptions, FieldValue, MemoryCluster, ObjectRef, Until, WaitOptions, WriteOptions,
};
use kmanifest::{Code, Error};
use serde_json::json;

#[test]
fn the_value_follows_the_first_equals_sign_outside_the_path() {
    for (text, path, value) in [
        ("{.a}", "{.a}", None),
        ("{.a}=1", "{.a}", Some("1")),
        (r#"{.a}='"b c"'"#, "{.a}", Some("b c")),
        ("{.a}=YQ==", "{.a}", Some("YQ==")),
        ("{.a}='=b'", "{.a}", Some("=b")),
        ("{.a}={b}=[c]", "{.a}", Some("{b}=[c]")),
        ("{.a[?(@.b=='}]=')].c}=d", "{.a[?(@.b=='}]=')].c}", Some("d")),
        ("{.a[?(@.b>=1)]}", "{.a[?(@.b>=1)]}", None),
        (r"{.a\}=b}=c", r"{.a\}=b}", Some("c")),
        ("$.a[?@.b != 1].c=[1]", "$.a[?@.b != 1].c", Some("[1]")),
        ("a[name=web].b=c", "a[name=web].b", Some("c")),
    ] {
        assert_eq!(text.parse(), Ok(FieldValue::new(path, value.map(Into::into))), "{text}");
    }
    for text in ["{.a}=", "{.a}=''", "{.a}==b"] {
        assert_eq!(text.parse::<FieldValue>().unwrap_err().code(), Code::InvalidArgument, "{text}");
    }
}

async fn wait_for(state: &str) -> Result<(), Error> {
    let service = json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "shop", "annotations": {"example.com/note": "hidden\n"}},
        "spec": {"ports": [{"name": "web", "port": 80}, {"name": "admin", "port": 81}]},
    });
    let client = Client::new(MemoryCluster::default(), ClientOptions::default());
    client.create(&service, &WriteOptions::default()).await?;
    let mut options = WaitOptions::from(Until::Value(state.parse()?));
    options.timeout = Some(Duration::from_secs(1));
    client.wait(&ObjectRef::new("v1", "Service", "shop"), &options).await.map(drop)
}

#[tokio::test]
async fn a_wait_is_met_when_each_match_is_the_value() {
    for state in [
        r#"{.spec.ports[?(.name=="admin")].port}=81"#,
        "{.spec.ports[].port}=80",
        "{spec.ports[-1].name}='admin'",
        "{.spec.ports[*].protocol}=TCP",
        "{.spec.ports[?(@.port!=80)]}",
        r"{.metadata.annotations.example\.com/note}=hidden",
        r".metadata.annotations.example\.com/note",
        "$.spec.ports[?@.port > 80].name=admin",
        "spec.ports[name=web].port=80",
    ] {
        assert_eq!(wait_for(state).await, Ok(()), "{state}");
    }
}

#[tokio::test]
async fn a_wait_that_is_not_met_says_why() {
    for (state, code, reason) in [
        ("{.spec.ports[*].port}=80", Code::Timeout, "has another value"),
        ("{.status.loadBalancer.ingress[0].ip}", Code::Timeout, "there is nothing at"),
        ("{.spec.ports[2].port}", Code::Timeout, "a list of length 2 has no index 2"),
        ("{.status.loadBalancer}=up", Code::Timeout, "is `{}`"),
        ("{['status','metadata'].annotations.*}=a", Code::Timeout, "has another value"),
        ("$['status','metadata'].annotations.*=a", Code::Timeout, "has another value"),
        ("{.spec.ports[?(@.name==web)].port}=80", Code::InvalidQuery, "unknown word `web`"),
        (".spec.ports[?(.name=='web'].port=80", Code::InvalidQuery, "JSONPath"),
        ("{}", Code::InvalidQuery, "a wait takes one path"),
        ("{.spec.type}ClusterIP", Code::InvalidQuery, "a wait takes one path"),
        ("{range .spec.ports[*]}{.port}{end}=80", Code::InvalidQuery, "a wait takes one path"),
        ("spec.ports[", Code::InvalidPath, "neither JSONPath nor a path"),
    ] {
        let error = wait_for(state).await.unwrap_err();
        assert!(error.code() == code && error.to_string().contains(reason), "{state}: {error:?}");
    }
}
