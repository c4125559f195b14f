//! Running a mod's Lua tests.

use super::api::{Range, define, keys_of, number, param, refuse};
use super::caller::Rights;
use super::code::Module;
use super::invoke::SETUP_BUDGET;
use super::vm::{Arg, Failure};
use super::{Host, show};
use crate::message::{Event, Fault};
use crate::source::Param;
use mlua::{Function, Table, Value};
use std::cell::Cell;
use std::rc::Rc;

/// What a test wants of the game.
pub enum TestStep {
    Ticks(u64),
    Scene { name: String, values: Vec<(String, Param)> },
    Play(Event),
    Done,
}

/// A test that has begun.
pub struct Test {
    module: Rc<Module>,
    resume: Function,
    random: Cell<u64>,
}

impl Test {
    /// A fault of the test as a whole, placed at its name.
    pub fn fault(&self, name: &str, message: String) -> Fault {
        self.module.bundle.fault_near(name, message)
    }
}

impl Host {
    /// See `testing.lua`.
    pub(super) fn test_kit(&self) -> mlua::Result<&Table> {
        if let Some(kit) = self.test_kit.get() {
            return Ok(kit);
        }
        let services = self.vm.lua.create_table()?;
        services.raw_set("keep_frames", self.vm.frame_keeper()?)?;
        define(self, &services, "show", |host, value: Value| Ok(show::on_one_line(host, &value)))?;
        let kit =
            self.vm.lua.load(include_str!("testing.lua")).set_name("=carom").call(services)?;
        Ok(self.test_kit.get_or_init(|| kit))
    }

    /// The names of the tests in the file at `path`, in order.
    pub fn test_names(&self, path: &str) -> Result<Vec<String>, Fault> {
        let module = self.load_path(path)?;
        let tests = module.value.as_table().and_then(|tests| {
            let names = keys_of(tests).ok()?;
            let functions =
                names.iter().all(|name| tests.raw_get::<Function>(name.as_str()).is_ok());
            (functions && !names.is_empty() && tests.raw_len() == 0).then_some(names)
        });
        let shape = "a test file must return a table of functions, each under its name";
        tests.ok_or_else(|| module.bundle.fault(u32::MAX, shape.to_owned()))
    }

    pub fn start_test(&self, path: &str, name: &str) -> Result<Test, Fault> {
        let module = self.load_path(path)?;
        let start = || {
            let body: Function =
                self.vm.lua.unpack::<Table>(module.value.clone())?.raw_get(name)?;
            self.test_kit()?.raw_get::<Function>("start")?.call(body)
        };
        let resume =
            start().map_err(|error| module.bundle.diagnose(*Box::<Failure>::from(error)))?;
        Ok(Test { module, resume, random: Cell::new(self.stage.borrow_mut().facts.next_seed()) })
    }

    /// Runs `test` until it wants something. A `refusal` of its last wish is an error in it.
    pub fn resume_test(&self, test: &Test, mut refusal: Option<String>) -> Result<TestStep, Fault> {
        loop {
            let wish =
                self.next_wish(test, refusal).map_err(|f| test.module.bundle.diagnose(*f))?;
            self.settle();
            self.stage.borrow_mut().sweep();
            match read_wish(&wish) {
                Ok(step) => return Ok(step),
                Err(error) => refusal = Some(Box::<Failure>::from(error).message),
            }
        }
    }

    fn next_wish(&self, test: &Test, refusal: Option<String>) -> Result<Table, Box<Failure>> {
        self.begin_epoch();
        let _visit = self.caller.visit(Rights::Write);
        self.caller.random.set(test.random.get());
        let refusal = self.vm.lua.create_registry_value(refusal)?;
        let wish = self.vm.evaluate(&test.resume, &[Arg::Kept(&refusal)], SETUP_BUDGET)?;
        test.random.set(self.caller.random.get());
        Ok(self.vm.lua.unpack(wish)?)
    }
}

fn read_wish(wish: &Table) -> mlua::Result<TestStep> {
    let verb: Option<String> = wish.raw_get(1).unwrap_or_default();
    let verb = verb.unwrap_or_default();
    let name =
        || wish.raw_get::<String>(2).or_else(|_| refuse(format!("test.{verb} needs a name")));
    let optional = |place: usize, range| {
        let value = Some(wish.raw_get::<Value>(place)?).filter(|value| !value.is_nil());
        value
            .map(|value| number(&value, format!("each argument of test.{verb}"), range))
            .transpose()
    };
    let coordinate = |place| optional(place, Range::COORDINATE);
    Ok(match verb.as_str() {
        "done" => TestStep::Done,
        "step" => TestStep::Ticks(optional(2, Range::DISTANCE)?.map_or(1, |n| n.round() as u64)),
        "key" => TestStep::Play(Event::Key(name()?)),
        "down" => TestStep::Play(Event::Down(name()?)),
        "up" => TestStep::Play(Event::Up(name()?)),
        "mouse" => TestStep::Play(Event::Mouse {
            x: coordinate(2)?.unwrap_or_default(),
            y: coordinate(3)?.unwrap_or_default(),
            world: coordinate(4)?.zip(coordinate(5)?).map(Into::into),
        }),
        "scene" => {
            let mut values = Vec::new();
            if let Some(table) = wish.raw_get::<Option<Table>>(3)? {
                for key in keys_of(&table)? {
                    values.push((key.clone(), param(&table.raw_get(key.as_str())?, &key)?));
                }
            }
            TestStep::Scene { name: name()?, values }
        }
        _ => return refuse("a test cannot yield; use test.step"),
    })
}
