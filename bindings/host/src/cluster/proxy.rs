//! Picks the proxy for a server, by the rules that kubectl follows.

use std::net::IpAddr;

use http::Uri;
use kmanifest::Error;

use super::ConnectOptions;
use super::profile::misshapen;

/// `configured` is the kubeconfig's or the caller's, to which `NO_PROXY` does not apply.
pub(super) fn choose(
    server: &Uri,
    configured: Option<&str>,
    options: &ConnectOptions,
) -> Result<Option<Uri>, Error> {
    if let Some(address) = configured {
        return parse(address, "proxy-url").map(Some);
    }
    let variable =
        |name: &str| options.text_variable(name).or_else(|| options.text_variable(&name.to_lowercase()));
    let (name, usual_port) = if is_https(server) { ("HTTPS_PROXY", 443) } else { ("HTTP_PROXY", 80) };
    let (host, port) = (bare_host(server), server.port_u16().unwrap_or(usual_port));
    let is_exempt = options.proxy.is_some()
        || is_loopback(server)
        || variable("NO_PROXY").is_some_and(|list| list.split(',').any(|entry| covers(entry, &host, port)));
    variable(name).filter(|_| !is_exempt).map(|address| parse(&address, name)).transpose()
}

/// The user and password in a proxy's address, still escaped.
pub(super) fn login(proxy: &Uri) -> Option<&str> {
    proxy.authority()?.as_str().rsplit_once('@').map(|(login, _)| login)
}

pub(super) fn is_https(address: &Uri) -> bool {
    address.scheme_str() == Some("https")
}

pub(super) fn is_loopback(address: &Uri) -> bool {
    let host = bare_host(address);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

fn bare_host(address: &Uri) -> String {
    address.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase()
}

fn parse(address: &str, source: &str) -> Result<Uri, Error> {
    let address = address.trim();
    let address = if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let is_known = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https" | "socks5" | "socks5h"));
    address.parse().ok().filter(is_known).ok_or_else(|| misshapen(source, "an http, https or socks5 URL"))
}

fn covers(entry: &str, host: &str, port: u16) -> bool {
    let entry = entry.trim().to_ascii_lowercase();
    if let Some((network, bits)) = entry.split_once('/') {
        return is_in_network(host, network, bits).unwrap_or(false);
    }
    let (name, wanted_port) = match entry.rsplit_once(':') {
        Some((name, port)) if entry.parse::<IpAddr>().is_err() && !entry.ends_with(']') => (name, Some(port)),
        _ => (entry.as_str(), None),
    };
    let name = name.trim_matches(['[', ']']);
    let is_named = match (name.parse::<IpAddr>(), host.parse::<IpAddr>()) {
        _ if name == "*" => true,
        (Ok(named), Ok(ip)) => named == ip,
        (Err(_), Err(_)) => match name.strip_prefix("*.").or(name.strip_prefix('.')) {
            Some(parent) => host.ends_with(&format!(".{parent}")),
            None => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
        },
        _ => false,
    };
    is_named && wanted_port.is_none_or(|wanted| wanted.parse() == Ok(port))
}

fn is_in_network(host: &str, network: &str, bits: &str) -> Option<bool> {
    let (difference, width) = match (host.parse().ok()?, network.parse().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (u128::from(a.to_bits() ^ b.to_bits()), 32u32),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits(), 128),
        _ => return None,
    };
    Some(difference.checked_shr(width.checked_sub(bits.parse().ok()?)?).unwrap_or(0) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_exempts_what_it_names_and_nothing_else() {
        for (server, no_proxy, is_direct) in [
            ("api.shop.test", "", false),
            ("api.shop.test", "*", true),
            ("api.shop.test", "other.test, SHOP.test", true),
            ("api.shop.test", "hop.test,,", false),
            ("shop.test", ".shop.test", false),
            ("api.shop.test", "*.shop.test", true),
            ("api.shop.test", "shop.test:443", true),
            ("api.shop.test:6443", "shop.test:443", false),
            ("192.0.2.7:6443", "192.0.2.0/24", true),
            ("192.0.2.7", "192.0.2.8/29,192.0.2.7/33,2.7", false),
            ("[2001:db8::1]:6443", "2001:db8::/32", true),
            ("[2001:db8::1]:6443", "[2001:db8::1]:6443", true),
            ("[2001:db8::1]", "2001:db8::1", true),
            ("localhost", "", true),
            ("[::1]", "", true),
        ] {
            let variables = [("https_proxy", "proxy.test:3128"), ("NO_PROXY", no_proxy)];
            let environment = Some(variables.map(|(name, value)| (name.into(), value.into())).into());
            let options = ConnectOptions { environment, ..ConnectOptions::default() };
            let proxy = choose(&format!("https://{server}").parse().unwrap(), None, &options).unwrap();
            assert_eq!(proxy.is_none(), is_direct, "{server} with {no_proxy}");
        }
    }
}
