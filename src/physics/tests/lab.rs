//! A world to experiment on.

use glam::{DVec2, DVec3, dvec2};

use crate::physics::{
    Answer, Body, Hit, Hull, Law, Overload, PadEvent, Polygon, Scripts, Stepper, Wall, World,
};

pub const DT: f64 = 1.0 / 60.0;
pub const GRAVITY: DVec3 = DVec3::new(0.0, 0.0, -9.81);

/// One law for every pair, and a note of all that scripts would have been told.
pub struct Laws {
    pub restitution: f64,
    pub friction: f64,
    pub passes: fn(&Hit) -> bool,
    pub on_hit: fn(&mut World, &Hit),
    pub on_enter: fn(&mut World, usize),
    /// How often the law has been given as a formula, if it is to be.
    pub formulas: Option<u32>,
    pub hits: Vec<Hit>,
    pub crossings: Vec<(PadEvent, f64)>,
}

impl Scripts for Laws {
    fn law(&mut self, _: &mut World, hit: &Hit) -> Answer {
        assert!(hit.speed > 0.0 && hit.mass > 0.0 && hit.mass.is_finite(), "{hit:?}");
        assert!(hit.normal.is_normalized() && hit.point.is_finite(), "{hit:?}");
        let impulse = (1.0 + self.restitution) * hit.mass * hit.speed;
        (!(self.passes)(hit)).then_some(Law { impulse, friction: self.friction })
    }

    fn formula(&mut self, hit: &Hit) -> Option<Answer> {
        *self.formulas.as_mut()? += 1;
        Some(self.law(&mut World::default(), hit))
    }

    fn react(&mut self, world: &mut World, hit: &Hit) {
        self.hits.push(*hit);
        (self.on_hit)(world, hit);
    }

    fn pad(&mut self, world: &mut World, _: usize, body: usize, event: PadEvent, time: f64) {
        self.crossings.push((event, time));
        if event == PadEvent::Enter {
            (self.on_enter)(world, body);
        }
    }
}

pub struct Lab {
    pub world: World,
    pub laws: Laws,
    pub stepper: Stepper,
    pub ticks: u32,
    /// The greatest load of any tick, and the first overload.
    pub load: f64,
    pub overload: Option<Overload>,
}

impl Lab {
    pub fn new(restitution: f64, friction: f64) -> Self {
        let laws = Laws {
            restitution,
            friction,
            passes: |_| false,
            on_hit: |_, _| {},
            on_enter: |_, _| {},
            formulas: None,
            hits: Vec::new(),
            crossings: Vec::new(),
        };
        Lab {
            world: World::default(),
            laws,
            stepper: Stepper::default(),
            ticks: 0,
            load: 0.0,
            overload: None,
        }
    }

    /// Returns the body's index.
    pub fn add(&mut self, body: Body) -> usize {
        self.world.spawn(body);
        self.world.bodies().len() - 1
    }

    pub fn body(&self, index: usize) -> &Body {
        &self.world.bodies()[index]
    }

    /// Walls from each point to the next.
    pub fn fence(&mut self, points: impl IntoIterator<Item = DVec2>) {
        let points: Vec<_> = points.into_iter().collect();
        points.windows(2).for_each(|ends| _ = self.world.add_wall(Wall::new(ends[0], ends[1])));
    }

    /// A square about the origin.
    pub fn room(&mut self, half: f64) {
        self.fence(
            [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.), (-1., -1.)]
                .map(|(x, y)| half * dvec2(x, y)),
        );
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(|_| {}));
    }

    /// `forces` acts on each body at the start of each tick, as fields and controllers do.
    pub fn run_with(&mut self, ticks: u32, forces: impl Fn(&mut Body)) {
        for _ in 0..ticks {
            self.tick(|world| world.bodies_mut().iter_mut().for_each(&forces));
        }
    }

    fn tick(&mut self, before_step: impl Fn(&mut World)) {
        self.world.begin_tick();
        before_step(&mut self.world);
        let time = f64::from(self.ticks) * DT;
        let report = self.stepper.step(&mut self.world, time, DT, &mut self.laws);
        (self.load, self.overload) =
            (self.load.max(report.load), self.overload.or(report.overload));
        for (pad, body) in self.world.end_visits() {
            self.laws.pad(&mut self.world, pad, body, PadEvent::Leave, time + DT);
        }
        self.world.drop_removed();
        self.ticks += 1;
    }
}

/// Of unit mass.
pub fn ball(radius: f64, x: f64, y: f64) -> Body {
    placed(Hull::Sphere { radius }, x, y)
}

/// Of unit mass and height.
pub fn block(length: f64, width: f64, x: f64, y: f64) -> Body {
    placed(Hull::Box { length, width, height: 1.0 }, x, y)
}

/// Of unit mass and height, with its centre of mass at `x, y`.
pub fn polygon(points: &[DVec2], rounding: f64, x: f64, y: f64) -> Body {
    placed(Hull::Polygon(Polygon::new(points, rounding, 1.0).unwrap().into()), x, y)
}

fn placed(hull: Hull, x: f64, y: f64) -> Body {
    Body { position: DVec3::new(x, y, 0.0), reacts: true, ..Body::new(hull, 1.0) }
}

impl Body {
    pub fn moving(self, vx: f64, vy: f64) -> Self {
        Body { velocity: DVec3::new(vx, vy, 0.0), ..self }
    }

    pub fn weighing(self, mass: f64) -> Self {
        Body { mass, ..self }
    }

    pub fn turned(self, angle: f64, spin: f64) -> Self {
        Body { angle, spin, ..self }
    }

    pub fn raised(self, z: f64) -> Self {
        Body { position: self.position.with_z(z), ..self }
    }
}

#[track_caller]
pub fn assert_near(got: f64, want: f64) {
    assert_within(got, want, 1e-9 * want.abs().max(1.0));
}

#[track_caller]
pub fn assert_within(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "got {got}, want {want} within {tolerance}");
}
