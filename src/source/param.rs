//! Parameters: the values of a script that can be tuned from outside it.

use crate::text::{did_you_mean, with_decimal_comma};
use serde::Serialize;
use std::fmt;

/// The value of a parameter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Param {
    /// Never NaN.
    Number(f64),
    /// On or off.
    Switch(bool),
    /// A word, often one of a few choices.
    Text(String),
}

impl Param {
    /// The value that typed `text` most likely means. The script's declaration has the last word.
    pub(crate) fn parse(text: &str) -> Self {
        match (text, text.parse::<f64>()) {
            ("true", _) => Self::Switch(true),
            ("false", _) => Self::Switch(false),
            (_, Ok(number)) if number.is_finite() && number.to_string() == text => {
                Self::Number(number)
            }
            _ => Self::Text(text.to_owned()),
        }
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self {
            &Self::Number(number) => number.into(),
            &Self::Switch(on) => on.into(),
            Self::Text(text) => text.as_str().into(),
        }
    }

    /// Splits a typed `name=value`.
    pub(crate) fn parse_setting(text: &str) -> Result<(String, Self), String> {
        match text.split_once('=') {
            Some((name, value)) if !name.trim().is_empty() => {
                Ok((name.trim().to_owned(), Self::parse(value.trim())))
            }
            _ => Err(format!("'{text}' is not of the form name=value")),
        }
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// What two parameters are together, and so how they are dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    Point,
    Vector,
}

/// A parameter as its script declares it.
#[derive(Clone, Debug, PartialEq)]
pub struct ParamSpec {
    pub default: Param,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub unit: Option<String>,
    pub about: Option<String>,
    /// The only values allowed, unless empty.
    pub choices: Vec<Param>,
    /// Whether the tuning panel leaves it out.
    pub hidden: bool,
    /// Set if this is the x of a point or a vector: which of the two, and the name of the y
    /// parameter.
    pub pair: Option<(Pairing, String)>,
}

impl ParamSpec {
    /// A parameter that has a default and no more.
    pub fn plain(default: Param) -> Self {
        Self {
            default,
            min: None,
            max: None,
            step: None,
            unit: None,
            about: None,
            choices: vec![],
            hidden: false,
            pair: None,
        }
    }

    /// `value` as the type of the default, or what is wrong with it (to follow the name).
    pub fn convert(&self, value: &Param) -> Result<Param, String> {
        let converted = match (&self.default, value) {
            (Param::Number(_), Param::Number(number)) if !number.is_nan() => value.clone(),
            (Param::Number(_), _) => {
                let typed = value.to_string();
                match typed.parse::<f64>().ok().or_else(|| with_decimal_comma(&typed)) {
                    Some(number) if !number.is_nan() => Param::Number(number),
                    _ => return Err(format!("must be a number, not '{value}'")),
                }
            }
            (Param::Switch(_), _) => match value.to_string().to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Param::Switch(true),
                "false" | "off" | "no" | "0" => Param::Switch(false),
                _ => return Err(format!("must be true or false, not '{value}'")),
            },
            (Param::Text(_), _) => Param::Text(value.to_string()),
        };
        if self.choices.is_empty() || self.choices.contains(&converted) {
            return Ok(converted);
        }
        let choices: Vec<String> = self.choices.iter().map(Param::to_string).collect();
        let hint = did_you_mean(&value.to_string(), &choices);
        Err(format!("must be one of {}, not '{value}'{hint}", choices.join(", ")))
    }

    /// As [`Self::convert`], for a value that a player gives: it must also lie in the range.
    pub fn accept(&self, value: &Param) -> Result<Param, String> {
        let value = self.convert(value)?;
        match (&value, self.min, self.max) {
            (&Param::Number(number), Some(min), _) if number < min => {
                Err(format!("must be at least {min}, not {number}"))
            }
            (&Param::Number(number), _, Some(max)) if number > max => {
                Err(format!("must be at most {max}, not {number}"))
            }
            _ => Ok(value),
        }
    }
}

/// A parameter of a script in use.
#[derive(Clone, Debug, PartialEq)]
pub struct ParamInfo {
    /// The full name, `fields/gravity.strength`, or `moon.strength` under an alias.
    pub name: String,
    pub spec: ParamSpec,
    /// The value in force. Where attachments differ, that of the first.
    pub value: Param,
    /// Whether it was set live, and so can be reset.
    pub live: bool,
}
