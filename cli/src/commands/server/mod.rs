//! The commands that need a database.

mod admin;
mod backup;
mod restore;
mod serve;
mod worker;

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Args),
    Worker(worker::Args),
    Admin(admin::Args),
    Backup(backup::Args),
    Restore(restore::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Serve(args) => serve::run(args),
            Command::Worker(args) => worker::run(args),
            Command::Admin(args) => admin::run(args),
            Command::Backup(args) => backup::run(args),
            Command::Restore(args) => restore::run(args),
        }
    }
}
