//! What a debugger sees of a script that has stopped. Nothing that it does there lasts.

use super::api::{self, Api};
use super::code::split_place;
use super::runtime::Rights;
use super::show;
use super::state::Attachment;
use super::vm::{Cause, Failure, Frame, Handle, Item, Object, Paused, Scalar, Stack};
use crate::data::Chunk;
use crate::source::tokens;
use crate::text::shorten;
use mlua::Value;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

const EXPRESSION_BUDGET: i64 = 1_000_000;
const MOST_CHILDREN: usize = 1000;
const LONGEST_VALUE: usize = 200;

type Handler = Box<dyn Fn(&Stop)>;

thread_local! {
    static HANDLER: OnceCell<Handler> = const { OnceCell::new() };
}

/// Has every game that this thread makes from now on call `handler`, at each line and each error.
pub fn debug_this_thread(handler: impl Fn(&Stop) + 'static) {
    HANDLER.with(|own| _ = own.get_or_init(|| Box::new(handler)));
}

/// To be called for each new game, before it loads any file.
pub fn attach(api: &Rc<Api>) {
    if HANDLER.with(|handler| handler.get().is_none()) {
        return;
    }
    let (game, is_stopped) = (Rc::downgrade(api), Cell::new(false));
    api.runtime.vm.stop_with(move |stack, cause| {
        // Whether a file has yet to load depends on more than the game, so its top level has no stops.
        let api = game.upgrade().filter(|api| api.runtime.caller.rights.get() != Rights::Load);
        if let Some(api) = api.filter(|_| !is_stopped.replace(true)) {
            let stop = Stop { api: &api, stack, cause, shown: RefCell::default() };
            HANDLER.with(|handler| handler.get().inspect(|handler| handler(&stop)).is_some());
            is_stopped.set(false);
        }
    });
}

pub struct Stop<'a> {
    api: &'a Api,
    stack: Stack<'a>,
    pub cause: Cause<'a>,
    /// The values that can be opened. Their numbers start at 1.
    shown: RefCell<Vec<Value>>,
}

pub struct Variable {
    pub name: String,
    pub text: String,
    pub is_true: bool,
    /// For [`Stop::children`], or 0 if it has none.
    pub number: usize,
}

impl Stop<'_> {
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        self.stack.frames()
    }

    /// The name of the running attachment, which is the same after a restore.
    pub fn thread(&self) -> String {
        let (caller, state) = (&self.api.runtime.caller, self.api.state.borrow());
        let found =
            caller.attachment.get().and_then(|at| state.find_attachment(caller.owner.get(), at));
        found.map_or_else(|| "console".to_owned(), |(_, attachment)| thread_name(&attachment))
    }

    pub fn threads(&self, most: usize) -> Vec<String> {
        let state = self.api.state.borrow();
        let others = state.bodies.iter().chain(&state.pads).flat_map(|entity| entity.scripts());
        state.root.scripts().iter().chain(others).take(most).map(|one| thread_name(one)).collect()
    }

    /// The numbers of a frame's locals, and of its upvalues.
    pub fn scopes(&self, frame: &Frame) -> mlua::Result<[usize; 2]> {
        let paused = self.api.runtime.vm.paused();
        let [locals, upvalues] = self.variables(&paused, frame).map(|variables| {
            let table = paused.new_table();
            for (name, value) in variables {
                let value = if value == Item::Nil { paused.string(NIL) } else { value };
                table.set(paused.string(name.as_bytes()), value);
            }
            paused.value(table).map(|table| self.variable(String::new(), table).number)
        });
        Ok([locals?, upvalues?])
    }

    fn variables<'p>(&self, paused: &'p Paused, frame: &Frame) -> [Vec<(String, Item<'p>)>; 2] {
        let function = self.stack.function(paused, frame);
        let upvalues = function.into_iter().flat_map(Object::outside_array).map(|(name, held)| {
            (String::from_utf8_lossy(name.bytes().unwrap_or_default()).into(), held.content())
        });
        [self.stack.locals(paused, frame), upvalues.collect()]
    }

    /// A table's entries, with what it reads through its metatable but methods; or a handle's fields.
    pub fn children(&self, number: usize) -> mlua::Result<Vec<Variable>> {
        let Some(value) = self.shown.borrow().get(number.wrapping_sub(1)).cloned() else {
            return Ok(Vec::new());
        };
        let (runtime, paused) = (&self.api.runtime, self.api.runtime.vm.paused());
        let mut children = Vec::new();
        let Some(table) = paused.of(&value)?.object() else {
            let index =
                Chunk { file: None, text: "local owner, key = ... return owner[key]".into() };
            let index = runtime.chunks.load(&runtime.vm, &index, &runtime.sandbox.globals)?;
            let _rights = runtime.enter(Rights::Law);
            for name in api::members(self.api, &value) {
                let member =
                    index.call::<Value>((&value, &*name)).ok().filter(|m| !m.is_function());
                children.extend(member.map(|member| self.variable(name, member)));
            }
            return Ok(children);
        };
        if runtime.vm.address(runtime.caller.own_table.get()) == Some(table.address()) {
            let owner = runtime.caller.owner.get().map(|owner| runtime.vm.lua.pack(owner));
            let name = if matches!(runtime.caller.owner.get(), Some(Handle::Pad(_))) {
                "pad"
            } else {
                "body"
            };
            children.extend(owner.transpose()?.map(|owner| self.variable(name.to_owned(), owner)));
        }
        let inherited =
            table.metatable().and_then(|meta| meta.get(paused.string(b"__index")).object());
        let inherited = inherited.filter(|index| index.prototype().is_none()).map(Object::sorted);
        let inherited = inherited
            .into_iter()
            .flatten()
            .filter(|&(key, value)| table.get(key) == Item::Nil && value.object().is_none());
        for (key, value) in table.sorted().into_iter().chain(inherited).take(MOST_CHILDREN) {
            let name = match key.bytes() {
                Some(name) => String::from_utf8_lossy(name).into_owned(),
                None => format!("[{}]", self.text(&paused.value(key)?)),
            };
            let value =
                if value.bytes() == Some(NIL) { Value::Nil } else { paused.value(value)? };
            children.push(self.variable(name, value));
        }
        Ok(children)
    }

    /// The value of `expression`, which sees what `frame` does. It has the rights of a bounce law.
    pub fn evaluate(&self, frame: &Frame, expression: &str) -> Result<Variable, String> {
        let value = self.value_of(frame, expression).map_err(|failure| {
            let message = split_place(&failure.message).map_or(&*failure.message, |place| place.2);
            let is_write = message.contains("readonly") || message.contains("not allowed here");
            if is_write { "an expression cannot change the game" } else { message }.to_owned()
        })?;
        Ok(self.variable(expression.to_owned(), value))
    }

    fn value_of(&self, frame: &Frame, expression: &str) -> Result<Value, Box<Failure>> {
        let runtime = &self.api.runtime;
        let (vm, words) = (&runtime.vm, tokens::split(expression));
        let (paused, mut text) = (vm.paused(), String::new());
        let ([locals, upvalues], given) = (self.variables(&paused, frame), paused.new_table());
        for (name, value) in upvalues.into_iter().chain(locals) {
            if words.iter().any(|word| word.text == name) {
                text += &format!("local {name} = (...).{name} ");
                given.set(paused.string(name.as_bytes()), value);
            }
        }
        let globals = self.stack.function(&paused, frame).map_or(Item::Nil, |f| f.get(Item::FIRST));
        let (globals, given) = (vm.lua.unpack(paused.value(globals)?)?, paused.key(given)?);
        drop(paused);
        let chunk = Chunk { file: None, text: format!("{text} return {expression}") };
        let chunk = runtime.chunks.load(vm, &chunk, &globals)?;
        let _scopes = (runtime.files.scope(vm), runtime.enter(Rights::Law));
        vm.evaluate(&chunk, &[Scalar::stored(&given)], EXPRESSION_BUDGET)
    }

    fn variable(&self, name: String, value: Value) -> Variable {
        let (text, is_true) =
            (self.text(&value), !matches!(value, Value::Nil | Value::Boolean(false)));
        let mut shown = self.shown.borrow_mut();
        let opens = value.is_table() || Handle::of(&value).is_some();
        shown.extend(opens.then_some(value));
        Variable { name, text, is_true, number: if opens { shown.len() } else { 0 } }
    }

    fn text(&self, value: &Value) -> String {
        let text = show::on_one_line(&self.api.runtime, &self.api.state.borrow(), value);
        shorten(&text, LONGEST_VALUE).into_owned()
    }
}

/// Stands for nil in the table of a scope. No text that a person typed has these bytes.
const NIL: &[u8] = b"\xffnil";

fn thread_name(attachment: &Attachment) -> String {
    let alias = attachment.binding.reference.alias.as_ref().map(|alias| format!(" as {alias}"));
    let owner = attachment.owner.map(|owner| format!(" on {owner}"));
    [Some(attachment.binding.script.path.clone()), alias, owner].into_iter().flatten().collect()
}
