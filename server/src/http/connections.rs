//! Accepting connections. `axum::serve` would let a silent client hold one for ever.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::Request;
use axum::response::{IntoResponse, Response};
use axum::serve::Listener;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinError;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use crate::api::ApiError;

/// How long a connection may wait for a request's head. Proxies commonly keep theirs for 60 s.
const IDLE: Duration = Duration::from_secs(75);

/// How long the requests under way may take once the server is told to stop.
const GRACE: Duration = Duration::from_secs(5);

/// How long a connection to the TLS port may take to get through its handshake.
const HANDSHAKE: Duration = Duration::from_secs(20);

/// What a listener needs to speak TLS.
#[derive(Clone)]
pub(crate) struct Secure {
    pub acceptor: TlsAcceptor,
    /// For whoever speaks plain HTTP to it all the same, as an old link does.
    pub otherwise: Router,
}

/// Answers requests until `stop`, then lets those under way finish.
pub(crate) async fn serve(
    mut listener: TcpListener,
    routes: Router,
    secure: Option<Secure>,
    stop: CancellationToken,
) {
    let connections = TaskTracker::new();
    while let Some((stream, peer)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        let _ = stream.set_nodelay(true);
        let (routes, stop) = (routes.clone(), stop.clone());
        match secure.clone() {
            Some(secure) => {
                connections.spawn(converse_securely(stream, peer, routes, secure, stop))
            }
            None => connections.spawn(converse(Box::new(stream), peer, routes, stop)),
        };
    }
    drop(listener);
    connections.close();
    let _ = tokio::time::timeout(GRACE, connections.wait()).await;
}

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

async fn converse_securely(
    stream: TcpStream,
    peer: SocketAddr,
    routes: Router,
    secure: Secure,
    stop: CancellationToken,
) {
    let handshake = async {
        let mut first = [0];
        stream.peek(&mut first).await?;
        // A method's name starts with a letter, and a handshake does not.
        io::Result::<(Box<dyn Stream>, _)>::Ok(match first[0].is_ascii_alphabetic() {
            true => (Box::new(stream), secure.otherwise),
            false => (Box::new(secure.acceptor.accept(stream).await?), routes),
        })
    };
    let handshake = stop.run_until_cancelled(tokio::time::timeout(HANDSHAKE, handshake));
    if let Some(Ok(Ok((stream, routes)))) = handshake.await {
        converse(stream, peer, routes, stop).await;
    }
}

async fn converse(
    stream: Box<dyn Stream>,
    peer: SocketAddr,
    routes: Router,
    stop: CancellationToken,
) {
    let peer = SocketAddr::new(peer.ip().to_canonical(), peer.port());
    let service = service_fn(move |mut request: Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        answer(routes.clone(), request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}

/// A request that changes something is carried out even if its client has gone. hyper would drop
/// it, perhaps before its first poll, and with it an upload that had arrived whole.
fn answer(
    routes: Router,
    request: Request<Incoming>,
) -> impl Future<Output = Result<Response, Infallible>> {
    if request.method().is_safe() {
        return routes.oneshot(request).left_future();
    }
    let failed = |error: JoinError| Ok(ApiError::internal(&error.to_string()).into_response());
    tokio::spawn(routes.oneshot(request))
        .map(move |done| done.unwrap_or_else(failed))
        .right_future()
}
