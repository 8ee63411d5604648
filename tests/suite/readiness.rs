//! The verdict on each kind's readiness, one object to a line.

use std::time::Duration;

use kmanifest::readiness::{State, readiness};
use kmanifest::yaml;
use serde_json::json;

/// The state, a part of the message, the type, and the object's fields. It is of generation 2, and 20 seconds old.
const CASES: &str = "
Terminating | being deleted | v1 ConfigMap | metadata: {deletionTimestamp: '1970-01-01T00:00:01Z'}
Ready | | v1 ConfigMap |
Ready | | example.com/v1 Job |
InProgress | latest change | example.com/v1 Disk | status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}
InProgress | earlier generation | example.com/v1 Disk | status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}
InProgress | Full: no room | example.com/v1 Disk | status: {conditions: [{type: Ready, status: 'False', reason: Full, message: no room}]}
InProgress | Reconciling | example.com/v1 Disk | status: {conditions: [{type: Reconciling, status: 'True'}, {type: Stalled, status: 'True'}]}
Failed | Stalled | example.com/v1 Disk | status: {conditions: [{type: Stalled, status: 'True'}]}
InProgress | latest change | policy/v1 PodDisruptionBudget |
Ready | | policy/v1 PodDisruptionBudget | status: {observedGeneration: 2}
InProgress | latest change | apps/v1 Deployment | spec: {replicas: 0}
Failed | stuck | apps/v1 Deployment | status: {observedGeneration: 2, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}
InProgress | still 2 Pods | apps/v1 Deployment | status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1}
InProgress | 0 of 1 Pods are available | apps/v1 Deployment | status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1}
InProgress | new ReplicaSet | apps/v1 Deployment | spec: {replicas: 0, progressDeadlineSeconds: 9}, status: {observedGeneration: 2}
Ready | | apps/v1 Deployment | spec: {replicas: 0}, status: {observedGeneration: 2, conditions: [{type: Available, status: 'True'}]}
InProgress | 0 of 1 Pods are ready | apps/v1 StatefulSet | spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, replicas: 1}
Ready | | apps/v1 StatefulSet | spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, replicas: 1, readyReplicas: 1, updateRevision: b}
Ready | | apps/v1 DaemonSet | spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1, numberReady: 1}
Ready | | apps/v1 StatefulSet | spec: {updateStrategy: {rollingUpdate: {partition: 1}}}, status: {observedGeneration: 2, replicas: 1, readyReplicas: 1}
InProgress | updated | apps/v1 StatefulSet | spec: {updateStrategy: {rollingUpdate: {partition: 0}}}, status: {observedGeneration: 2, replicas: 1, readyReplicas: 1}
InProgress | new revision | apps/v1 StatefulSet | spec: {replicas: 0}, status: {observedGeneration: 2, currentRevision: a, updateRevision: b}
InProgress | counted the nodes | apps/v1 DaemonSet | status: {observedGeneration: 2}
Ready | | apps/v1 DaemonSet | status: {observedGeneration: 2, desiredNumberScheduled: 0}
InProgress | 0 of 3 | apps/v1 DaemonSet | status: {observedGeneration: 2, desiredNumberScheduled: 3}
InProgress | quota | apps/v1 ReplicaSet | status: {observedGeneration: 2, conditions: [{type: ReplicaFailure, status: 'True', message: quota}]}
InProgress | Pods, 1 active | batch/v1 Job | status: {startTime: '1970-01-01T00:00:01Z', active: 1}
Ready | | batch/v1 Job | status: {conditions: [{type: Complete, status: 'True'}]}
Failed | BackoffLimitExceeded | batch/v1 Job | status: {conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded}]}
Ready | | v1 Pod | status: {phase: Succeeded}
Failed | Evicted | v1 Pod | status: {phase: Failed, reason: Evicted}
InProgress | ErrImagePull | v1 Pod | status: {phase: Pending, containerStatuses: [{name: a, state: {waiting: {reason: ErrImagePull}}}]}
Failed | `a` is waiting | v1 Pod | status: {phase: Pending, initContainerStatuses: [{name: a, state: {waiting: {reason: CrashLoopBackOff}}}]}
Failed | no node | v1 Pod | status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}
InProgress | no node | v1 Pod | metadata: {creationTimestamp: '1970-01-01T00:00:10Z'}, status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}
InProgress | no address | v1 Service | spec: {type: LoadBalancer, clusterIP: 10.0.0.1}, status: {loadBalancer: {}}
Ready | | v1 Service | spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{hostname: shop.example}]}}
Ready | | v1 Service | spec: {type: LoadBalancer, externalIPs: [192.0.2.7]}
Ready | | v1 Service | metadata: {annotations: {kmanifest/expect-status: 'false'}}, spec: {type: LoadBalancer}
Ready | | v1 Service | spec: {type: NodePort}
InProgress | `Available` | apiregistration.k8s.io/v1 APIService |
InProgress | not established | apiextensions.k8s.io/v1 CustomResourceDefinition | status: {conditions: [{type: Established, status: 'False', reason: Installing}]}
Failed | NamesAccepted | apiextensions.k8s.io/v1 CustomResourceDefinition | status: {conditions: [{type: NamesAccepted, status: 'False'}]}
InProgress | latest change | apps/v1 Deployment | spec: 3, status: [a]
";

#[test]
fn each_case_has_its_verdict() {
    for line in CASES.trim().lines() {
        let [state, words, kind, fields] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let mut object = yaml::read(&format!("{{{fields}}}")).unwrap().remove(0);
        let (api_version, kind) = kind.split_once(' ').unwrap();
        (object["apiVersion"], object["kind"]) = (json!(api_version), json!(kind));
        if object["metadata"].is_null() {
            object["metadata"] = json!({"generation": 2, "creationTimestamp": "1970-01-01T00:00:00Z"});
        }
        let found = readiness(&object, Duration::from_secs(20));
        assert!(format!("{:?}", found.state) == state && found.message.contains(words), "{line}\n{found:?}");
        assert_eq!(found.state == State::Ready, words.is_empty());
    }
}
