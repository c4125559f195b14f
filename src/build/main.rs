//! The build script.

mod luau;
mod patches;

fn main() -> std::io::Result<()> {
    // The binary carries these folders, and the compiler alone would not notice a new file in them.
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed={}", luau::ADDITIONS);
    // Clippy links nothing.
    if cfg!(clippy) { Ok(()) } else { luau::build() }
}
