//! What the panel says of each key.

use crate::editor::level::List::{self, Joints, Pads, Walls};

pub struct Help {
    key: &'static str,
    /// The one list that it applies to, or `None` for all.
    list: Option<List>,
    /// A short text for the key's default value.
    pub default: &'static str,
    pub unit: &'static str,
    pub about: &'static str,
    /// Whether it is folded away while it has no value.
    pub is_rare: bool,
}

const fn usual(
    key: &'static str,
    default: &'static str,
    unit: &'static str,
    about: &'static str,
) -> Help {
    Help { key, list: None, default, unit, about, is_rare: false }
}

impl Help {
    const fn rare(self) -> Self {
        Self { is_rare: true, ..self }
    }

    const fn of(self, list: List) -> Self {
        Self { list: Some(list), ..self }
    }

    /// `list` is `None` for a key of the level itself.
    pub fn find(list: Option<List>, key: &str) -> Option<&'static Self> {
        KEYS.iter().find(|help| help.key == key && help.list.is_none_or(|own| Some(own) == list))
    }
}

#[rustfmt::skip]
static KEYS: &[Help] = &[
    usual("about", "", "", "A line about the level, for the scene menu."),
    usual("scene", "none", "", "The game that plays this level, such as golf."),
    usual("fields", "", "", "Scripts that pull on bodies. There is no gravity without one."),
    usual("rules", "", "", "Scripts that give the level its keys, score or camera."),
    usual("maps", "none", "", "Maps from Tiled, as { { \"town\", tile = 0.5, solid = \"walls\" } }."),
    usual("name", "", "", "What scripts and joints know it by."),
    usual("color", "", "", "As #rrggbb, or #rrggbbaa to see through it."),
    usual("x", "0", "m", "How far to the right it is."),
    usual("y", "0", "m", "How far up the screen it is."),
    usual("z", "0", "m", "Its height above the ground.").rare(),
    usual("x1", "", "m", "Where the wall starts.").rare(),
    usual("y1", "", "m", "Where the wall starts.").rare(),
    usual("x2", "", "m", "Where the wall ends.").rare(),
    usual("y2", "", "m", "Where the wall ends.").rare(),
    usual("angle", "", "rad", "The direction in which it travels.").of(Joints),
    usual("angle", "0", "rad", "How far it is turned, anticlockwise."),
    usual("radius", "1", "m", "That of its disc.").of(Pads),
    usual("radius", "0.5", "m", "That of a ball, or the rounding of a polygon."),
    usual("length", "as laid", "m", "The distance that it keeps.").of(Joints),
    usual("length", "1", "m", "That of a box, along its angle.").rare(),
    usual("width", "1", "m", "That of a box, across its angle.").rare(),
    usual("height", "endless", "m", "A body that is higher clears it.").of(Walls),
    usual("height", "0", "m", "It notices bodies in the air up to here.").of(Pads).rare(),
    usual("height", "1", "m", "That of a box or a polygon.").rare(),
    usual("points", "", "m", "Its corners, as { x1, y1, x2, y2, ... }.").rare(),
    usual("shapes", "", "", "Its parts. Select several bodies and press M to make such a body.").rare(),
    usual("closed", "false", "", "Whether its last corner is joined to its first."),
    usual("curved", "false", "", "Whether it is a smooth curve through its corners."),
    usual("vx", "0", "m/s", "Its speed to the right at the start.").rare(),
    usual("vy", "0", "m/s", "Its speed up the screen at the start.").rare(),
    usual("vz", "0", "m/s", "Its speed off the ground at the start.").rare(),
    usual("spin", "0", "rad/s", "How fast it turns at the start, anticlockwise.").rare(),
    usual("mass", "1", "kg", "math.huge makes it immovable."),
    usual("ground_friction", "0", "", "A coefficient of friction with the ground, such as 0.2."),
    usual("fixed_angle", "false", "", "Whether nothing can turn it.").rare(),
    usual("surface_speed", "0", "m/s", "It carries what touches it along, as a belt does.").rare(),
    usual("sprite", "none", "", "A picture from the mod's sprites folder."),
    usual("look", "by shape", "", "How it is drawn, if it has no sprite.").rare(),
    usual("group", "none", "", "A name by which others can ignore it.").rare(),
    usual("ignores", "none", "", "The groups that it passes through, as { \"ball\" }.").rare(),
    usual("data", "{}", "", "Anything that scripts should know, as { par = 3 }.").rare(),
    usual("controller", "", "", "The script that steers it."),
    usual("vehicle", "", "", "The script that turns its controller's commands into motion.").rare(),
    usual("responses", "elastic", "", "How it bounces, and what follows. bounce has friction."),
    usual("landing", "", "", "How it bounces on the ground.").rare(),
    usual("grip", "12", "m/s²", "The most that its controller can do.").rare(),
    usual("air_grip", "0", "m/s²", "The same, off the ground.").rare(),
    usual("top_speed", "no limit", "m/s", "Its controller cannot push it past this.").rare(),
    usual("top_spin", "no limit", "rad/s", "Its controller cannot turn it faster.").rare(),
    usual("budget", "usual", "steps", "What its controller may take in a tick.").rare(),
    usual("memory", "usual", "MiB", "What its controller may keep.").rare(),
    usual("script", "", "", "What it does to the bodies on it."),
    usual("touch", "centre", "", "Whether it notices a body's centre, or any overlap.").rare(),
    usual("follow", "none", "", "The name of a body that it rides on.").rare(),
    usual("kind", "", "", "What sort of joint it is."),
    usual("a", "", "", "The name of the body that it holds."),
    usual("b", "the world", "", "The name of the body that it holds that one to."),
    usual("ax", "centre", "m", "Where it is fixed to a.").rare(),
    usual("ay", "centre", "m", "Where it is fixed to a.").rare(),
    usual("bx", "centre", "m", "Where it is fixed to b.").rare(),
    usual("by", "centre", "m", "Where it is fixed to b.").rare(),
    usual("min", "no limit", "", "Its least position: in radians for a hinge, and else in metres."),
    usual("max", "no limit", "", "Its greatest position: in radians for a hinge, and else in metres."),
    usual("speed", "0", "", "What its motor aims for: in rad/s if it turns, and else in m/s."),
    usual("torque", "by speed", "N m", "The most that its motor gives. With a speed alone there is no limit."),
    usual("force", "by speed", "N", "The most that its motor gives. With a speed alone there is no limit."),
    usual("stiffness", "by kind", "N/m", "That of its spring. A wheel's suits what it carries."),
    usual("damping", "by kind", "N s/m", "How strongly its spring's motion is resisted."),
    usual("target", "0", "", "The position that its spring pulls toward.").rare(),
    usual("ratio", "1", "", "The turns of a for each turn of b, the other way."),
    usual("breaks", "never", "N", "It is removed when its force passes this.").rare(),
    usual("collide", "false", "", "Whether its two bodies hit each other.").rare(),
];

#[cfg(test)]
#[test]
fn every_key_has_help() {
    use crate::script::api::{BODY_KEYS, PAD_KEYS, WALL_KEYS, joint_keys};
    let of_joints = crate::editor::level::JOINT_KINDS.map(joint_keys).concat();
    let lists = [
        (List::Bodies, &BODY_KEYS[..]),
        (Pads, &PAD_KEYS),
        (Walls, &WALL_KEYS),
        (Joints, &of_joints),
    ];
    for (list, keys) in lists {
        keys.iter().for_each(|key| assert!(Help::find(Some(list), key).is_some(), "{key}"));
    }
}
