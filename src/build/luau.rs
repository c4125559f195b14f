//! Compiling Luau. It is done here, and not by mlua, so that every install has the same Luau with
//! the same flags.

use crate::patches::PATCHES;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{env, fs, io, panic};

/// Carom's own C++.
const ADDITIONS: &str = "src/script/vm/luau";
const HEADERS: [&str; 2] = ["carom.h", "c_math.h"];
/// The parts of Luau that run once for each file, or never. Each is compiled as one unit, which
/// takes a fraction of the time.
const TOOLS: [&str; 8] =
    ["Ast", "Bytecode", "Common", "Compiler", "Config", "Custom", "Inliner", "Require"];

pub fn build() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let luau = out.join("luau");
    copy_folder(&source_folder(), &luau)?;
    for header in HEADERS {
        fs::copy(format!("{ADDITIONS}/{header}"), luau.join("VM/src").join(header))?;
    }
    let patched = patch(&luau)?;
    let jit = env::var_os("CARGO_FEATURE_JIT").map(|_| "CodeGen");

    let (mut tools, mut machine) = (compiler(&luau), compiler(&luau));
    for part in TOOLS.into_iter().chain(jit) {
        // A header of Windows defines this name, which the files after it use for something else.
        let include =
            |file: &PathBuf| format!("#include \"{}\"\n#undef FASTCALL\n", file.display());
        let unit = out.join(format!("{part}.cpp"));
        fs::write(&unit, sources(&luau.join(part))?.iter().map(include).collect::<String>())?;
        tools.file(unit);
    }
    machine.files(sources(&luau.join("VM"))?);
    compile(
        tools.opt_level_str(if is_for_browser() { "z" } else { "1" }),
        "luau_tools",
        patched,
        &out,
    )?;
    compile(machine.opt_level(2), "luau_vm", patched, &out)?;

    // This one is always compiled, so that cc names the C++ runtime of the target.
    let mut additions = compiler(&luau);
    additions.cargo_metadata(true).link_lib_modifier("+whole-archive").opt_level(2);
    additions.file(format!("{ADDITIONS}/carom.cpp")).compile("luau_carom");
    Ok(())
}

fn is_for_browser() -> bool {
    env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "emscripten")
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { fs::write(to, fs::read(from)?)? }
    }
    Ok(())
}

/// Gives a fingerprint of all that it has changed.
fn patch(luau: &Path) -> io::Result<u64> {
    for &(file, old, count, new) in PATCHES.into_iter().flatten() {
        let text = fs::read_to_string(luau.join(file))?;
        assert_eq!(text.matches(old).count(), count, "{file} is not as expected at: {old}");
        fs::write(luau.join(file), text.replace(old, &new.replace('$', old)))?;
    }
    let mut hasher = DefaultHasher::new();
    PATCHES.hash(&mut hasher);
    for header in HEADERS {
        fs::read(luau.join("VM/src").join(header))?.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// Where Cargo has unpacked Luau. Its crate does not say, except in the place of a panic.
fn source_folder() -> PathBuf {
    let (send, receive) = mpsc::channel();
    panic::set_hook(Box::new(move |panic| {
        let _ = send.send(panic.location().map(|place| PathBuf::from(place.file())));
    }));
    let _ = panic::catch_unwind(|| _ = luau0_src::Build::new().set_vector_size(0));
    drop(panic::take_hook());
    let lib = receive.try_recv().ok().flatten().expect("luau0-src refuses a vector size of 0");
    lib.ancestors().nth(2).expect("the panic is in src/lib.rs").join("luau")
}

fn sources(part: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(part.join("src"))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "cpp"));
    files.sort();
    Ok(files)
}

fn compiler(luau: &Path) -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").debug(false).warnings(false).cargo_metadata(false);
    let parts = TOOLS.into_iter().chain(["CodeGen", "VM"]);
    build.includes(parts.map(|part| luau.join(part).join("include")));
    build.includes(["VM/src", "Bytecode/src"].map(|folder| luau.join(folder)));
    for api in ["LUA_API", "LUACODE_API", "LUACODEGEN_API", "LUAJITINLINER_API"] {
        build.define(api, "extern \"C\"");
    }
    // mlua keeps its references on a Luau stack.
    build.define("LUAI_MAXCSTACK", "1000000").define("NDEBUG", None);
    // Arm's compilers would fuse `%` and `math.noise` into multiply-adds, which changes their bits.
    build.flag_if_supported("-ffp-contract=off");
    build.flag_if_supported("-fno-math-errno");
    if build.get_compiler().is_like_msvc() {
        build.flags(["/FIc_math.h", "/EHs", "/bigobj"]);
    } else {
        build.flags(["-include", "c_math.h"]);
    }
    // Lua's errors pass through Rust, so both must unwind the same way.
    if is_for_browser() {
        build.flag("-fwasm-exceptions");
    }
    build
}

/// Cargo runs this script whenever a Lua file changes, so a library is kept while its recipe holds.
fn compile(build: &cc::Build, name: &str, patched: u64, out: &Path) -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    let compiler = build.get_compiler();
    (compiler.path(), compiler.args(), patched).hash(&mut hasher);
    for file in build.get_files() {
        fs::read(file)?.hash(&mut hasher);
    }
    let (recipe, stamp) = (hasher.finish().to_string(), out.join(format!("{name}.recipe")));
    if !fs::read_to_string(&stamp).is_ok_and(|last| last == recipe) {
        build.compile(name);
        fs::write(stamp, recipe)?;
    }
    // mlua comes later in the link, and some linkers never look back.
    println!("cargo::rustc-link-lib=static:+whole-archive={name}");
    Ok(())
}
