//! Bodies that have a vehicle: the controller gives a command, and the vehicle obeys as it can.

use super::dispatcher::Dispatcher;
use super::forces::Forces;
use super::results::{pedals, thrust, wanted};
use crate::physics::Wanted;
use crate::script::code::Hook;
use crate::script::state::Vehicle;
use crate::script::vm::{Handle, Scalar};

#[derive(Clone, Copy)]
enum Command {
    Pedals([f64; 2]),
    Velocity(Wanted),
}

/// To be called once the fields have acted. No vehicle moves until every controller has been asked,
/// so what a controller reads of a vehicle owes nothing to the order of the bodies.
pub fn drive(forces: &Forces, vehicles: &[Vehicle], dt: f64) {
    let commands: Vec<_> = vehicles.iter().map(|vehicle| ask(forces, vehicle, dt)).collect();
    for (vehicle, command) in vehicles.iter().zip(commands) {
        forces.hooks.checked(obey(forces.hooks, vehicle, command, dt));
    }
}

fn ask(forces: &Forces, vehicle: &Vehicle, dt: f64) -> Option<Command> {
    let (controller, index) = (vehicle.controller.as_ref()?, vehicle.index);
    let pedals = forces.ask_about(controller, Hook::Drive, index, dt, pedals);
    pedals.map(Command::Pedals).or_else(|| {
        forces.ask_about(controller, Hook::Update, index, dt, wanted).map(Command::Velocity)
    })
}

fn obey(
    hooks: &Dispatcher,
    vehicle: &Vehicle,
    command: Option<Command>,
    dt: f64,
) -> mlua::Result<()> {
    let state = hooks.state.borrow();
    let body = &state.world.bodies()[vehicle.index];
    if body.removed {
        return Ok(());
    }
    let (body, gravity) = (Scalar::handle(Handle::Body(body.id)), Scalar::number(body.gravity(dt)));
    drop(state);

    let parts: &[_] = match command {
        None => &[],
        Some(Command::Pedals([steer, accel])) => &[("steer", Some(steer)), ("accel", Some(accel))],
        Some(Command::Velocity(Wanted { vx, vy, vz, spin })) => {
            &[("vx", vx), ("vy", vy), ("vz", vz), ("spin", spin)]
        }
    };
    // A new table each tick, since the vehicle may keep it.
    let lua = &hooks.runtime.vm.lua;
    let command = lua.create_registry_value(lua.create_table_from(parts.iter().copied())?)?;
    let args = [body, Scalar::stored(&command), Scalar::number(dt), gravity];
    if let Some((acceleration, turn)) = hooks.invoke(&vehicle.script, Hook::Move, &args, thrust) {
        hooks.state.borrow_mut().world.body_mut(vehicle.index).propel(acceleration, turn, dt);
    }
    lua.remove_registry_value(command)
}
