fn main() -> std::process::ExitCode {
    stallmanite::stallmanite()
}
