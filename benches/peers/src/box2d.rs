//! A layout in Box2D v3: one thread, four substeps, no sleeping, and otherwise its defaults.

use crate::layout::{Body, Joint, Layout, Link, Point, Shape, State};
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
        let gravity = vector([0.0, -layout.laws.gravity]);
        let id = unsafe {
            b2CreateWorld(&b2WorldDef { gravity, enableSleep: false, ..b2DefaultWorldDef() })
        };
        let mut surface = unsafe { b2DefaultShapeDef() };
        surface.material.friction = layout.laws.friction as f32;
        surface.material.restitution = layout.laws.restitution as f32;

        let ground = unsafe { b2CreateBody(id, &b2DefaultBodyDef()) };
        for ends in &layout.walls {
            let segment = b2Segment { point1: vector(ends[0]), point2: vector(ends[1]) };
            unsafe { b2CreateSegmentShape(ground, &surface, &segment) };
        }
        let bodies: Vec<_> = layout.bodies.iter().map(|body| add_body(id, body, surface)).collect();
        for joint in &layout.joints {
            add_joint(id, joint, joint.bodies.map(|body| body.map_or(ground, |body| bodies[body])));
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

fn add_joint(world: b2WorldId, joint: &Joint, [a, b]: [b2BodyId; 2]) {
    // Carom's angles are those of the first body on the second, and Box2D's the other way round.
    let attach = |base: &mut b2JointDef| {
        (base.bodyIdB, base.localFrameB.p) = (a, vector(joint.anchors[0]));
        (base.bodyIdA, base.localFrameA.p) = (b, vector(joint.anchors[1]));
    };
    match joint.link {
        Link::Rod { length } => {
            let mut rod = unsafe { b2DefaultDistanceJointDef() };
            rod.length = length as f32;
            attach(&mut rod.base);
            unsafe { b2CreateDistanceJoint(world, &rod) };
        }
        Link::Hinge { limits, speed, torque } => {
            let mut hinge = unsafe { b2DefaultRevoluteJointDef() };
            [hinge.lowerAngle, hinge.upperAngle] = limits.unwrap_or_default().map(|end| end as f32);
            (hinge.enableLimit, hinge.enableMotor) = (limits.is_some(), torque > 0.0);
            (hinge.motorSpeed, hinge.maxMotorTorque) =
                (speed as f32, (torque as f32).min(f32::MAX));
            attach(&mut hinge.base);
            unsafe { b2CreateRevoluteJoint(world, &hinge) };
        }
    }
}

fn add_body(world: b2WorldId, body: &Body, mut surface: b2ShapeDef) -> b2BodyId {
    let movable = body.mass.is_finite();
    let definition = b2BodyDef {
        type_: if movable { b2BodyType_b2_dynamicBody } else { b2BodyType_b2_kinematicBody },
        position: vector(body.start.at),
        rotation: b2Rot { c: body.start.angle.cos() as f32, s: body.start.angle.sin() as f32 },
        linearVelocity: vector(body.start.velocity),
        angularVelocity: body.spin as f32,
        ..unsafe { b2DefaultBodyDef() }
    };
    let id = unsafe { b2CreateBody(world, &definition) };
    surface.filter.groupIndex = -i32::from(body.grouped);
    for Shape { points, radius } in &body.shapes {
        let (points, radius) = (Vec::from_iter(points.iter().copied().map(vector)), *radius as f32);
        match points[..] {
            [center] => unsafe { b2CreateCircleShape(id, &surface, &b2Circle { center, radius }) },
            [center1, center2] => unsafe {
                b2CreateCapsuleShape(id, &surface, &b2Capsule { center1, center2, radius })
            },
            _ => unsafe {
                let hull = b2ComputeHull(points.as_ptr(), points.len() as i32);
                b2CreatePolygonShape(id, &surface, &b2MakePolygon(&hull, radius))
            },
        };
    }
    if movable {
        let mut data = unsafe { b2Body_GetMassData(id) };
        data.rotationalInertia *= body.mass as f32 / data.mass;
        data.mass = body.mass as f32;
        unsafe { b2Body_SetMassData(id, data) };
    }
    id
}
