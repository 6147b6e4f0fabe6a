//! The program that runs this site, and the wheels of the Python package, for download.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use askama::Template;
use axum::extract::Path;
use axum::http::HeaderName;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::IntoResponse;
use stallmanite_arena::Error;

use crate::context::Context;
use crate::download::streamed;
use crate::failure::Answer;

/// The folder in which an admin puts wheels. The site's router takes it as an extension.
#[derive(Clone)]
pub struct Wheels(pub PathBuf);

/// pip reads its links.
#[derive(Template)]
#[template(
    source = "<!doctype html>{% for name in names %}<a href=\"/download/python/{{ name|urlencode }}\">{{ name }}</a>\n{% endfor %}",
    ext = "html"
)]
struct Index {
    names: Vec<String>,
}

/// Nothing else in the folder is offered.
fn wheels(v: &Context) -> Vec<String> {
    let files = v.wheels.iter().flat_map(|Wheels(folder)| folder.read_dir()).flatten().flatten();
    let names = files.filter_map(|file| file.file_name().into_string().ok());
    names.filter(|name| name.starts_with("stallmanite-") && name.ends_with(".whl")).collect()
}

/// The command that installs the package from this server and from nowhere else, if it has wheels.
pub fn pip_line(v: &Context) -> Option<String> {
    let origin = url::Url::parse(&v.origin).ok().filter(|_| !wheels(v).is_empty())?;
    let (host, index) = (origin.host_str()?, origin.join("/download/python").ok()?);
    let trust =
        if origin.scheme() == "http" { format!(" --trusted-host {host}") } else { String::new() };
    Some(format!("pip install --upgrade --no-index --find-links {index}{trust} stallmanite"))
}

pub async fn index(v: Context) -> Answer {
    v.render(Index { names: wheels(&v) })
}

pub async fn wheel(Path(name): Path<String>, v: Context) -> Answer {
    let folder = v.wheels.as_ref().filter(|_| wheels(&v).contains(&name));
    let Wheels(folder) = folder.ok_or(Error::NotFound("page"))?;
    send(
        folder.join(name),
        [(CONTENT_TYPE, "application/zip"), (CONTENT_DISPOSITION, "attachment")],
    )
    .await
}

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
    // On Linux this is the running program even after an upgrade has replaced its file.
    let path = if OS == "linux" { Ok("/proc/self/exe".into()) } else { std::env::current_exe() };
    let headers = [
        (CONTENT_TYPE, "application/x-executable"),
        (CONTENT_DISPOSITION, "attachment; filename=\"stallmanite\""),
    ];
    send(path.map_err(Error::internal)?, headers).await
}

async fn send(path: PathBuf, headers: [(HeaderName, &'static str); 2]) -> Answer {
    let (size, body) = streamed(&path).await?;
    Ok((headers, [(CONTENT_LENGTH, size)], body).into_response())
}
