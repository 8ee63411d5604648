//! The annotations that several steps of the server look at.

pub(crate) const INGRESS_CLASS: &str = "kubernetes.io/ingress.class";
pub(crate) const MIRROR_POD: &str = "kubernetes.io/config.mirror";
pub(crate) const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
pub(crate) const STORAGE_CLASS: &str = "volume.beta.kubernetes.io/storage-class";

// The name of a container follows these.
pub(crate) const CONTAINER_APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
pub(crate) const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
