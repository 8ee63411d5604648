//! The checks of the Pod Security Standards. As the package `policy` of `k8s.io/pod-security-admission`.
//!
//! A namespace can pin the standards to a release, so the numbers here are versions of the standards, not gates.

use super::{PodSecurityLevel, Standard};
use crate::admission::workload::containers;
use crate::server::Field;
use crate::server::annotation_keys::{CONTAINER_APP_ARMOR, CONTAINER_SECCOMP, POD_SECCOMP};

const DEFAULT_CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE \
    SETFCAP SETGID SETPCAP SETUID SYS_CHROOT";
const RESTRICTED_VOLUME_FIELDS: &str =
    "name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret";

/// With the version that first allows them.
const SAFE_SYSCTLS: [(u32, &str); 5] = [
    (
        0,
        "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_unprivileged_port_start \
        net.ipv4.ping_group_range net.ipv4.tcp_syncookies",
    ),
    (27, "net.ipv4.ip_local_reserved_ports"),
    (
        29,
        "net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes \
        net.ipv4.tcp_keepalive_time",
    ),
    (32, "net.ipv4.tcp_rmem net.ipv4.tcp_wmem"),
    (37, "net.ipv4.tcp_notsent_lowat net.ipv4.tcp_slow_start_after_idle"),
];
const SELINUX_TYPES: [(u32, &str); 2] =
    [(0, "container_init_t container_kvm_t container_t"), (31, "container_engine_t")];

const HANDLERS: [&str; 5] =
    ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];

/// Each field that breaks the standard, and words that go on from the name of its level.
pub(super) fn violations(template: Field, standard: Standard) -> Vec<(Field, &'static str)> {
    let (spec, annotations) = (template.at("spec"), template.at("metadata.annotations"));
    let mut pod = Pod { spec, annotations, standard, violations: Vec::new() };
    pod.host();
    pod.privileges();
    pod.capabilities();
    pod.volumes();
    pod.kernel();
    pod.app_armor();
    pod.se_linux();
    pod.seccomp();
    pod.user();
    pod.violations
}

struct Pod<'a> {
    spec: Field<'a>,
    annotations: Field<'a>,
    standard: Standard,
    violations: Vec<(Field<'a>, &'static str)>,
}

impl<'a> Pod<'a> {
    fn host(&mut self) {
        let spec = self.spec;
        let namespaces = ["hostNetwork", "hostPID", "hostIPC"].map(|name| spec.at(name));
        self.refuse(namespaces, Field::is_true, "does not let a Pod share the host's namespaces");
        let ports = containers(spec).flat_map(|it| it.at("ports").items()).map(|it| it.at("hostPort"));
        self.refuse(ports, |port| !port.is_zero(), "allows no host port");
        if self.standard.minor >= 34 {
            let handlers = containers(spec).flat_map(|container| HANDLERS.map(|name| container.at(name)));
            let hosts = handlers.flat_map(|it| [it.at("httpGet.host"), it.at("tcpSocket.host")]);
            self.refuse(hosts, |host| !host.is_zero(), "allows no `host` in a probe or a hook");
        }
    }

    fn privileges(&mut self) {
        self.refuse(self.of_containers("privileged"), Field::is_true, "allows no privileged container");
        self.refuse(self.of_all("windowsOptions.hostProcess"), Field::is_true, "allows no host process");
        if self.restricts_linux(8) {
            let words = "requires `allowPrivilegeEscalation: false` in each container";
            self.refuse(self.of_containers("allowPrivilegeEscalation"), |it| !it.is_false(), words);
        }
    }

    fn capabilities(&mut self) {
        let added = self.of_containers("capabilities.add").flat_map(Field::items);
        if !self.restricts(22) {
            let words = "lets a container add only capabilities that runtimes grant by default";
            self.refuse(added, |name| !is_among(name.text(), DEFAULT_CAPABILITIES), words);
        } else if self.restricts_linux(22) {
            self.refuse(
                added,
                |it| it.text() != "NET_BIND_SERVICE",
                "lets a container add only `NET_BIND_SERVICE`",
            );
            let keeps_some = |dropped: Field| dropped.items().all(|name| name.text() != "ALL");
            let words = "requires `ALL` in `capabilities.drop` of each container";
            self.refuse(self.of_containers("capabilities.drop"), keeps_some, words);
        }
    }

    fn volumes(&mut self) {
        let sources = self.spec.at("volumes").items().flat_map(Field::entries);
        if self.restricts(0) {
            let others = sources.filter(|(name, _)| !is_among(name, RESTRICTED_VOLUME_FIELDS));
            self.refuse(
                others.map(|(_, source)| source),
                Field::is_set,
                "does not allow this type of volume",
            );
        } else {
            let host_paths = sources.filter(|(name, _)| *name == "hostPath");
            self.refuse(host_paths.map(|(_, source)| source), Field::is_set, "allows no `hostPath` volume");
        }
    }

    fn kernel(&mut self) {
        let minor = self.standard.minor;
        let sysctls = self.spec.at("securityContext.sysctls").items().map(|it| it.at("name"));
        self.refuse(
            sysctls,
            |name| !is_listed(name.text(), &SAFE_SYSCTLS, minor),
            "allows only the safe sysctls",
        );
        if self.restricts(0) || !self.has_own_users() {
            let is_unmasked = |mount: Field| mount.is_set() && mount.text() != "Default";
            self.refuse(
                self.of_containers("procMount"),
                is_unmasked,
                "allows only the `Default` mount of /proc",
            );
        }
    }

    fn app_armor(&mut self) {
        let words = "allows only the runtime's AppArmor profile, or one on the node";
        self.refuse(self.of_all("appArmorProfile.type"), is_unconfined, words);
        let annotated = self.annotations.entries().filter(|(key, _)| key.starts_with(CONTAINER_APP_ARMOR));
        let is_other = |it: Field| !is_confining_annotation(it.text(), "");
        self.refuse(annotated.map(|(_, profile)| profile), is_other, words);
    }

    fn se_linux(&mut self) {
        let minor = self.standard.minor;
        let is_other = |it: Field| !it.is_zero() && !is_listed(it.text(), &SELINUX_TYPES, minor);
        self.refuse(
            self.of_all("seLinuxOptions.type"),
            is_other,
            "allows only the SELinux types of containers",
        );
        let chosen = self.of_all("seLinuxOptions.user").chain(self.of_all("seLinuxOptions.role"));
        self.refuse(chosen, |it| !it.is_zero(), "allows no SELinux user or role");
    }

    fn seccomp(&mut self) {
        let words = "allows only the runtime's seccomp profile, or one on the node";
        if self.standard.minor < 19 {
            let annotations = self.annotations;
            let key = |it: Field| format!("{CONTAINER_SECCOMP}{}", it.at("name").text());
            let keys = containers(self.spec).map(key).chain([POD_SECCOMP.to_owned()]);
            let is_other = |it: Field| it.is_set() && !is_confining_annotation(it.text(), "docker/default");
            self.refuse(keys.map(|key| annotations.key(&key)), is_other, words);
        } else if !self.restricts(19) || self.restricts_linux(19) {
            self.refuse(self.of_all("seccompProfile.type"), is_unconfined, words);
        }
        if self.restricts_linux(19) {
            let words =
                "requires a `seccompProfile` of the type `RuntimeDefault` or `Localhost`, here or in the Pod";
            self.require("seccompProfile", words);
        }
    }

    fn user(&mut self) {
        if self.restricts(0) && !self.has_own_users() {
            let words = "requires `runAsNonRoot: true`, in the Pod or in each container";
            self.refuse(self.of_all("runAsNonRoot"), Field::is_false, words);
            self.require("runAsNonRoot", words);
            if self.restricts(23) {
                self.refuse(
                    self.of_all("runAsUser"),
                    |id| id.integer() == Some(0),
                    "does not allow `runAsUser: 0`",
                );
            }
        }
    }

    fn restricts(&self, since: u32) -> bool {
        self.standard.level == PodSecurityLevel::Restricted && self.standard.minor >= since
    }

    /// For a setting that Windows does not have.
    fn restricts_linux(&self, since: u32) -> bool {
        self.restricts(since) && !(self.standard.minor >= 25 && self.spec.at("os.name").text() == "windows")
    }

    /// Root in a user namespace is no root on the node.
    fn has_own_users(&self) -> bool {
        self.standard.minor >= 35 && self.spec.at("hostUsers").is_false()
    }

    /// A setting of each container's `securityContext`.
    fn of_containers(&self, setting: &'static str) -> impl Iterator<Item = Field<'a>> + use<'a> {
        containers(self.spec).map(move |container| container.at("securityContext").at(setting))
    }

    /// The same, and that of the Pod.
    fn of_all(&self, setting: &'static str) -> impl Iterator<Item = Field<'a>> + use<'a> {
        [self.spec.at("securityContext").at(setting)].into_iter().chain(self.of_containers(setting))
    }

    /// Each container must have the setting, unless the Pod has it.
    fn require(&mut self, setting: &'static str, words: &'static str) {
        if !self.spec.at("securityContext").at(setting).is_set() {
            self.refuse(self.of_containers(setting), Field::is_null, words);
        }
    }

    fn refuse(
        &mut self,
        fields: impl IntoIterator<Item = Field<'a>>,
        violates: impl Fn(Field<'a>) -> bool,
        words: &'static str,
    ) {
        self.violations
            .extend(fields.into_iter().filter(|field| violates(*field)).map(|field| (field, words)));
    }
}

fn is_unconfined(profile_type: Field) -> bool {
    profile_type.is_set() && !matches!(profile_type.text(), "Localhost" | "RuntimeDefault")
}

fn is_confining_annotation(profile: &str, also: &str) -> bool {
    profile == also || profile == "runtime/default" || profile.starts_with("localhost/")
}

fn is_listed(name: &str, lists: &[(u32, &str)], minor: u32) -> bool {
    lists.iter().any(|(since, names)| minor >= *since && is_among(name, names))
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}
