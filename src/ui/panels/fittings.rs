//! What the inspector says of a body's surface, its joints and its pads.

use crate::physics::{Body, BodyId, Collider, Joint, JointKind, Pad};
use crate::script::WorldView;
use crate::ui::form::brief;

/// No more than this many joints are shown, nor this many pads.
const MOST_SHOWN: usize = 12;

/// A heading, and the captions and values under it.
pub type Section = (String, Vec<(&'static str, String)>);

pub fn of(game: &WorldView, body: &Body) -> Vec<Section> {
    let world = game.world();
    let joints =
        world.joints().iter().filter(|joint| [Some(joint.a), joint.b].contains(&Some(body.id)));
    let joints = joints.take(MOST_SHOWN).filter_map(|joint| of_joint(game, joint, body.id));
    let pads = world.pads().iter().enumerate();
    let pads = pads.filter_map(|(index, pad)| of_pad(pad, game.pad_name(index), body));
    let mut sections = vec![surface(game, body)];
    sections.extend(joints.chain(pads.take(MOST_SHOWN)));
    sections.retain(|(_, entries)| !entries.is_empty());
    sections
}

fn surface(game: &WorldView, body: &Body) -> Section {
    let style = game.world().index_of(body.id).and_then(|index| game.body_look(index).style);
    let filter = body.filter.as_deref().cloned().unwrap_or_default();
    let ignored = filter.ignored.iter().map(|collider| match *collider {
        Collider::Body(id) => name_of(game, id),
        Collider::Wall(id) => format!("wall #{}", id.0),
    });
    let ignored: Vec<_> =
        filter.ignored_groups.iter().map(ToString::to_string).chain(ignored).collect();
    let entries = [
        style.map(|style| ("look", style.name().to_owned())),
        filter.group.map(|group| ("group", group.to_string())),
        (!ignored.is_empty()).then(|| ("ignores", ignored.join(", "))),
        (body.ground_friction > 0.0).then(|| ("ground friction", brief(body.ground_friction))),
        (body.hold > 0.0).then(|| ("hold", format!("{} m/s²", brief(body.hold)))),
    ];
    ("surface".to_owned(), entries.into_iter().flatten().collect())
}

fn of_joint(game: &WorldView, joint: &Joint, body: BodyId) -> Option<Section> {
    let name = game.joint_label(joint.id).and_then(|label| label.name.as_deref());
    let title = format!("{} {}#{}", joint.kind.name(), spaced(name), joint.id.0);
    let other = if joint.a == body { joint.b } else { Some(joint.a) };
    let (unit, effort_unit) = match joint.kind {
        JointKind::Hinge(_) | JointKind::Gear { .. } | JointKind::Weld => ("rad", "N m"),
        _ => ("m", "N"),
    };
    let amount = |number: f64, unit: &str| format!("{} {unit}", brief(number));
    let mut entries = vec![
        ("to", other.map_or_else(|| "the world".to_owned(), |other| name_of(game, other))),
        ("position", amount(joint.position(game.world().joint_frames(joint)?), unit)),
        ("force", amount(joint.force, "N")),
    ];
    entries.extend(joint.breaks.is_finite().then(|| ("breaks", amount(joint.breaks, "N"))));
    match joint.kind {
        JointKind::Hinge(freedom)
        | JointKind::Slider { freedom, .. }
        | JointKind::Wheel { freedom, .. } => {
            let stops = [("min", freedom.min), ("max", freedom.max)].into_iter();
            let stops = stops.filter(|(_, stop)| stop.is_finite());
            entries.extend(stops.map(|(caption, stop)| (caption, amount(stop, unit))));
            if freedom.stiffness > 0.0 {
                let stiffness = amount(freedom.stiffness, effort_unit);
                entries.push((
                    "spring",
                    format!("{stiffness}/{unit} to {}", amount(freedom.target, unit)),
                ));
            }
            let is_wheel = matches!(joint.kind, JointKind::Wheel { .. });
            let (unit, effort_unit) = if is_wheel { ("rad", "N m") } else { (unit, effort_unit) };
            let (speed, effort) =
                (amount(freedom.speed, unit), amount(freedom.effort, effort_unit));
            entries
                .extend((freedom.effort > 0.0).then(|| ("motor", format!("{speed}/s, {effort}"))));
        }
        JointKind::Gear { ratio } => entries.push(("ratio", brief(ratio))),
        JointKind::Weld => {}
        JointKind::Rod { length } | JointKind::Rope { length } => {
            entries.push(("length", amount(length, unit)));
            entries.extend(
                (joint.winch.speed != 0.0).then(|| ("winch", amount(joint.winch.speed, "m/s"))),
            );
        }
        JointKind::Spring { length, stiffness, damping } => entries.extend([
            ("length", amount(length, unit)),
            ("stiffness", amount(stiffness, "N/m")),
            ("damping", amount(damping, "N s/m")),
        ]),
    }
    Some((title, entries))
}

/// A pad that `body` carries, or is on.
fn of_pad(pad: &Pad, name: Option<&str>, body: &Body) -> Option<Section> {
    let rides = pad.mount.is_some_and(|mount| mount.body == body.id);
    let relation = if rides { "carries" } else { pad.notices(body).then_some("on")? };
    let outline = match &pad.corners {
        Some(corners) => format!("{} corners", corners.len()),
        None => format!("disc of radius {} m", brief(pad.radius)),
    };
    let touch = if pad.touches_hull { "hull" } else { "centre" };
    let entries = vec![
        ("outline", outline),
        ("touch", touch.to_owned()),
        ("height", format!("{} m", brief(pad.height))),
    ];
    Some((format!("{relation} pad {}#{}", spaced(name), pad.id.0), entries))
}

fn spaced(name: Option<&str>) -> String {
    name.map(|name| format!("{name} ")).unwrap_or_default()
}

fn name_of(game: &WorldView, body: BodyId) -> String {
    let name = game.world().index_of(body).and_then(|at| game.world().bodies()[at].name.as_deref());
    format!("{} #{}", name.unwrap_or("body"), body.0)
}
