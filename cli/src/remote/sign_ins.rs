use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use stallmanite_kit::folders;

/// What `login` remembers of one server.
#[derive(Serialize, Deserialize)]
pub struct SignIn {
    pub server: String,
    pub token: String,
    /// The contest whose page was given as the address.
    pub contest: Option<String>,
}

/// The remembered sign-ins, latest first.
#[derive(Default, Serialize, Deserialize)]
pub struct SignIns {
    sign_ins: Vec<SignIn>,
}

impl SignIns {
    fn file() -> Option<PathBuf> {
        Some(folders::config()?.join("sign-ins.json"))
    }

    pub fn read() -> Result<SignIns> {
        let Some(file) = SignIns::file() else { return Ok(SignIns::default()) };
        match fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes).with_context(|| {
                format!("{} is damaged: delete it and sign in again", file.display())
            }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(SignIns::default()),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", file.display())),
        }
    }

    pub fn latest(&self) -> Option<&SignIn> {
        self.sign_ins.first()
    }

    pub fn at(&self, server: &str) -> Option<&SignIn> {
        self.sign_ins.iter().find(|sign_in| sign_in.server == server)
    }

    pub fn remember(mut self, sign_in: SignIn) -> Result<()> {
        self.sign_ins.retain(|old| old.server != sign_in.server);
        self.sign_ins.insert(0, sign_in);
        let file = SignIns::file().context("there is no home folder: set XDG_CONFIG_HOME")?;
        folders::write_private(&file, &serde_json::to_vec_pretty(&self)?)
            .with_context(|| format!("cannot write {}", file.display()))
    }
}
