//! The organiser's guide does what it says.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::server::Server;
use crate::support::{self, Ran};

#[test]
fn the_guide_runs_a_whole_contest() {
    let guide = fs::read_to_string(support::repository().join("docs/organiser.md")).unwrap();
    let blocks = guide.split("```bash\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let script: String = blocks.collect();

    let server = Server::start();
    let password = crate::commands::password_in(&server.process.stdout());
    let folder = tempfile::tempdir().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_stallmanite")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    support::isolate(&mut bash).args(["-euxo", "pipefail", "-c", &script]).current_dir(&folder);
    bash.env("PATH", path).env("no_proxy", "127.0.0.1");
    Ran::from(bash.env("SERVER", &server.url).env("PASSWORD", password)).succeeds();

    let public = server.stranger();
    let contest = public.get("/contests/spring").is(200);
    assert!(contest["open"] == false && contest["published_at"].is_string(), "{contest}");
    let tournament = &public.list("/contests/spring/tournaments")[0];
    assert!(tournament["status"] == "finished" && tournament["hidden"] == false, "{tournament}");
    let standings = fs::read_to_string(folder.path().join("standings.csv")).unwrap();
    assert!(standings.contains("Élève B") && !standings.contains("pupil3"), "{standings}");
    let marks = fs::read_to_string(folder.path().join("marks.csv")).unwrap();
    assert!(marks.contains("pupil4,Élève D,,,Pair,pupil2,1,marked,10,10,20"), "{marks}");
    let sources = zip::ZipArchive::new(fs::File::open(folder.path().join("sources.zip")).unwrap());
    assert!(sources.unwrap().len() >= 2);
}
