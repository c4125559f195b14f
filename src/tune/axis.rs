//! A parameter that is varied, as one side of the unit cube.

use crate::source::{Param, ParamSpec};
use crate::text::suggest;

/// A number is rounded to this many digits below the first of its range, so that it can be typed.
const DIGITS: i32 = 4;

pub struct Axis {
    pub name: String,
    /// Its value before the search.
    pub start: Param,
    values: Values,
}

enum Values {
    /// `step` is counted from `origin`.
    Range {
        low: f64,
        high: f64,
        step: Option<f64>,
        origin: f64,
    },
    Choices(Vec<Param>),
}

/// The axes for the `--vary`s that were `typed`; with none, one for each parameter that has a range.
pub fn axes(typed: &[String], params: &[(String, ParamSpec, Param)]) -> Result<Vec<Axis>, String> {
    let ranged = params.iter().filter(|(_, spec, _)| {
        !spec.hidden
            && spec.min.zip(spec.max).is_some_and(|(min, max)| min < max && (max - min).is_finite())
    });
    let usual: Vec<String> = ranged.map(|(name, ..)| name.clone()).collect();
    let mut axes: Vec<Axis> = Vec::new();
    for text in if typed.is_empty() { &usual } else { typed } {
        let (name, range) =
            text.split_once('=').map_or((&**text, None), |(a, b)| (a.trim(), Some(b)));
        let Some((_, spec, start)) = params.iter().find(|(known, ..)| known == name) else {
            let hint = suggest(name, params.iter().map(|(known, ..)| known));
            return Err(format!("the controller has no parameter '{name}'{hint}"));
        };
        if axes.iter().any(|axis| axis.name == name) {
            return Err(format!("--vary {name} is given twice"));
        }
        let values =
            Values::of(name, spec, range).map_err(|why| format!("--vary {text}: {why}"))?;
        axes.push(Axis { name: name.to_owned(), start: start.clone(), values });
    }
    if axes.is_empty() {
        return Err("no parameter has a min and a max; name one with --vary NAME=LOW:HIGH".into());
    }
    Ok(axes)
}

impl Values {
    fn of(name: &str, spec: &ParamSpec, range: Option<&str>) -> Result<Self, String> {
        let (low, high) = match (&spec.default, range) {
            (_, None) if !spec.choices.is_empty() => {
                return Ok(Self::Choices(spec.choices.clone()));
            }
            (Param::Switch(_), None) => {
                return Ok(Self::Choices([false, true].map(Param::Switch).into()));
            }
            (Param::Number(_), None) => spec.min.zip(spec.max).ok_or_else(|| {
                format!("it declares no min and max; give them, as in {name}=0:10")
            })?,
            (Param::Number(_), Some(range)) if spec.choices.is_empty() => {
                let ends = range
                    .split_once(':')
                    .map(|(low, high)| (low.trim().parse(), high.trim().parse()));
                let Some((Ok(low), Ok(high))) = ends else {
                    return Err(format!("a range is two numbers, as in {name}=0.5:2"));
                };
                for end in [low, high] {
                    spec.accept(&Param::Number(end)).map_err(|why| format!("{name} {why}"))?;
                }
                (low, high)
            }
            (_, None) => return Err("a text with no choices cannot be varied".into()),
            (_, Some(_)) => {
                return Err("it takes no range; name it alone, to try each value".into());
            }
        };
        if !(low < high && (high - low).is_normal()) {
            return Err("the range must be finite, and run from low to high".into());
        }
        let origin = spec.min.filter(|min| min.is_finite()).unwrap_or(0.0);
        Ok(Self::Range { low, high, step: spec.step.filter(|step| *step > 0.0), origin })
    }
}

impl Axis {
    /// The value at `share` of the way along it.
    pub fn value(&self, share: f64) -> Param {
        match self.values {
            Values::Choices(ref choices) => {
                choices[((share * choices.len() as f64) as usize).min(choices.len() - 1)].clone()
            }
            Values::Range { low, high, step, origin } => {
                let exact = low + share * (high - low);
                let stepped =
                    step.map_or(exact, |step| origin + ((exact - origin) / step).round() * step);
                let decimals = (DIGITS - libm::log10(high - low).floor() as i32).max(0) as usize;
                let short = format!("{stepped:.decimals$}").parse().unwrap_or(stepped);
                // Adding zero turns -0 into 0.
                Param::Number(short.clamp(low, high) + 0.0)
            }
        }
    }

    /// How far along it the start is. That is outside 0 to 1 if the range leaves the start out.
    pub fn start_share(&self) -> f64 {
        match (&self.values, &self.start) {
            (Values::Range { low, high, .. }, Param::Number(start)) => (start - low) / (high - low),
            (Values::Range { .. }, _) => 0.5,
            (Values::Choices(choices), start) => {
                let place = choices.iter().position(|choice| choice == start).unwrap_or(0);
                (place as f64 + 0.5) / choices.len() as f64
            }
        }
    }
}
