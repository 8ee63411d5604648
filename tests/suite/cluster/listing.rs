//! What pruning asks the server for.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use kmanifest::cluster::{
    ApplyOptions, BoxFuture, Client, ClientOptions, Clock, MemoryCluster, Request, Response, Status,
    Transport, TransportError,
};

use crate::support::{config_map, load};

#[derive(Clone, Default)]
struct Recording(MemoryCluster, Arc<Mutex<Vec<Request>>>);

impl Clock for Recording {
    fn now(&self) -> Duration {
        self.0.now()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        self.0.sleep(duration)
    }
}

impl Transport for Recording {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        self.1.lock().unwrap().push(request.clone());
        self.0.send(request)
    }
}

#[tokio::test]
async fn pruning_lists_only_the_metadata_of_members() {
    let (cluster, mut options) = (Recording::default(), ApplyOptions::default());
    let client = Client::new(cluster.clone(), ClientOptions::default());
    (options.set, options.prune) = (Some("shop".parse().unwrap()), true);
    assert!(
        client
            .apply(&load(format!("{}---\n{}", config_map("a"), config_map("b"))), &options)
            .await
            .unwrap()
            .ok
    );
    let report = client.apply(&load(config_map("a")), &options).await.unwrap();
    assert_eq!(
        Vec::from_iter(report.resources.iter().map(|row| row.status)),
        [Status::Unchanged, Status::Pruned]
    );

    let requests = cluster.1.lock().unwrap();
    let lists = Vec::from_iter(requests.iter().filter(|it| it.path.contains("/configmaps?")));
    assert!(!lists.is_empty());
    for list in lists {
        assert!(list.path.contains("labelSelector=applyset"), "{list:?}");
        assert!(list.header("accept").unwrap().contains("as=PartialObjectMetadataList"), "{list:?}");
    }
}
