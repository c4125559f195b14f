//! The `sound` table. It only queues cues, so it costs the same steps with or without a speaker.

use super::context::{Api, api_table, define};
use crate::message::Cue;
use crate::script::runtime::{Rights, hidden_metatable};
use crate::script::values::{self, Range, Spec};
use crate::script::vm::Handle;
use crate::text::did_you_mean;
use mlua::{Table, Value};

const FOLDER: &str = "sounds";
/// A file wins over a recipe of the same name, so a mod can replace one of ours with a recording.
const EXTENSIONS: [&str; 5] = ["wav", "ogg", "flac", "mp3", "lua"];
/// Cues past this many, since they were last taken, are dropped.
const MOST_CUES: usize = 1024;

pub fn table(api: &Api) -> mlua::Result<Table> {
    let table = api.runtime.vm.lua.create_table()?;
    for (name, what, held) in [("play", "sound.play", false), ("hold", "sound.hold", true)] {
        define(api, &table, name, move |api, args| cue(api, what, held, args))?;
    }
    api_table("sound", table, hidden_metatable(&api.runtime.vm.lua)?)
}

fn cue(api: &Api, what: &str, held: bool, (name, options): (Value, Value)) -> mlua::Result<()> {
    let caller = &api.runtime.caller;
    caller.must(!matches!(caller.rights.get(), Rights::Load | Rights::Draw), what)?;
    let name = values::name(&name, format_args!("{what}: name"))?;
    let holder = held.then(|| caller.owner.get().map_or(0, Handle::rank));
    let mut cue = Cue { path: String::new(), volume: 1.0, pitch: 1.0, place: None, holder };
    if !options.is_nil() {
        let spec = Spec::new(what, &options, &["volume", "pitch", "x", "y"])?;
        cue.volume = spec.number("volume", Range::DISTANCE)?.unwrap_or(cue.volume);
        cue.pitch = spec.number("pitch", Range::DISTANCE)?.unwrap_or(cue.pitch);
        let [x, y] = spec.numbers(["x", "y"], Range::COORDINATE)?;
        cue.place = x.or(y).map(|_| [x, y].map(Option::unwrap_or_default));
    }
    let sources = api.code.sources();
    let mut paths =
        EXTENSIONS.iter().map(|extension| [FOLDER, "/", &name, ".", extension].concat());
    match paths.find(|path| sources.get(path).is_some()) {
        None => report_missing(api, &name),
        Some(path) if api.cues.borrow().len() < MOST_CUES => {
            api.cues.borrow_mut().push(Cue { path, ..cue });
        }
        Some(_) => {}
    }
    Ok(())
}

fn report_missing(api: &Api, name: &str) {
    let hint = did_you_mean(name, api.code.sources().names(FOLDER));
    api.report_at_caller(format!(
        "there is no {FOLDER}/{name}.wav, .ogg, .flac, .mp3 or .lua{hint}"
    ));
}
