fn main() -> std::process::ExitCode {
    stallmanite::stallmanite(std::env::args_os().collect()).into()
}
