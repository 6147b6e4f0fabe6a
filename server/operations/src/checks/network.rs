//! The certificate, and what stands between the browsers and the server.

use std::net::IpAddr;

use chrono::{DateTime, TimeDelta, Utc};
use stallmanite_cause::cause;
use stallmanite_types::Check;

use super::{failure, ok, time, unknown, warning};
use crate::{CertificateNote, Transport};

const SUBJECT: &str = "certificate";

pub(super) fn certificate(transport: &Transport, now: DateTime<Utc>) -> Check {
    match transport {
        Transport::Local => ok(
            SUBJECT,
            cause!(
                "check-local",
                "The server needs none while it listens only on its own machine."
            ),
        ),
        Transport::Proxied => unknown(
            SUBJECT,
            cause!(
                "check-proxied",
                "The server leaves TLS to its proxy, whose certificate is not checked here."
            ),
        ),
        Transport::Plain => warning(
            SUBJECT,
            cause!(
                "check-plain",
                "The server speaks plain HTTP, so others on the network can read passwords and code."
            ),
            cause!(
                "check-plain-do",
                "Start it with `--domain NAME`, or with `--tls-cert` and `--tls-key`."
            ),
        ),
        Transport::Tls(note) => Check { detail: note.renewal_failure.clone(), ..in_use(note, now) },
    }
}

fn in_use(note: &CertificateNote, now: DateTime<Utc>) -> Check {
    let (name, until) = (&*note.name, time(note.valid_until));
    let remedy = if note.is_automatic {
        cause!(
            "check-acme-do",
            "The server renews it while it runs. For that, the internet must reach port 80 of `{name}`.",
            name
        )
    } else {
        cause!(
            "check-files-do",
            "Put a new certificate and its key in the files of `--tls-cert` and `--tls-key`. No restart is needed."
        )
    };
    if now > note.valid_until {
        return failure(
            SUBJECT,
            cause!(
                "check-expired",
                "The certificate for `{name}` expired on {until}.",
                name,
                until
            ),
            remedy,
        );
    }
    let valid =
        cause!("check-valid", "The certificate for `{name}` is valid until {until}.", name, until);
    let notice = TimeDelta::days(14).min((note.valid_until - note.valid_from) / 4);
    if note.renewal_failure.is_some() {
        warning(SUBJECT, cause!("check-unrenewed", "A renewal has failed. {valid}", valid), remedy)
    } else if note.valid_until - now < notice {
        warning(SUBJECT, cause!("check-expiring", "{valid} That is soon.", valid), remedy)
    } else {
        ok(SUBJECT, valid)
    }
}

pub(super) fn proxy(address: IpAddr) -> Check {
    let address = address.to_string();
    warning(
        "proxy",
        cause!(
            "check-proxy",
            "Requests seem to come through a proxy at {address}, so all its visitors share one address's limits on sign-ups and sign-ins.",
            address
        ),
        cause!(
            "check-proxy-do",
            "If that proxy is yours, start the server with `--trusted-proxies 1`. If you have none, change nothing, since any visitor can claim to be one."
        ),
    )
}

#[cfg(test)]
mod tests {
    use stallmanite_types::CheckVerdict::*;

    use super::*;

    #[test]
    fn a_certificate_is_warned_of_near_its_end_however_short_its_life() {
        for (life, left, verdict) in
            [(365, 15, Ok), (365, 13, Warning), (6, 2, Ok), (6, 1, Warning), (90, -1, Failure)]
        {
            let now = Utc::now();
            let valid_until = now + TimeDelta::days(left);
            let note = CertificateNote {
                name: "contest.example.org".into(),
                valid_from: valid_until - TimeDelta::days(life),
                valid_until,
                is_automatic: false,
                renewal_failure: None,
            };
            assert_eq!(
                certificate(&Transport::Tls(note), now).verdict,
                verdict,
                "{left} of {life}"
            );
        }
    }
}
