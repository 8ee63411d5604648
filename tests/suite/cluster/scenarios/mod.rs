//! Scenarios that must go the same way on the in-memory cluster and on a real server.

mod admission;
mod apply;
mod custom;
mod dead_ends;
mod deletion;
mod kind_names;
mod kinds;
mod managers;
mod masking;
mod memory_only;
mod objects;
mod outcomes;
mod patching;
mod previews;
mod records;
mod sets;
mod stage;
mod subresources;
mod waits;

use kmanifest::cluster::{Client, ClientOptions, MemoryCluster};
use kmanifest_host::{ConnectOptions, HttpsTransport};
use kmanifest_testkit::control_plane::{ControlPlane, Options};
use kmanifest_testkit::tools::or_skip;

use stage::Stage;

macro_rules! scenarios {
    ($($module:ident: $($name:ident)*;)*) => {
        mod in_memory {
            use super::*;
            $($(
                #[tokio::test]
                async fn $name() {
                    let client = Client::new(MemoryCluster::default(), ClientOptions::default());
                    $module::$name(Stage::new(client, stringify!($name)).await).await;
                }
            )*)*
        }

        /// Runs them all at once, and gives the names of those that fail.
        async fn failures(client: Client) -> Vec<&'static str> {
            let tasks = [$($({
                let (client, name) = (client.clone(), stringify!($name));
                (name, tokio::spawn(async move { $module::$name(Stage::new(client, name).await).await }))
            },)*)*];
            let mut failed = Vec::new();
            for (name, task) in tasks {
                failed.extend(task.await.is_err().then_some(name));
            }
            failed
        }
    };
}

scenarios! {
    objects: discovery creation updates patches lists watches dry_runs refusals;
    kinds: defaults warnings quantities services immutable_fields subresources;
    managers: managed_fields shared_fields conflicts;
    custom: custom_resources a_null_that_only_a_create_drops definitions_take_their_objects;
    deletion: finalizers propagation namespaces containers_of_a_kept_object owners_of_a_kept_object;
    apply: applying_twice forcing client_side merge_directives ignoring recreating pruning diffing;
    waits: waiting waiting_on_a_selector paths_without_braces the_status_that_a_crd_announces;
    subresources: applying_a_status;
    masking: a_rotated_secret_in_a_preview a_mask_is_never_sent a_redacted_copy_is_refused_whole;
    patching: default_patch_types a_patch_for_another_object;
    records: a_secret_with_no_record_key;
    admission: a_new_namespace_admits_by_its_labels a_policy_denies;
    previews: taking_over_from_kubectl taking_over_from_two_appliers taking_over_with_no_managers
        a_third_manager_after_kubectl stored_nulls aggregated_roles
        a_definition_that_changes_too a_field_of_another_type a_new_version_with_a_default
        changed_limits emptying_the_map_of_another what_the_server_would_refuse additions an_object_that_is_going;
    dead_ends: another_strategy a_removed_account an_emptied_map a_port_edited_by_hand a_newer_version
        recreating_by_behaviour nothing_is_deleted_for_a_refused_successor;
    sets: a_namespace_with_a_stranger a_namespace_with_only_members a_definition_with_a_stranger
        recreating_what_holds_a_stranger marks_and_other_owners
        owners_of_what_stays a_member_with_a_controller recreating_around_a_faulty_manifest an_input_with_a_gap an_apply_without_the_set
        overlapping_applies an_enforced_namespace;
    outcomes: kinds_that_do_not_resolve an_empty_input unusual_line_breaks nulls_in_a_client_side_apply
        a_client_side_secret_loses_only_its_own_keys webhooks_come_last a_claim_that_binds_on_first_use
        the_source_of_a_mutation_comes_first;
}

#[test]
fn a_real_server_passes_every_scenario() {
    let options = Options { controllers: true, ..Options::default() };
    let Some(plane) = or_skip(ControlPlane::start_with(&options)) else { return };
    let mut connection = ConnectOptions::default();
    connection.kubeconfig = Some(plane.kubeconfig());
    let failed = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let transport = HttpsTransport::connect(&connection).await.unwrap();
        let client = Client::new(transport, ClientOptions::default());
        let failed = failures(client.clone()).await;
        // Last and alone, since its CRDs change what names mean to every scenario.
        kind_names::check_words(client).await;
        failed
    });
    assert!(failed.is_empty(), "these failed: {failed:?}");
    kind_names::assert_kubectl_agrees(&plane.kubeconfig());
}
