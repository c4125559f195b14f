//! Running a mod's Lua tests.

use super::code::{Loader, Module};
use super::dispatch::{Dispatcher, SETUP_BUDGET, drop_removed};
use super::runtime::Rights;
use super::values::{Range, keys_of, number, param, refuse};
use super::vm::{Failure, Scalar};
use crate::message::{Event, Fault};
use crate::source::Param;
use mlua::{Function, Table, Value};
use std::cell::Cell;
use std::rc::Rc;

/// What a test wants of the game.
pub enum TestRequest {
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

    /// The names of the tests in the file at `path`, in order.
    pub fn names(loader: &Loader, path: &str) -> Result<Vec<String>, Fault> {
        let module = loader.load_path(path)?;
        let tests = module.value.as_table().and_then(|tests| {
            let names = keys_of(tests).ok()?;
            let functions =
                names.iter().all(|name| tests.raw_get::<Function>(name.as_str()).is_ok());
            (functions && !names.is_empty() && tests.raw_len() == 0).then_some(names)
        });
        let shape = "a test file must return a table of functions, each under its name";
        tests.ok_or_else(|| module.bundle.fault(u32::MAX, shape.to_owned()))
    }

    pub fn start(hooks: &Dispatcher, path: &str, name: &str) -> Result<Test, Fault> {
        let module = hooks.code.loader.load_path(path)?;
        let start = || {
            let body: Function =
                hooks.runtime.vm.lua.unpack::<Table>(module.value.clone())?.raw_get(name)?;
            hooks
                .runtime
                .sandbox
                .test_kit(&hooks.runtime.vm.lua)?
                .raw_get::<Function>("start")?
                .call(body)
        };
        let resume =
            start().map_err(|error| module.bundle.diagnose(*Box::<Failure>::from(error)))?;
        Ok(Test { module, resume, random: Cell::new(hooks.state.borrow_mut().status.next_seed()) })
    }

    /// Runs the test until it wants something. A `refusal` of its last request is an error in it.
    pub fn resume(
        &self,
        hooks: &Dispatcher,
        mut refusal: Option<String>,
    ) -> Result<TestRequest, Fault> {
        loop {
            let request =
                self.next_request(hooks, refusal).map_err(|f| self.module.bundle.diagnose(*f))?;
            hooks.run_inits();
            drop_removed(hooks);
            match read_request(&request) {
                Ok(step) => return Ok(step),
                Err(error) => refusal = Some(Box::<Failure>::from(error).message),
            }
        }
    }

    fn next_request(
        &self,
        hooks: &Dispatcher,
        refusal: Option<String>,
    ) -> Result<Table, Box<Failure>> {
        hooks.begin_epoch();
        let _call = hooks.runtime.enter(Rights::Write);
        hooks.runtime.caller.random.set(self.random.get());
        let refusal = hooks.runtime.vm.lua.create_registry_value(refusal)?;
        let request =
            hooks.runtime.vm.evaluate(&self.resume, &[Scalar::stored(&refusal)], SETUP_BUDGET)?;
        self.random.set(hooks.runtime.caller.random.get());
        Ok(hooks.runtime.vm.lua.unpack(request)?)
    }
}

fn read_request(request: &Table) -> mlua::Result<TestRequest> {
    let verb: Option<String> = request.raw_get(1).unwrap_or_default();
    let verb = verb.unwrap_or_default();
    let name =
        || request.raw_get::<String>(2).or_else(|_| refuse(format!("test.{verb} needs a name")));
    let optional = |place: usize, range| {
        let value = Some(request.raw_get::<Value>(place)?).filter(|value| !value.is_nil());
        value
            .map(|value| number(&value, format!("each argument of test.{verb}"), range))
            .transpose()
    };
    let coordinate = |place| optional(place, Range::COORDINATE);
    Ok(match verb.as_str() {
        "done" => TestRequest::Done,
        "step" => TestRequest::Ticks(optional(2, Range::DISTANCE)?.map_or(1, |n| n.round() as u64)),
        "key" => TestRequest::Play(Event::Key(name()?)),
        "text" => TestRequest::Play(Event::Text(name()?)),
        "axis" => {
            let name = name()?;
            crate::gamepad::check_axis(&name).or_else(refuse)?;
            TestRequest::Play(Event::Axis { name, value: coordinate(3)?.unwrap_or_default() })
        }
        "down" => TestRequest::Play(Event::Down(name()?)),
        "up" => TestRequest::Play(Event::Up(name()?)),
        "mouse" => TestRequest::Play(Event::Mouse {
            x: coordinate(2)?.unwrap_or_default(),
            y: coordinate(3)?.unwrap_or_default(),
            world: coordinate(4)?.zip(coordinate(5)?).map(Into::into),
        }),
        "scene" => {
            let mut values = Vec::new();
            if let Some(table) = request.raw_get::<Option<Table>>(3)? {
                for key in keys_of(&table)? {
                    values.push((key.clone(), param(&table.raw_get(key.as_str())?, &key)?));
                }
            }
            TestRequest::Scene { name: name()?, values }
        }
        _ => return refuse("a test cannot yield; use test.step"),
    })
}
