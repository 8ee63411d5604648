//! Files of one volume that get in each other's way. As `warningsForOverlappingVirtualPaths`.

use std::collections::BTreeSet;

use crate::object::Read;
use crate::server::Gate;
use crate::server::field::Field;

const ITEMS: [&str; 3] = ["configMap.items", "secret.items", "downwardAPI.items"];
const CERTIFICATE_PATHS: [&str; 3] =
    ["podCertificate.certificateChainPath", "podCertificate.keyPath", "podCertificate.credentialBundlePath"];

pub(super) fn check(volume: Field) {
    let mut paths: Vec<_> = item_paths(volume).collect();
    for source in volume.each("projected.sources") {
        paths.extend(item_paths(source).chain(source.given("serviceAccountToken.path")));
        let is_kept = |name: &str| match name {
            "clusterTrustBundle" => source.enabled(Gate::ClusterTrustBundleProjection),
            "podCertificate" => source.enabled(Gate::PodCertificateRequest),
            _ => true,
        };
        paths.extend(source.given("clusterTrustBundle.path").filter(|_| is_kept("clusterTrustBundle")));
        let certificates = CERTIFICATE_PATHS.into_iter().filter(|_| is_kept("podCertificate"));
        paths.extend(certificates.filter_map(|path| source.given(path)));
        if !source.value.entries().any(|(name, it)| !it.is_null() && is_kept(name))
            && source.enabled(Gate::EmptyProjectionWarned)
        {
            source.warn("this source projects nothing");
        }
    }
    if paths.len() > 1 && volume.enabled(Gate::OverlappingFilesWarned) {
        overlaps(&paths);
    }
}

fn item_paths(owner: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    ITEMS.into_iter().flat_map(move |items| owner.each(items)).map(|item| item.at("path"))
}

/// Of two paths where one is the other or lies inside it, reports the later.
fn overlaps(paths: &[Field]) {
    let trimmed = paths.iter().map(|path| path.text().trim_end_matches('/'));
    let mut sorted: Vec<_> = trimmed.zip(0..).filter(|(path, _)| !path.is_empty()).collect();
    sorted.sort_by(|left, right| left.0.split('/').cmp(right.0.split('/')));
    let (mut around, mut later) = (Vec::<(&str, usize)>::new(), BTreeSet::new());
    for (path, index) in sorted {
        let holds =
            |outer: &str| path.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('/'));
        while around.pop_if(|(outer, _)| !holds(outer)).is_some() {}
        later.extend(around.last().map(|(_, outer)| index.max(*outer)));
        around.push((path, index));
    }
    for path in later.into_iter().filter_map(|index| paths.get(index)) {
        path.warn(format!("{} overlaps with an earlier path of this volume", path.named()))
            .help("no two files can have one path, and no file can be the folder of another");
    }
}
