//! The binary carries these folders, and the compiler alone would not notice a new file in them.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=assets");
}
