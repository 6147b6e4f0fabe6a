//! The program that runs this site, for download.

use std::env::consts::{ARCH, OS};

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::IntoResponse;
use stallmanite_arena::Error;
use tokio::fs::File;
use tokio_util::io::ReaderStream;

use crate::failure::Answer;

/// The system that it runs on, as people name it.
pub fn system() -> String {
    let os = match OS {
        "linux" => "Linux",
        "macos" => "macOS",
        other => other,
    };
    format!("{os} ({})", ARCH.replace("x86_64", "x86-64").replace("aarch64", "ARM64"))
}

pub async fn download() -> Answer {
    let opened = async {
        // On Linux this is the running program even after an upgrade has replaced its file.
        let path = if OS == "linux" { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let file = File::open(path).await?;
        std::io::Result::Ok((file.metadata().await?.len(), file))
    };
    let (size, file) = opened.await.map_err(|error| Error::Internal(error.into()))?;
    let headers = [
        (CONTENT_TYPE, "application/x-executable"),
        (CONTENT_DISPOSITION, "attachment; filename=\"stallmanite\""),
    ];
    let body = Body::from_stream(ReaderStream::with_capacity(file, 256 << 10));
    Ok((headers, [(CONTENT_LENGTH, size)], body).into_response())
}
