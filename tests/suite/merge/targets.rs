//! Which objects a patch goes to.

use kmanifest::manifest::Manifest;
use kmanifest::merge::PatchType::{Json, Merge, Strategic};
use kmanifest::merge::{apply_patch, patch_all, patch_every_match, three_way_patch};
use kmanifest::{Code, Error};
use serde_json::{Value, json};

use super::{object, path_of, schemas};

fn placed(kind: &str, namespace: Option<&str>, name: &str) -> Manifest {
    let mut object = object(kind, json!({}));
    object["metadata"] = json!({"name": name, "namespace": namespace});
    object.into()
}

/// The positions of the objects that a patch with this identity changes.
fn reached(objects: &[Manifest], mut patch: Value, all: bool) -> Result<Vec<usize>, Error> {
    patch["spec"] = json!({"paused": true});
    let send = if all { patch_every_match } else { patch_all };
    let patched = send(objects, &[patch.into()], Strategic, &schemas())?;
    Ok((0..patched.len()).filter(|position| patched[*position]["spec"]["paused"] == true).collect())
}

#[test]
fn a_patch_that_names_another_object_is_refused() {
    let web = object("Deployment", json!({}));
    for (patch, path) in [
        (json!({"kind": "StatefulSet"}), "kind"),
        (json!({"apiVersion": "example.org/v1", "kind": "Deployment"}), "apiVersion"),
        (json!({"apiVersion": "v1"}), "apiVersion"),
        (json!({"metadata": {"name": "worker"}}), "metadata.name"),
        (json!({"metadata": {"name": 7}}), "metadata.name"),
        (json!({"metadata": {"name": "web", "namespace": "staging"}}), "metadata.namespace"),
    ] {
        for patch_type in [Strategic, Merge] {
            let (objects, patches) = ([web.clone().into()], [patch.clone().into()]);
            for error in [
                apply_patch(&web, &patch, patch_type, &schemas()).unwrap_err(),
                patch_all(&objects, &patches, patch_type, &schemas()).unwrap_err(),
                patch_every_match(&objects, &patches, patch_type, &schemas()).unwrap_err(),
                three_way_patch(None, &patch, &web, &schemas()).unwrap_err(),
            ] {
                assert_eq!((error.code(), path_of(&error).as_str()), (Code::InvalidPatch, path));
            }
        }
    }
}

#[test]
fn what_names_no_other_object_applies() {
    let web = object("Deployment", json!({}));
    let rename = json!([{"op": "replace", "path": "/metadata/name", "value": "worker"}]);
    for (original, patch, patch_type, pointer, expected) in [
        (&web, json!({"apiVersion": "apps/v2"}), Strategic, "/apiVersion", "apps/v2"),
        (&web, rename, Json, "/metadata/name", "worker"),
        (&json!({"kind": "pear"}), json!({"kind": "plum"}), Merge, "/kind", "plum"),
        (
            placed("Pod", None, "a").object(),
            json!({"metadata": {"namespace": "b"}}),
            Merge,
            "/metadata/namespace",
            "b",
        ),
    ] {
        let patched = apply_patch(original, &patch, patch_type, &schemas()).unwrap();
        assert_eq!(patched.pointer(pointer).unwrap(), expected);
    }
}

#[test]
fn a_patch_that_fits_several_objects_needs_all_of_them_asked_for() {
    let objects = [
        placed("Deployment", Some("shop"), "web"),
        placed("Service", Some("shop"), "web"),
        placed("Deployment", Some("staging"), "web"),
        placed("Deployment", Some("shop"), "worker"),
    ];
    for (patch, fitting) in [
        (json!({}), &[0, 1, 2, 3][..]),
        (json!({"kind": "Deployment"}), &[0, 2, 3]),
        (json!({"metadata": {"name": "web"}}), &[0, 1, 2]),
        (json!({"kind": "Deployment", "metadata": {"name": "web"}}), &[0, 2]),
        (json!({"kind": "Service"}), &[1]),
        (json!({"metadata": {"name": "worker"}}), &[3]),
        (json!({"apiVersion": "apps/v1", "metadata": {"name": "web", "namespace": "shop"}}), &[0]),
    ] {
        assert_eq!(reached(&objects, patch.clone(), true).unwrap(), fitting, "{patch}");
        match reached(&objects, patch.clone(), false) {
            Ok(reached) => assert_eq!((reached.len(), &*reached), (1, fitting), "{patch}"),
            Err(error) => {
                assert!(error.to_string().contains(&format!("fits {} objects", fitting.len())), "{error}")
            }
        }
    }
    assert!(reached(&objects, json!({"kind": "Job"}), true).is_err());
    let operations = [json!([{"op": "remove", "path": "/spec"}]).into()];
    assert!(patch_all(&objects, &operations, Json, &schemas()).is_err());
    assert!(patch_every_match(&objects, &operations, Json, &schemas()).is_ok());
}

#[test]
fn a_namespace_prefers_its_own_object_and_copies_are_one_object() {
    let objects =
        [placed("Pod", None, "a"), placed("Pod", Some("shop"), "a"), placed("Pod", Some("shop"), "a")];
    let patch = |namespace| json!({"metadata": {"name": "a", "namespace": namespace}});
    assert_eq!(reached(&objects, patch("shop"), false).unwrap(), [1, 2]);
    assert_eq!(reached(&objects, patch("other"), false).unwrap(), [0]);
}

#[test]
fn a_patch_neither_blanks_a_name_nor_gives_a_namespace_to_what_has_none() {
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}});
    let objects = [placed("Deployment", Some("shop"), "a"), namespace.into()];
    for metadata in [json!({"name": ""}), json!({"name": "a", "namespace": ""})] {
        assert!(reached(&objects[..1], json!({"metadata": metadata}), false).is_err());
    }
    assert_eq!(reached(&objects, json!({"metadata": {"namespace": "shop"}}), true).unwrap(), [0]);
}
