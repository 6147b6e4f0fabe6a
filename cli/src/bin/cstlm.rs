fn main() -> std::process::ExitCode {
    stallmanite::cstlm()
}
