//! The warnings that not every bundled release has.

macro_rules! since {
    ($($(#[$attribute:meta])* $name:ident = $minor:expr,)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Since {
            $($(#[$attribute])* $name,)*
        }

        impl Since {
            /// The 34 of 1.34, if that is the first release with the warning.
            pub(super) const fn first_minor(self) -> u32 {
                match self {
                    $(Self::$name => $minor,)*
                }
            }
        }
    };
}

since! {
    /// Of a Service's addresses, older releases warn too.
    AddressFormWarned = 33,
    CrdFormatWarned = 34,
    /// Before, only the format of a string was looked at.
    CrdFormatOfAnyTypeWarned = 36,
    /// `k8s-short-name` and `k8s-long-name` are no longer warned of.
    CrdNameFormatsKnown = 35,
    CrdSetOfCompoundsWarned = 37,
    ExternalIpsDeprecated = 36,
    HeadlessServiceFieldsWarned = 34,
    MountableSecretsDeprecated = 32,
    MountOptionsAnnotationWarned = 31,
    NegativeHistoryLimitWarned = 33,
    /// `node-role.kubernetes.io/master` and two more.
    MoreNodeLabelsDeprecated = 31,
    NodeAffinityValuesWarned = 33,
    OverlappingFilesWarned = 32,
    EmptyProjectionWarned = 32,
    PortNamesWarned = 33,
    PreferCloseDeprecated = 35,
    TokensInVolumeContextWarned = 35,
    /// Before, a template was spared if the pod had any profile.
    TemplateAppArmorCompared = 34,
}
