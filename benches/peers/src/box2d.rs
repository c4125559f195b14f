//! A layout in Box2D v3: one thread, four substeps, no sleeping, and otherwise its defaults.

use crate::accuracy::State;
use crate::layout::{Body, Layout, Point, Shape};
use boxdd_sys::ffi::*;

const SUBSTEPS: i32 = 4;

pub struct World {
    id: b2WorldId,
    bodies: Vec<b2BodyId>,
}

fn vector([x, y]: Point) -> b2Vec2 {
    b2Vec2 { x: x as f32, y: y as f32 }
}

// SAFETY, for every block here: each definition comes from Box2D's own default and outlives the call
// that reads it, and each id is of a world that lives until the process ends.
impl World {
    pub fn new(layout: &Layout) -> Self {
        let gravity = vector([0.0, -layout.gravity]);
        let id = unsafe {
            b2CreateWorld(&b2WorldDef { gravity, enableSleep: false, ..b2DefaultWorldDef() })
        };
        let mut surface = unsafe { b2DefaultShapeDef() };
        surface.material.friction = layout.friction as f32;
        surface.material.restitution = layout.restitution as f32;

        let ground = unsafe { b2CreateBody(id, &b2DefaultBodyDef()) };
        for ends in layout.walls.windows(2) {
            let segment = b2Segment { point1: vector(ends[0]), point2: vector(ends[1]) };
            unsafe { b2CreateSegmentShape(ground, &surface, &segment) };
        }
        let bodies: Vec<_> = layout.bodies.iter().map(|body| add_body(id, body, surface)).collect();
        let attach = |joint: &mut b2JointDef, a: usize, b: Result<usize, Point>| {
            (joint.bodyIdA, joint.bodyIdB) = (b.map_or(ground, |b| bodies[b]), bodies[a]);
            joint.localFrameA.p = vector(b.err().unwrap_or_default());
        };
        for rod in &layout.rods {
            let mut joint = b2DistanceJointDef {
                length: rod.length as f32,
                ..unsafe { b2DefaultDistanceJointDef() }
            };
            attach(&mut joint.base, rod.a, rod.b);
            unsafe { b2CreateDistanceJoint(id, &joint) };
        }
        for &pinned in &layout.pins {
            let mut joint = unsafe { b2DefaultRevoluteJointDef() };
            attach(&mut joint.base, pinned, Err(layout.bodies[pinned].at));
            unsafe { b2CreateRevoluteJoint(id, &joint) };
        }
        World { id, bodies }
    }

    pub fn tick(&mut self) {
        unsafe { b2World_Step(self.id, 1.0 / 60.0, SUBSTEPS) };
    }

    pub fn states(&self) -> Vec<State> {
        let state = |&body: &b2BodyId| {
            let (pose, velocity) =
                unsafe { (b2Body_GetTransform(body), b2Body_GetLinearVelocity(body)) };
            State {
                at: [pose.p.x.into(), pose.p.y.into()],
                angle: pose.q.s.atan2(pose.q.c).into(),
                velocity: [velocity.x.into(), velocity.y.into()],
            }
        };
        self.bodies.iter().map(state).collect()
    }
}

fn add_body(world: b2WorldId, body: &Body, mut surface: b2ShapeDef) -> b2BodyId {
    let movable = body.mass.is_finite();
    let definition = b2BodyDef {
        type_: if movable { b2BodyType_b2_dynamicBody } else { b2BodyType_b2_kinematicBody },
        position: vector(body.at),
        linearVelocity: vector(body.velocity),
        angularVelocity: body.spin as f32,
        ..unsafe { b2DefaultBodyDef() }
    };
    let id = unsafe { b2CreateBody(world, &definition) };
    let density = |area: f64| if movable { (body.mass / area) as f32 } else { 1.0 };
    match body.shape {
        Shape::Ball { radius } => {
            surface.density = density(std::f64::consts::PI * radius * radius);
            let circle = b2Circle { center: vector([0.0; 2]), radius: radius as f32 };
            unsafe { b2CreateCircleShape(id, &surface, &circle) }
        }
        Shape::Box { length, width } => {
            surface.density = density(length * width);
            unsafe {
                b2CreatePolygonShape(
                    id,
                    &surface,
                    &b2MakeBox(length as f32 / 2.0, width as f32 / 2.0),
                )
            }
        }
    };
    id
}
