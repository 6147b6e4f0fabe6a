//! What a process for each bot costs in messages alone: no rules, no thinking, no start-up.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const FLAG: &str = "--echo";
/// Less than a real view, to the pipes' advantage.
const MESSAGE: usize = 64;

pub fn echo_if_asked() {
    if std::env::args().any(|arg| arg == FLAG) {
        let mut output = File::from(std::io::stdout().as_fd().try_clone_to_owned().unwrap());
        while std::io::stdin().read_exact(&mut [0; MESSAGE]).is_ok() {
            output.write_all(&[0]).unwrap();
        }
        std::process::exit(0);
    }
}

/// 1,200 turns of four bots, all on one core.
pub fn game() -> Duration {
    // On a thread of its own, whose children inherit its core, so that the caller keeps them all.
    let game = || {
        #[cfg(target_os = "linux")]
        {
            let mut core = rustix::thread::CpuSet::new();
            core.set(rustix::thread::sched_getcpu());
            rustix::thread::sched_setaffinity(None, &core).unwrap();
        }
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut bots = [(); 4].map(|()| command.spawn().unwrap());
        bots.iter_mut().for_each(round_trip);
        let start = Instant::now();
        (0..1200).for_each(|_| bots.iter_mut().for_each(round_trip));
        let time = start.elapsed();
        assert!(bots.iter_mut().all(|bot| bot.wait().unwrap().success()));
        time
    };
    std::thread::spawn(game).join().unwrap()
}

fn round_trip(bot: &mut Child) {
    bot.stdin.as_mut().unwrap().write_all(&[0; MESSAGE]).unwrap();
    bot.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
}
