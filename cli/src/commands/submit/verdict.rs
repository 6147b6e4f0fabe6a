//! Waiting for the check of an upload that the server has stored.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;
use stallmanite_types::HandInStatus;

use super::Uploaded;
use crate::remote::{Client, Refused};
use crate::terminal::{self, safe};

/// How long a server may stay out of reach, as while it restarts.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct HandIn {
    id: u64,
    received_at: String,
    status: HandInStatus,
    refusal: Option<String>,
}

/// Why the server's check refused an upload.
#[derive(Debug)]
pub struct NotAccepted(String);

impl std::fmt::Display for NotAccepted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NotAccepted {}

/// `answer` is the server's to an upload.
pub fn wait(client: &Client, answer: Value, quiet: bool) -> Result<Uploaded> {
    let HandIn { id, received_at, .. } = HandIn::deserialize(answer)?;
    let time = safe(received_at.get(11..19).unwrap_or(&received_at));
    if !quiet {
        terminal::print(format_args!("Received at {time} UTC, which is the time that counts."))?;
    }
    let _spinner = terminal::spinner("Being checked; it goes on if you stop here".to_owned());
    let checked = poll(client, id).with_context(|| {
        format!("the upload is stored, as of {time} UTC, but its check is not known")
    })?;
    match HandIn::deserialize(&checked)? {
        HandIn { refusal: Some(refusal), .. } => bail!(NotAccepted(refusal)),
        HandIn { status, .. } if status != HandInStatus::Accepted => bail!(
            "the server could not check the upload. It is stored, as of {time} UTC: \
             ask the organiser to have it checked again"
        ),
        _ => Ok(Uploaded::deserialize(checked)?),
    }
}

fn poll(client: &Client, id: u64) -> Result<Value> {
    let start = Instant::now();
    let mut heard = start;
    loop {
        match client.get::<Value>(&["hand-ins", &id.to_string()]) {
            Ok(hand_in) if hand_in["status"] != "checking" => return Ok(hand_in),
            Ok(_) => heard = Instant::now(),
            Err(error) => {
                let refused = error.downcast_ref::<Refused>();
                if refused.is_some_and(|it| it.code != "unavailable") || heard.elapsed() > PATIENCE
                {
                    return Err(error);
                }
            }
        }
        super::pause_after(start);
    }
}
