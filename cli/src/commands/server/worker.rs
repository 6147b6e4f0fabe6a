//! `stallmanite worker`.

use stallmanite_kit::folders;
use stallmanite_server::WorkOptions;

use super::serve::{Log, MAX_WORKERS, workers_or_cores};

/// Play a server's games, on any machine that reaches its DATABASE_URL
#[derive(clap::Args)]
pub struct Args {
    /// Games to play at once [default: the cores]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_WORKERS))]
    workers: Option<u16>,

    /// Answer /healthz and /metrics at this address
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,

    #[command(flatten)]
    log: Log,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    stallmanite_server::work(&WorkOptions {
        workers: workers_or_cores(args.workers),
        listen: args.listen,
        cache_dir: folders::cache().map(|folder| folder.join("compiled")),
        log_format: args.log.log_format,
    })
}
