//! The `carom` command.

fn main() -> std::process::ExitCode {
    carom::run(std::env::args_os())
}
