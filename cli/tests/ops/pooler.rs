//! A database behind a real PgBouncer, with its default settings and a certificate of its own.

use std::fs::{self, Permissions};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use stallmanite_postgres::TestDatabase;
use url::Url;

use crate::server::{Process, Server, eventually};
use crate::sql::Sql;
use crate::support::Ran;
use crate::{cup, on_database};

/// Writes `authority.pem`, and `server.pem` and `server.key` for localhost.
fn make_certificates(folder: &Path) {
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    for rest in [
        "-subj /CN=authority -keyout authority.key -out authority.pem",
        "-subj /CN=localhost -keyout server.key -out server.pem -CA authority.pem \
         -CAkey authority.key -addext subjectAltName=DNS:localhost \
         -addext basicConstraints=CA:FALSE",
    ] {
        let mut openssl = Command::new("openssl");
        Ran::from(openssl.current_dir(folder).args(new.split(' ')).args(rest.split(' ')))
            .succeeds();
    }
    fs::set_permissions(folder.join("server.key"), Permissions::from_mode(0o644)).unwrap();
}

/// Gives the pooler, and the database's address through it.
fn start_pooler(folder: &Path, database: &TestDatabase) -> (Process, String) {
    let query = "SELECT unnest(ARRAY[current_setting('unix_socket_directories'),
                                     current_setting('port'), current_user, current_database()])";
    let [socket, inner_port, user, name] =
        Sql::connect(database.url()).texts(query).try_into().unwrap();
    let socket = socket.trim_matches('"');
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    fs::write(folder.join("users.txt"), format!("\"{user}\" \"\"\n")).unwrap();
    let settings = format!(
        "[databases]\n* = host={socket} port={inner_port}\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
         auth_type = trust\nauth_file = users.txt\nclient_tls_sslmode = require\n\
         client_tls_key_file = server.key\nclient_tls_cert_file = server.pem\n"
    );
    fs::write(folder.join("pgbouncer.ini"), settings).unwrap();
    fs::set_permissions(folder, Permissions::from_mode(0o755)).unwrap();
    let mut command = Command::new("pgbouncer");
    // Only its owner can enter the socket's folder, and PgBouncer refuses to run as root.
    command.uid(fs::metadata(socket).unwrap().uid()).current_dir(folder).arg("pgbouncer.ini");
    let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
    let pooler = Process::spawn(command.env("PATH", path));
    eventually("PgBouncer to listen", || {
        assert!(!pooler.log().contains("FATAL"), "{}", pooler.log());
        TcpStream::connect(("127.0.0.1", port)).ok()
    });
    (pooler, format!("postgres://{user}@localhost:{port}/{name}"))
}

#[test]
fn one_verifying_address_serves_and_backs_up_through_pgbouncer() {
    let (folder, database) = (tempfile::tempdir().unwrap(), TestDatabase::create());
    make_certificates(folder.path());
    let (_pooler, address) = start_pooler(folder.path(), &database);
    let (authority, backup) = (folder.path().join("authority.pem"), folder.path().join("backup"));
    let mut named = Url::parse(&format!("{address}?sslmode=verify-full")).unwrap();
    named.query_pairs_mut().append_pair("sslrootcert", authority.to_str().unwrap());

    let plain = format!("{address}?sslmode=verify-full");
    let system = format!("{address}?sslrootcert=system");
    for (url, variable) in [(&plain, true), (&system, true), (&named.into(), false)] {
        let trust = variable.then_some(("SSL_CERT_FILE", &authority));
        let server = Server::launch(None, |command| {
            command.env("DATABASE_URL", url).envs(trust).arg("--no-demo")
        });
        if *url == plain {
            cup::open(&server.admin());
            server.admin().finished(&cup::start(&server.admin()));
        }
        assert_eq!(server.admin().list("/contests/cup/bots").len(), 5);
        Ran::from(on_database("backup", &backup, url).envs(trust)).succeeds();
    }
    for url in [&plain, &system] {
        let mut distrustful = on_database("backup", &backup, url);
        Ran::from(distrustful.env_remove("SSL_CERT_FILE")).fails(1, "certificate verify failed");
    }
}
