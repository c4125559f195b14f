//! The workloads in Rapier: one thread, its default settings, no scripts.

use crate::workload::{Kind, Workload};
use rapier2d::prelude::*;
use serde_json::{Value, json};
use std::time::Instant;

const GOLDEN_ANGLE: f64 = 2.399963229728653;
const SPEED: f64 = 5.0;
const RADIUS: Real = 0.5;
const BOX_SIDE: Real = 1.0;
const HEAP_RESTITUTION: Real = 0.3;
const HEAP_PULL: Real = 5.0;
const HEAP_DRAG: Real = 0.5;

/// Runs `workload`, and gives the figures that `carom bench --json` gives for it.
pub fn run(workload: Workload) -> Value {
    let across = (workload.count as f64).sqrt().ceil() as usize;
    let centre = Vector::splat(across as Real);
    let mut world = build(workload, across);

    let before = energy(&world);
    let started = Instant::now();
    for _ in 0..workload.ticks {
        if workload.kind == Kind::Heap {
            for (_, body) in world.bodies.iter_mut() {
                let toward = (centre - body.translation()).normalize_or_zero();
                body.reset_forces(false);
                body.add_force(toward * HEAP_PULL * body.mass(), false);
            }
        }
        world.step();
    }
    json!({
        "ms_per_tick": started.elapsed().as_secs_f64() * 1e3 / f64::from(workload.ticks),
        "energy_drift": energy(&world) / before - 1.0,
        "peak_mib": crate::peak_mib(),
    })
}

fn build(workload: Workload, across: usize) -> PhysicsWorld {
    let heap = workload.kind == Kind::Heap;
    let surface = |shape: ColliderBuilder| {
        shape.friction(0.0).restitution(if heap { HEAP_RESTITUTION } else { 1.0 })
    };
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;

    let side = 2.0 * across as Real;
    let corners = [(0.0, 0.0), (side, 0.0), (side, side), (0.0, side)].map(Vector::from);
    for (index, &corner) in corners.iter().enumerate() {
        let wall = ColliderBuilder::segment(corner, corners[(index + 1) % corners.len()]);
        world.insert_collider(surface(wall), None);
    }
    for i in 0..workload.count {
        let (sin, cos) = (i as f64 * GOLDEN_ANGLE).sin_cos();
        let body = RigidBodyBuilder::dynamic()
            .translation(Vector::new((i % across) as Real, (i / across) as Real) * 2.0 + 1.0)
            .linvel(Vector::new((SPEED * cos) as Real, (SPEED * sin) as Real))
            .linear_damping(if heap { HEAP_DRAG } else { 0.0 })
            .can_sleep(false);
        let shape = match workload.kind {
            Kind::Boxes => ColliderBuilder::cuboid(BOX_SIDE / 2.0, BOX_SIDE / 2.0),
            _ => ColliderBuilder::ball(RADIUS),
        };
        world.insert(body, surface(shape).mass((1 + i % 3) as Real));
    }
    world
}

fn energy(world: &PhysicsWorld) -> f64 {
    world.bodies.iter().map(|(_, body)| f64::from(body.kinetic_energy())).sum()
}
