//! Which servers an address may lead to. Whoever can write a manifest can write an address into its comments.

use std::net::{IpAddr, Ipv4Addr};

use http::Uri;
use ureq::config::Config;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// The user gave the address.
    Anywhere,
    /// No redirection is followed.
    OneServer,
    /// Every step is by `https`, to a public address.
    Public,
}

impl Reach {
    /// For an address in a comment, or why it is not fetched.
    pub(super) fn of_comment<'a>(
        url: &str,
        mut catalogs: impl Iterator<Item = &'a str>,
    ) -> Result<Self, &'static str> {
        if url.contains(['?', '#']) || origin(url).is_none_or(|(_, has_user)| has_user) {
            return Err("it has a user, a query or a fragment");
        }
        let uri: Uri = url.parse().map_err(|_| "it is not a valid URL")?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase();
        let address = host.parse::<IpAddr>().ok();
        let is_own_machine = host == "localhost" || address.is_some_and(|address| address.is_loopback());
        let server = |url| origin(url).map(|(server, _)| server);
        if catalogs.any(|catalog| origin(catalog).map(|(it, _)| it) == server(url))
            || (is_own_machine && uri.path().ends_with(".json"))
        {
            return Ok(Self::OneServer);
        }
        // A proxy resolves names by itself, so what shows in the name is refused here.
        match uri.scheme_str() == Some("https") && address.map_or(host.contains('.'), is_public) {
            true => Ok(Self::Public),
            false => Err("it is neither a public `https` address nor on the server of a catalogue"),
        }
    }
}

/// The scheme, host and port, and whether there is a user.
pub(super) fn origin(url: &str) -> Option<(String, bool)> {
    let (scheme, rest) = url.split_once("://")?;
    let authority = rest.split('/').next()?;
    let server = format!("{scheme}://{}", authority.rsplit('@').next()?);
    Some((server.to_ascii_lowercase(), authority.contains('@')))
}

/// Checks the very addresses that are then connected to, so a name cannot change its answer in between.
#[derive(Debug, Default)]
pub(super) struct PublicResolver(DefaultResolver);

impl Resolver for PublicResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = self.0.resolve(uri, config, timeout)?;
        let is_proxy = config.proxy().is_some_and(|proxy| proxy.uri() == uri);
        match is_proxy || addresses.iter().all(|address| is_public(address.ip())) {
            true => Ok(addresses),
            false => Err(std::io::Error::other("its host has no public address").into()),
        }
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let is_set_aside = matches!(
                address.octets(),
                [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            !(is_set_aside || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [first, ..] => first & 0xe000 == 0x2000,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::Reach;

    /// This only judges text, and connects to nothing.
    #[test]
    fn a_comment_reaches_public_servers_and_those_of_catalogues() {
        let reach =
            |url| Reach::of_comment(url, ["http://ci:token@schemas.test:81/{{.Group}}"].into_iter()).ok();
        assert_eq!(reach("https://example.test/a.json"), Some(Reach::Public));
        assert_eq!(reach("http://schemas.test:81/other/a"), Some(Reach::OneServer));
        assert_eq!(reach("http://127.0.0.1:81/a.json"), Some(Reach::OneServer));
        for url in [
            "http://example.test/a.json",
            "http://schemas.test:82/a.json",
            "http://schemas.test:81@example.test/a.json",
            "https://example.test/a.json?b",
            "https://intranet/a.json",
            "https://10.0.0.1/a.json",
            "https://100.64.0.1/a.json",
            "https://[::ffff:10.0.0.1]/a.json",
            "https://[64:ff9b::a00:1]/a.json",
            "https://[fd00::1]/a.json",
            "http://127.0.0.1:81/quit",
        ] {
            assert_eq!(reach(url), None, "{url}");
        }
    }
}
