//! HTTPS with an institution's own files. web/tests/online.test.js has the certificates of ACME.

use std::fs;
use std::path::Path;
use std::process::Command;

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd,
};
use reqwest::Method;
use serde_json::json;
use stallmanite_postgres::TestDatabase;

use crate::server::{ADMIN_TOKEN, Answer, Caller, Server, eventually};
use crate::support::{Ran, stallmanite};
use crate::{checks, wait_for_check};

/// A certificate and its key, from an authority of its own.
struct Issued {
    authority: String,
    certificate: String,
    key: String,
}

impl Issued {
    fn for_years(names: &[&str], from: i32, until: i32) -> Self {
        let mut own = CertificateParams::default();
        own.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        own.distinguished_name.push(DnType::CommonName, "The test's authority");
        let authority = CertifiedIssuer::self_signed(own, KeyPair::generate().unwrap()).unwrap();
        let mut asked =
            CertificateParams::new(Vec::from_iter(names.iter().map(|it| it.to_string()))).unwrap();
        (asked.not_before, asked.not_after) =
            (date_time_ymd(from, 1, 1), date_time_ymd(until, 1, 1));
        let key = KeyPair::generate().unwrap();
        let certificate = asked.signed_by(&key, &authority).unwrap().pem();
        Self { authority: authority.pem(), certificate, key: key.serialize_pem() }
    }

    fn good() -> Self {
        Self::for_years(&["localhost"], 2020, 2200)
    }

    fn write(&self, folder: &Path) {
        write(folder, &self.certificate, &self.key);
    }

    fn admin_of(&self, server: &Server) -> Caller {
        let mut admin = server.trusting(&self.authority);
        admin.token = Some(ADMIN_TOKEN.into());
        admin
    }

    /// Whether a new connection gets this one.
    fn is_served_by(&self, server: &Server) -> bool {
        server.trusting(&self.authority).request_at(Method::GET, "/healthz").send().is_ok()
    }
}

fn write(folder: &Path, certificate: impl AsRef<[u8]>, key: impl AsRef<[u8]>) {
    fs::write(folder.join("site.crt"), certificate).unwrap();
    fs::write(folder.join("site.key"), key).unwrap();
}

fn with_files<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.current_dir(folder).args([
        "--no-demo",
        "--tls-cert",
        "site.crt",
        "--tls-key",
        "site.key",
    ])
}

fn start(folder: &Path) -> Server {
    Server::launch(Some(TestDatabase::create()), |command| with_files(command, folder))
}

#[test]
fn the_site_speaks_https_with_secure_cookies_and_links_and_sends_plain_http_there() {
    let (folder, issued) = (tempfile::tempdir().unwrap(), Issued::good());
    issued.write(folder.path());
    let server = start(folder.path());
    assert!(server.url.starts_with("https://localhost:"), "{}", server.url);
    let admin = issued.admin_of(&server);

    assert!(checks(&admin.get("/health").is(200), "proxy").is_empty());
    let lying = admin.request_at(Method::GET, "/sign-in").header("x-forwarded-proto", "http");
    assert!(Answer::from(lying).headers["set-cookie"].to_str().unwrap().contains("; Secure"));
    for slug in ["one", "two"] {
        admin
            .post(
                "/contests",
                json!({"slug": slug, "name": slug, "game": "conveyor", "house_bots": false}),
            )
            .is(201);
    }
    assert!(
        admin.get("/contests?limit=1").is(200)["next"].as_str().unwrap().starts_with(&server.url)
    );

    let plain = admin.at(&server.url.replace("https", "http"));
    let sent_on = plain.get("/contests?limit=1");
    assert_eq!((sent_on.status, &*sent_on.body), (307, &[][..]));
    assert_eq!(sent_on.headers["location"], format!("{}/api/v1/contests?limit=1", server.url));
    plain.page("/healthz").is(200);
}

#[test]
fn renewed_files_are_followed_and_bad_ones_leave_the_old_certificate() {
    let (folder, old, new) = (tempfile::tempdir().unwrap(), Issued::good(), Issued::good());
    old.write(folder.path());
    let server = start(folder.path());

    write(folder.path(), &new.certificate, &old.key);
    let warning = wait_for_check(&old.admin_of(&server), "certificate", "warning");
    assert!(warning["detail"].as_str().unwrap().contains("does not fit"), "{warning}");
    assert!(old.is_served_by(&server));
    eventually("a warning", || server.process.log().contains("is not renewed").then_some(()));

    new.write(folder.path());
    eventually("the new certificate", || new.is_served_by(&server).then_some(()));
    assert!(!old.is_served_by(&server));
    wait_for_check(&new.admin_of(&server), "certificate", "ok");
}

#[test]
fn files_are_read_as_authorities_and_windows_save_them() {
    let folder = tempfile::tempdir().unwrap();
    Issued::good().write(folder.path());
    let server = start(folder.path());
    let forms: [fn(&Issued) -> Vec<u8>; 4] = [
        |it| format!("\u{feff}{}{}", it.certificate, it.key).replace('\n', "\r\n").into(),
        |it| {
            format!("Bag Attributes\n{}subject=été\n{}{}", it.authority, it.certificate, it.key)
                .into()
        },
        |it| format!("{}{}", it.key, it.certificate.trim_end()).into(),
        |it| {
            format!("\u{feff}{}{}", it.certificate, it.key)
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for form in forms {
        let issued = Issued::good();
        write(folder.path(), form(&issued), form(&issued));
        eventually("the new certificate", || issued.is_served_by(&server).then_some(()));
    }
}

#[test]
fn what_is_wrong_with_a_certificate_or_a_port_is_named_before_the_first_password_is_spent() {
    let (folder, database, good) =
        (tempfile::tempdir().unwrap(), TestDatabase::create(), Issued::good());
    let refused = |more: &[&str], cause: &str| {
        let mut command = stallmanite();
        command
            .args(["serve", "--data-dir", "data"])
            .args(more)
            .env("DATABASE_URL", database.url());
        let ran =
            Ran::from(with_files(command.env("STALLMANITE_LISTEN", "127.0.0.1:0"), folder.path()));
        assert!(!ran.stdout.contains("password") && !ran.stderr.contains(&good.key[40..60]));
        ran.fails(1, cause);
    };
    refused(&[], "cannot read site.crt");
    for (names, from, until, cause) in [
        (&["localhost"][..], 2001, 2002, "expired on 2002-01-01"),
        (&["localhost"], 2199, 2200, "not valid until 2199-01-01"),
        (
            &["*.example.org", "example.org"],
            2020,
            2200,
            "is for *.example.org, example.org, and not for localhost",
        ),
        (&[], 2020, 2200, "names no host"),
    ] {
        Issued::for_years(names, from, until).write(folder.path());
        refused(&["--domain", "localhost"], cause);
    }
    let Issued { certificate, key, .. } = &good;
    for (certificate, key, cause) in [
        (&**certificate, &*Issued::good().key, "the key in site.key does not fit"),
        (key, certificate, "site.crt holds a key, and no certificate"),
        (certificate, certificate, "site.key holds no private key"),
        (&certificate.replacen("MII", "AAA", 1), key, "site.crt is damaged"),
        (&certificate[..200], key, "site.crt is cut off"),
        (certificate, &key[..100], "site.key is cut off"),
        (&certificate.replace("CERTIFICATE", "CERTIFICATE REQUEST"), key, "is the request"),
        (certificate, &key.replace("PRIVATE", "ENCRYPTED PRIVATE"), "has a passphrase"),
        ("0\u{2}\0", key, "site.crt is not in PEM"),
        ("", key, "site.crt is not in PEM"),
    ] {
        write(folder.path(), certificate, key);
        refused(&[], cause);
    }
    good.write(folder.path());
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    refused(
        &["--listen-http", &taken.local_addr().unwrap().to_string()],
        "another port with --listen-http",
    );
}
