//! The commands of whoever runs a server.

mod admin;
mod backup;
mod doctor;
mod https;
mod prebuild;
mod restore;
mod serve;
mod worker;

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(Box<serve::Args>),
    Worker(worker::Args),
    Admin(admin::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Doctor(doctor::Args),
    Prebuild(prebuild::Args),
    /// What a server runs as it stops, to write a long backup in the background
    #[command(hide = true)]
    FinishBackup(serve::DataDir),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Serve(args) => serve::run(*args),
            Command::Worker(args) => worker::run(args),
            Command::Admin(args) => admin::run(args),
            Command::Backup(args) => backup::run(args),
            Command::Restore(args) => restore::run(args),
            Command::Doctor(args) => doctor::run(args),
            Command::Prebuild(args) => prebuild::run(args),
            Command::FinishBackup(data_dir) => stallmanite_server::finish_backup(&data_dir.path()?),
        }
    }
}
