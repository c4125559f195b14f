//! The build script.

mod luau;
mod patches;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// All that the program is made of. The compiler alone would not notice a new script.
const FOLDERS: [&str; 3] = ["src", "scripts", "assets"];
/// As `threads::STACK_BYTES`, for the systems whose main thread has less.
const STACK_BYTES: usize = 8 << 20;
/// What the page in `assets/web/` counts on.
const BROWSER_FLAGS: &str = "-O1 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sENVIRONMENT=web \
    -sMODULARIZE -sEXPORT_ES6 -sINVOKE_RUN=0 -sEXPORTED_FUNCTIONS=_main,_carom_request \
    -sEXPORTED_RUNTIME_METHODS=callMain,ccall,FS,HEAPU8";

fn main() -> io::Result<()> {
    let mut release = DefaultHasher::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        hash_files(folder.as_ref(), &mut release)?;
    }
    println!("cargo::rustc-env=CAROM_RELEASE={:016x}", release.finish());
    link_flags().split_whitespace().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
    // Clippy links nothing.
    if cfg!(clippy) { Ok(()) } else { luau::build() }
}

fn link_flags() -> String {
    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    match (target("OS").as_str(), target("ENV").as_str()) {
        ("emscripten", _) => format!("{BROWSER_FLAGS} -sSTACK_SIZE={STACK_BYTES}"),
        ("windows", "msvc") => format!("/STACK:{STACK_BYTES}"),
        ("windows", _) => format!("-Wl,--stack,{STACK_BYTES}"),
        _ => String::new(),
    }
}

/// Hidden files and line endings are left out, since they differ between checkouts.
fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.split(|&byte| byte == b'\r').for_each(|run| hasher.write(run));
        return Ok(());
    }
    let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().display().to_string()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    names.iter().filter(|name| !name.starts_with('.')).try_for_each(|name| {
        name.hash(hasher);
        hash_files(&path.join(name), hasher)
    })
}
