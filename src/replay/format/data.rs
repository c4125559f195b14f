//! Parameter values, and references to scripts.

use super::heap::Heap;
use crate::source;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Serialize, Deserialize)]
pub enum Param {
    Number(f64),
    Switch(bool),
    Text(String),
}

impl From<&source::Param> for Param {
    fn from(param: &source::Param) -> Self {
        match param {
            source::Param::Number(number) => Self::Number(*number),
            source::Param::Switch(on) => Self::Switch(*on),
            source::Param::Text(text) => Self::Text(text.clone()),
        }
    }
}

impl From<Param> for source::Param {
    fn from(param: Param) -> Self {
        match param {
            Param::Number(number) => Self::Number(number),
            Param::Switch(on) => Self::Switch(on),
            Param::Text(text) => Self::Text(text),
        }
    }
}

/// Stores a list or a map of named parameters.
pub fn store_params<'a, C: FromIterator<(String, Param)>>(
    params: impl IntoIterator<Item = (&'a String, &'a source::Param)>,
) -> C {
    params.into_iter().map(|(name, value)| (name.clone(), value.into())).collect()
}

pub fn load_params<C: FromIterator<(String, source::Param)>>(
    params: impl IntoIterator<Item = (String, Param)>,
) -> C {
    params.into_iter().map(|(name, value)| (name, value.into())).collect()
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reference {
    name: String,
    alias: Option<String>,
    values: BTreeMap<String, Param>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    arguments: Option<Heap>,
}

impl From<&source::Reference> for Reference {
    fn from(reference: &source::Reference) -> Self {
        Self {
            name: reference.name.clone(),
            alias: reference.alias.clone(),
            values: store_params(&reference.values),
            arguments: Some(&reference.arguments).filter(|heap| !heap.is_empty()).map(Into::into),
        }
    }
}

impl From<Reference> for source::Reference {
    fn from(reference: Reference) -> Self {
        Self {
            name: reference.name,
            alias: reference.alias,
            values: load_params(reference.values),
            arguments: reference.arguments.unwrap_or_default().into(),
        }
    }
}
