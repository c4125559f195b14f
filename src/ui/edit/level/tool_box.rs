//! The level editor's tools, with what each draws.

use crate::editor::level::Kind;
use crate::ui::edit::tools::Tool;

const SELECT: &str =
    "Click or drag round things to select them. Drag them to move, and pull their knobs.";
const WALL: &str =
    "Drag for one stretch, or click each corner: the first again to close it, the last to end it.";
const CURVE: &str =
    "Click points along a curved wall: the first again to close it, the last to end it.";
const WHEEL: &str = "Drag from a ball to the body that it is to carry on a spring.";
const GEAR: &str = "Drag from one body to another, which is to turn the other way.";
const DISC: &str = "Click, or drag from the centre to the rim.";
const BOX: &str = "Click, or drag from corner to corner.";
const POLYGON: &str = "Click each corner of a body, and then the first again.";
const AREA: &str =
    "A pad of any shape. Drag a rectangle, or click each corner and the first again.";
const PIVOT: &str = "Click a body to pin it to the ground, or where two overlap to join them.";
const SLIDER: &str = "Drag from a body, the way that it is to slide.";
const LINK: &str = "Drag from a body to another, or to the ground.";

const fn tool(name: &'static str, key: &'static str, hint: &'static str) -> Tool {
    Tool { name, key, hint }
}

pub static TOOLS: [(Tool, Option<Kind>); 16] = [
    (tool("Select", "v", SELECT), None),
    (tool("Wall", "w", WALL), Some(Kind::Wall)),
    (tool("Curve", "c", CURVE), Some(Kind::Curve)),
    (tool("Ball", "b", DISC), Some(Kind::Ball)),
    (tool("Box", "x", BOX), Some(Kind::Box)),
    (tool("Polygon", "n", POLYGON), Some(Kind::Polygon)),
    (tool("Pad", "p", DISC), Some(Kind::Pad)),
    (tool("Area", "a", AREA), Some(Kind::Area)),
    (tool("Hinge", "h", PIVOT), Some(Kind::Joint("hinge"))),
    (tool("Slider", "l", SLIDER), Some(Kind::Joint("slider"))),
    (tool("Wheel", "u", WHEEL), Some(Kind::Joint("wheel"))),
    (tool("Gear", "k", GEAR), Some(Kind::Joint("gear"))),
    (tool("Weld", "e", PIVOT), Some(Kind::Joint("weld"))),
    (tool("Rod", "r", LINK), Some(Kind::Joint("rod"))),
    (tool("Rope", "o", LINK), Some(Kind::Joint("rope"))),
    (tool("Spring", "s", LINK), Some(Kind::Joint("spring"))),
];
