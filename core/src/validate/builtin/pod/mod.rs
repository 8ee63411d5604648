use super::Rules;

pub(super) const KINDS: &[Rules] = &[];

/// A PodTemplateSpec: its labels, annotations and spec.
pub(super) fn template(_template: crate::validate::field::Field) {}

/// A NodeSelector.
pub(super) fn node_selector(_selector: crate::validate::field::Field) {}

/// A list of tolerations.
pub(super) fn tolerations(_tolerations: crate::validate::field::Field) {}

/// A ResourceRequirements' `limits`, or a Pod's `overhead`: names and amounts.
pub(super) fn container_resource_list(_list: crate::validate::field::Field) {}
