//! A game and its viewer in one page that loads nothing, for a notebook or an email.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, json};
use stallmanite_referee::Played;

use crate::files::{TOKENS, files};
use crate::{DamagedReplay, frames, journals};

/// A game that `is_unfinished` is drawn as far as it has come.
pub fn standalone(played: &Played, is_unfinished: bool) -> Result<String, DamagedReplay> {
    let game = played.replay.description();
    let own_folder = format!("viewer/{}", game.drawing());
    let mut imports = Map::new();
    for (path, bytes) in files() {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let address = match path.rsplit('.').next() {
            _ if folder != "viewer" && folder != own_folder => continue,
            Some("js") => address("text/javascript", with_bare_imports(&bytes, folder).as_bytes()),
            Some("css") => address("text/css", &bytes),
            _ => address("application/octet-stream", &bytes),
        };
        imports.insert(path, address.into());
    }
    let frames =
        address("application/octet-stream", &frames::whole(&played.replay, is_unfinished)?);
    let seats = game.seats().iter().zip(&played.journals);
    let journals = journals(seats.filter_map(|(seat, it)| Some((seat.as_str(), it.as_ref()?))));
    let journals = address("application/json", journals.to_string().as_bytes());
    let (imports, start) =
        (json!({"imports": imports}), if is_unfinished { "live" } else { "autoplay" });
    // Its fonts would have to be fetched.
    let tokens = &TOKENS[TOKENS.find(":root").unwrap_or(0)..];
    Ok(format!(
        r#"<!doctype html><html lang="en"><meta charset="utf-8"><title>Stallmanite</title>
<style>{tokens} body {{ margin: 8px; background: var(--paper); color: var(--ink); font-family: var(--font) }}
stallmanite-viewer {{ height: calc(100vh - 16px) }}</style>
<script type="importmap">{imports}</script><script type="module">import "viewer/viewer.js";</script>
<stallmanite-viewer frames="{frames}" journals="{journals}" {start}></stallmanite-viewer></html>"#
    ))
}

fn address(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A `data:` address has no folder, so each script names the others as the import map does.
fn with_bare_imports(script: &[u8], folder: &str) -> String {
    ["from \"", "(\"", "(`"].iter().fold(
        String::from_utf8_lossy(script).into(),
        |text: String, opening| {
            let text = text.replace(&format!("{opening}./"), &format!("{opening}{folder}/"));
            text.replace(&format!("{opening}../"), &format!("{opening}viewer/"))
        },
    )
}
