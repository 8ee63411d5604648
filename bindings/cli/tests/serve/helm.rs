use kmanifest_testkit::tools;

use crate::{Served, WEB, succeeded};

#[test]
fn a_release_is_installed_upgraded_rolled_back_and_removed() {
    let Some(helm) = tools::or_skip(tools::helm()).filter(|_| crate::has_kubectl()) else { return };
    let hook = "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}},
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]} } } }";
    let files = [
        ("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("chart/values.yaml", "tag: 1\n"),
        ("chart/templates/web.yaml", &WEB.replace("shop:1", "shop:{{ .Values.tag }}")),
        ("chart/templates/hook.yaml", hook),
    ];
    let served = Served::start(&files, "--ready");
    let helm = |words: &str| succeeded(served.command(helm.join("helm"), &format!("{words} -n shop")));
    let image = || served.kubectl("get deploy -n shop -o jsonpath={..image}");
    assert!(helm("install shop chart --create-namespace --wait --timeout 30s").contains("STATUS: deployed"));
    helm("upgrade shop chart --set tag=2 --wait=legacy --timeout 30s");
    assert_eq!(image(), "shop:2");
    helm("rollback shop");
    assert_eq!(image(), "shop:1");
    helm("uninstall shop --wait --timeout 30s");
    assert_eq!(image(), "");
}
