//! Noticing a proxy that the server was not told of.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::middleware::map_request;
use stallmanite_operations::Notebook;

const SIGNS: [&str; 4] = ["x-forwarded-for", "forwarded", "x-real-ip", "x-forwarded-proto"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Seen {
    #[default]
    Nothing,
    Proxy(IpAddr),
    /// Other machines come straight here. A forwarding header is then only a visitor's own claim,
    /// and to trust it would let anyone choose their address.
    Direct,
}

impl Seen {
    fn after(self, peer: IpAddr, is_forwarded: bool) -> Self {
        match self {
            Self::Nothing if is_forwarded => Self::Proxy(peer),
            _ if !is_forwarded && !peer.is_loopback() => Self::Direct,
            seen => seen,
        }
    }
}

pub(crate) fn watch_for_a_proxy(routes: Router, notebook: Notebook) -> Router {
    let seen = Arc::new(Mutex::new(Seen::default()));
    routes.layer(map_request(move |request: Request| {
        // Probes and Prometheus go round a proxy.
        if !matches!(request.uri().path(), "/healthz" | "/metrics")
            && let Some(ConnectInfo::<SocketAddr>(peer)) = request.extensions().get()
        {
            let is_forwarded = SIGNS.iter().any(|&name| request.headers().contains_key(name));
            let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
            let now = seen.after(peer.ip(), is_forwarded);
            match (std::mem::replace(&mut *seen, now), now) {
                (Seen::Nothing, Seen::Proxy(address)) => {
                    tracing::warn!(
                        "requests seem to come through a proxy at {address}, whose visitors then \
                         share one address's limits: if it is yours, add --trusted-proxies 1"
                    );
                    notebook.note(|notes| notes.proxy = Some(address));
                }
                (Seen::Proxy(_), Seen::Direct) => notebook.note(|notes| notes.proxy = None),
                _ => {}
            }
        }
        std::future::ready(request)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_student_cannot_pass_for_a_proxy_while_others_come_directly() {
        let [local, ann, bob] = ["127.0.0.1", "10.0.0.1", "10.0.0.2"].map(|it| it.parse().unwrap());
        let seen = |requests: &[(IpAddr, bool)]| {
            requests
                .iter()
                .fold(Seen::Nothing, |seen, &(peer, is_forwarded)| seen.after(peer, is_forwarded))
        };
        assert_eq!(seen(&[(local, false), (local, true), (local, false)]), Seen::Proxy(local));
        assert_eq!(seen(&[(ann, true), (local, false)]), Seen::Proxy(ann));
        assert_eq!(seen(&[(ann, true), (bob, false), (ann, true)]), Seen::Direct);
    }
}
