fn main() -> std::process::ExitCode {
    puzlang::cli::main(&[])
}
