//! Starters for contestants who have not installed the program.

use std::fs;
use std::io::{self, Cursor};

use crate::server::Server;
use crate::support::run;

#[test]
fn a_downloaded_starter_is_the_one_that_new_writes() {
    let server = Server::start();
    let stranger = server.stranger();
    for (game, language) in [("conveyor", "cpp"), ("conveyor", "rust"), ("diplomacy", "rust")] {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), ["new", "my-bot", "--game", game, "--lang", language]).succeeds();
        let path = format!("/starters/{game}/{language}");
        for answer in [stranger.get(&path), stranger.page(&path)] {
            let mut zip = zip::ZipArchive::new(Cursor::new(answer.body)).unwrap();
            assert!(zip.by_name("my-bot/README.md").is_ok());
            for index in 0..zip.len() {
                let file = zip.by_index(index).unwrap();
                let written = folder.path().join(file.enclosed_name().unwrap());
                assert_eq!(io::read_to_string(file).unwrap(), fs::read_to_string(written).unwrap());
            }
        }
    }
    for missing in ["diplomacy/c", "conveyor/java", "chess/rust", "common/rust"] {
        stranger.get(&format!("/starters/{missing}")).fails(404, "no such starter");
    }
}
