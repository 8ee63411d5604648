//! Reads aggregated discovery, in which `/apis` lists the kinds of every group.

use serde_json::{Value, json};

use crate::object::Read;

/// A server that knows neither version answers with an `APIGroupList`.
pub(super) const ACCEPT: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
    application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

/// Gives an `APIGroupList` in which a version has its `APIResourceList` as `listed`, unless that is stale.
/// As client-go's `SplitGroupsAndResources`. Any other answer stays as it is.
pub(super) fn as_group_list(answer: Value) -> Value {
    if answer["kind"] != "APIGroupDiscoveryList" {
        return answer;
    }
    let group = |group: &Value| {
        let version = |version: &Value| {
            let resources: Value = version["resources"].items().iter().flat_map(entries).collect();
            json!({
                "groupVersion": format!("{}/{}", group.name(), version["version"].text()),
                "listed": (version["freshness"] != "Stale").then(|| json!({"resources": resources})),
            })
        };
        let versions: Vec<_> = group["versions"].items().iter().map(version).collect();
        let preferred = versions.first().map(|first| json!({"groupVersion": first["groupVersion"]}));
        json!({"versions": versions, "preferredVersion": preferred})
    };
    json!({"groups": answer["items"].items().iter().map(group).collect::<Value>()})
}

/// A resource and its subresources. One that is only there to hold subresources has no kind.
fn entries(resource: &Value) -> impl Iterator<Item = Value> {
    let plural = resource["resource"].text();
    let own = json!({
        "name": plural,
        "kind": resource["responseKind"]["kind"].as_str().filter(|kind| !kind.is_empty()),
        "singularName": resource["singularResource"],
        "namespaced": resource["scope"] == "Namespaced",
        "shortNames": resource["shortNames"],
        "verbs": resource["verbs"],
    });
    let below = move |it: &Value| json!({"name": format!("{plural}/{}", it["subresource"].text())});
    std::iter::once(own).chain(resource["subresources"].items().iter().map(below))
}
