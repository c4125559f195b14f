//! A point or a vector that is dragged to set two parameters.

use glam::DVec2;

use crate::render::Projection;
use crate::source::{Param, ParamInfo, ParamSpec};

/// The radius of a vector's dial, in logical pixels.
pub const DIAL: f64 = 48.0;
/// What a dial's rim stands for, if its parameters have no range.
const USUAL_MOST: f64 = 50.0;

/// Two parameters that are dragged as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub parts: [ParamInfo; 2],
    /// The middle of a vector's dial, on the screen. `None` for a point, which lies in the world.
    pub dial: Option<DVec2>,
}

impl Handle {
    pub fn is_point(&self) -> bool {
        self.dial.is_none()
    }

    /// The parameters' names, with the values that put the handle at `pixel`.
    pub fn values_at(&self, view: &Projection, pixel: DVec2) -> [(String, Param); 2] {
        let (exact, fineness) = match self.dial {
            None => (view.world(pixel), 1.0 / view.scale),
            Some(middle) => {
                // The size goes by the square of the reach, so that a slight tilt is easy to set.
                let reach = ((pixel - middle) / DIAL).clamp_length_max(1.0);
                let way = (view.world(middle + reach) - view.world(middle)) * view.scale;
                (way * way.length() * self.most(), self.most() / 200.0)
            }
        };
        let steps = 10_f64.powf(-fineness.log10().floor());
        [0, 1].map(|axis| {
            let ParamInfo { name, spec: ParamSpec { min, max, .. }, .. } = &self.parts[axis];
            let tidy = (exact[axis] * steps).round() / steps + 0.0;
            let allowed = tidy.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX));
            (name.clone(), Param::Number(allowed))
        })
    }

    pub fn value(&self) -> DVec2 {
        let number = |part: &ParamInfo| if let Param::Number(it) = part.value { it } else { 0.0 };
        self.parts.each_ref().map(number).into()
    }

    /// The size of the vector that reaches its dial's rim.
    pub fn most(&self) -> f64 {
        self.parts[0].spec.max.filter(|max| max.is_normal() && *max > 0.0).unwrap_or(USUAL_MOST)
    }
}
