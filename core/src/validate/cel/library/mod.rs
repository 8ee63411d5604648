//! The functions that the server offers to rules.

const NAMES: &str = "add asApproximateFloat asInteger bool bytes charAt cidr compareTo contains containsCIDR \
    containsIP distinct double duration dyn endsWith family find findAll first flatten format \
    format.byte format.date format.datetime format.dns1035Label format.dns1035LabelPrefix format.dns1123Label \
    format.dns1123LabelPrefix format.dns1123Subdomain format.dns1123SubdomainPrefix format.labelValue \
    format.named format.qualifiedName format.uri format.uuid getDate getDayOfMonth getDayOfWeek getDayOfYear \
    getEscapedPath getFullYear getHost getHostname getHours getMilliseconds getMinutes getMonth getPort \
    getQuery getScheme getSeconds hasValue indexOf int ip ip.isCanonical isCIDR isGlobalUnicast isGreaterThan \
    isIP isInteger isLessThan isLinkLocalMulticast isLinkLocalUnicast isLoopback isQuantity isSemver isSorted \
    isURL isUnspecified join last lastIndexOf lists.range lowerAscii major masked matches max min minor \
    optional.none optional.of optional.ofNonZeroValue optional.unwrap or orValue patch prefixLength quantity \
    replace reverse semver sets.contains sets.equivalent sets.intersects sign size slice sort split startsWith \
    string strings.quote sub substring sum timestamp trim type uint unwrapOpt upperAscii url validate value";

pub(super) fn has(name: &str) -> bool {
    NAMES.split(' ').any(|known| known == name)
}
