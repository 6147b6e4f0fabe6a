//! `/healthz` and `/metrics`.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use stallmanite_arena::{Arena, Error};

use crate::api::{ApiError, wrong_method};

/// How long the database may take to answer before the process counts as not ready.
const PATIENCE: Duration = Duration::from_secs(4);

/// From a quick request to a long wait in the queue.
const SECONDS: &[f64] =
    &[0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1., 2.5, 5., 10., 30., 120., 600.];

/// Starts recording this process's metrics.
pub(crate) fn record_metrics() -> anyhow::Result<PrometheusHandle> {
    let metrics = PrometheusBuilder::new()
        .set_buckets_for_metric(Matcher::Suffix("_seconds".into()), SECONDS)?
        .install_recorder()?;
    let recorded = metrics.clone();
    tokio::spawn(async move {
        // Samples pile up until they are sorted into buckets, and nobody may ever scrape.
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            recorded.run_upkeep();
        }
    });
    Ok(metrics)
}

pub(crate) fn router(arena: Arena, metrics: PrometheusHandle) -> Router {
    readiness(arena)
        .route("/metrics", get(show_metrics).with_state(metrics))
        .method_not_allowed_fallback(wrong_method)
}

pub(crate) fn readiness(arena: Arena) -> Router {
    Router::new().route("/healthz", get(check_health).with_state(arena))
}

async fn check_health(State(arena): State<Arena>) -> Result<impl IntoResponse, ApiError> {
    let answer = tokio::time::timeout(PATIENCE, arena.db.ping()).await;
    answer.map_err(|silence| Error::Unavailable(silence.into()))??;
    Ok(([(CACHE_CONTROL, "no-store")], "ok\n"))
}

async fn show_metrics(State(metrics): State<PrometheusHandle>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics.render())
}
