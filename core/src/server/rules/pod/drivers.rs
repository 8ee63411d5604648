//! Volumes that lie on the node, a disk or a storage system. As `validateVolumeSource`.

use std::ops::RangeInclusive;

use super::paths::{DESCENDING, NO_BACKSTEP};
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN, Format, is_dns_subdomain};
use crate::server::field::Field;

const BYTE: RangeInclusive<i64> = 0..=255;
const HOST_PATH_TYPES: &[&str] =
    &["", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"];

const ABSOLUTE: Format = Format { name: "an absolute path", rule: "", accepts: |path| path.starts_with('/') };
const DATASET: Format = Format { name: "a name with no `/`", rule: "", accepts: |name| !name.contains('/') };
pub(in crate::server::rules) const CSI_DRIVER: Format =
    Format { accepts: |name| is_dns_subdomain(&name.to_lowercase()), ..DNS_SUBDOMAIN };

const REGISTRIES: Format = Format {
    name: "`host:port`, or several with commas between them",
    rule: "",
    accepts: |list| list.split(',').all(is_host_and_port),
};

const FLEX_OPTION: Format = Format {
    name: "free for drivers",
    rule: "the domains `kubernetes.io` and `k8s.io` are reserved",
    accepts: |key| {
        let domain = format!(".{}", key.split('/').next().unwrap_or_default().to_lowercase());
        !domain.ends_with(".kubernetes.io") && !domain.ends_with(".k8s.io")
    },
};

const ISCSI_NAME: Format = Format {
    name: "an iSCSI name",
    rule: "write it like `iqn.2001-04.com.example:disk`, `eui.` and 16 letters or digits, or `naa.` and 32",
    accepts: |name| match name.split_at_checked(3) {
        Some(("iqn", _)) => is_iqn(name),
        Some(("eui", rest)) => is_identifier(rest, 16),
        Some(("naa", rest)) => is_identifier(rest, 32),
        _ => false,
    },
};

pub(in crate::server::rules) fn check(kind: &str, source: Field) {
    for name in required_fields(kind) {
        source.at(name).required();
    }
    let filled = |name| source.at(name).filled();
    match kind {
        "awsElasticBlockStore" | "gcePersistentDisk" => _ = filled("partition").within(BYTE),
        "azureDisk" => azure_disk(source),
        "cinder" => _ = secret_name(source.at("secretRef")),
        "csi" => {
            filled("driver").max_len(63).format(CSI_DRIVER);
            secret_name(source.at("nodePublishSecretRef")).format(DNS_SUBDOMAIN);
        }
        "fc" => fibre_channel(source),
        "flexVolume" => filled("options").entries().for_each(|(key, it)| it.key_format(key, FLEX_OPTION)),
        "flocker" => {
            one_filled(source, "datasetName", "datasetUUID");
            filled("datasetName").format(DATASET);
        }
        "gitRepo" => _ = filled("directory").format(DESCENDING),
        "hostPath" => {
            filled("path").format(NO_BACKSTEP);
            filled("type").one_of(HOST_PATH_TYPES);
        }
        "nfs" => _ = filled("path").format(ABSOLUTE),
        "quobyte" => {
            filled("registry").format(REGISTRIES);
            filled("tenant").max_len(64);
        }
        "storageos" => {
            filled("volumeName").format(DNS_LABEL);
            filled("volumeNamespace").format(DNS_LABEL);
            secret_name(source.at("secretRef"));
        }
        _ => {}
    }
}

fn required_fields(kind: &str) -> &'static [&'static str] {
    match kind {
        "awsElasticBlockStore" | "cinder" | "portworxVolume" => &["volumeID"],
        "azureDisk" => &["diskName", "diskURI"],
        "azureFile" => &["secretName", "shareName"],
        "cephfs" => &["monitors"],
        "csi" | "flexVolume" => &["driver"],
        "gcePersistentDisk" => &["pdName"],
        "gitRepo" => &["repository"],
        "glusterfs" => &["endpoints", "path"],
        "hostPath" => &["path"],
        "nfs" => &["server", "path"],
        "persistentVolumeClaim" => &["claimName"],
        "photonPersistentDisk" => &["pdID"],
        "quobyte" => &["registry", "volume"],
        "rbd" => &["monitors", "image"],
        "scaleIO" => &["gateway", "system", "volumeName"],
        "storageos" => &["volumeName"],
        "vsphereVolume" => &["volumePath"],
        _ => &[],
    }
}

pub(in crate::server::rules) fn iscsi(source: Field, volume_name: Field) {
    let portal = source.at("targetPortal").required();
    source.at("iqn").required().format(ISCSI_NAME);
    source.at("lun").within(BYTE);
    if source.at("chapAuthDiscovery").is_true() || source.at("chapAuthSession").is_true() {
        source.at("secretRef").required();
    }
    if source.at("initiatorName").format(ISCSI_NAME).is_set() && volume_name.len() + portal.len() > 63 {
        let message = "with an `initiatorName`, this name and `targetPortal` can have 63 bytes in all";
        volume_name.fail(Code::TooLong, message);
    }
}

fn azure_disk(disk: Field) {
    disk.at("cachingMode").one_of(&["None", "ReadOnly", "ReadWrite"]);
    let is_managed = disk.at("kind").one_of(&["Shared", "Dedicated", "Managed"]).text() == "Managed";
    let (uri, start) = (disk.at("diskURI"), if is_managed { "/subscriptions/" } else { "https://" });
    if !uri.is_zero() && !uri.text().starts_with(start) {
        uri.expected(Code::InvalidValue, &format!("a URI that starts with `{start}` for this `kind`"));
    }
}

fn fibre_channel(source: Field) {
    one_filled(source, "targetWWNs", "wwids");
    if !source.at("targetWWNs").is_zero() {
        source.at("lun").required().within(BYTE);
    }
}

fn one_filled(source: Field, first: &'static str, second: &'static str) {
    match (source.at(first).is_zero(), source.at(second).is_zero()) {
        (true, true) => source.at(first).missing().help(format!("set `{first}` or `{second}`")),
        (false, false) => source.at(first).forbidden(&format!("together with `{second}`")),
        _ => {}
    }
}

fn secret_name(reference: Field) -> Field {
    if reference.is_set() { reference.at("name").required() } else { reference }
}

fn is_host_and_port(address: &str) -> bool {
    let Some((host, port)) = address.rsplit_once(':') else { return false };
    let in_brackets = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
    !port.contains(['[', ']'])
        && in_brackets.map_or(!host.contains([':', '[', ']']), |host| !host.contains(['[', ']']))
}

/// The server lets any one character stand for the dot.
fn is_identifier(after_type: &str, length: usize) -> bool {
    let mut characters = after_type.chars();
    characters.next().is_some_and(|dot| dot != '\n')
        && characters.as_str().len() == length
        && characters.all(|c| c.is_ascii_alphanumeric())
}

/// The server looks for `iqn.YYYY-MM.authority:name` at the end of the text, wherever it starts.
fn is_iqn(text: &str) -> bool {
    let tail = text.rsplit([',', ';', '*', '&', '$', '|', ' ', '\t', '\n', '\x0c', '\r']).next();
    let before_last = tail.unwrap_or_default().as_bytes().split_last().map_or(&[][..], |(_, rest)| rest);
    let starts_authority = |window: &[u8]| {
        let fits =
            |(byte, wanted): (&u8, u8)| if wanted == b'#' { byte.is_ascii_digit() } else { *byte == wanted };
        window.iter().zip(*b"iqn.####-##.").all(fits)
    };
    before_last.split(|byte| *byte == b':').rev().skip(1).any(|part| {
        let word = part.rsplit(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'-' | b'.')).next();
        word.unwrap_or_default().windows(13).any(starts_authority)
    })
}
