//! The client's address, behind proxies too.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::HeaderMap;

/// Replaces the peer's address with the one that the trusted proxies report.
pub(super) async fn resolve(State(proxies): State<usize>, mut request: Request) -> Request {
    if let Some(address) = forwarded_for(request.headers(), proxies) {
        request.extensions_mut().insert(ConnectInfo(SocketAddr::new(address, 0)));
    }
    request
}

/// Each proxy appends its peer to the list, so all but the last `proxies` entries are hearsay.
fn forwarded_for(headers: &HeaderMap, proxies: usize) -> Option<IpAddr> {
    let lines = headers.get_all("x-forwarded-for").into_iter();
    let mut entries = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
    let entry = str::from_utf8(entries.nth_back(proxies.checked_sub(1)?)?).ok()?.trim();
    let address = entry.parse().or_else(|_| entry.parse().map(|with: SocketAddr| with.ip()));
    address.ok().map(|address: IpAddr| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_trusted_proxies_wrote_is_believed() {
        for (lines, proxies, client) in [
            (&["192.0.2.1"][..], 0, None),
            (&["192.0.2.1"], 1, Some("192.0.2.1")),
            (&["forged, 192.0.2.9, 192.0.2.1"], 1, Some("192.0.2.1")),
            (&["192.0.2.9, 192.0.2.2", "192.0.2.1"], 2, Some("192.0.2.2")),
            (&["[2001:db8::1]:4711"], 1, Some("2001:db8::1")),
            (&["::ffff:192.0.2.1"], 1, Some("192.0.2.1")),
            (&["192.0.2.1"], 2, None),
            (&["192.0.2.1, unknown"], 1, None),
            (&[], 1, None),
        ] {
            let name = || "x-forwarded-for".parse().unwrap();
            let headers = lines.iter().map(|line| (name(), line.parse().unwrap())).collect();
            let found = forwarded_for(&headers, proxies).map(|address| address.to_string());
            assert_eq!(found.as_deref(), client, "{lines:?}");
        }
    }
}
