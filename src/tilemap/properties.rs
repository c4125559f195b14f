//! The custom properties of a map, a layer, a tile or an object.

use serde_json::{Map, Value};

use super::xml::Element;
use crate::message::Fault;

pub type Properties = Map<String, Value>;

pub fn of(owner: &Element) -> Result<Properties, Fault> {
    let all = owner.all("properties").flat_map(|list| list.all("property"));
    all.map(|one| Ok((one.get("name").unwrap_or_default().to_owned(), value(one)?))).collect()
}

fn value(property: &Element) -> Result<Value, Fault> {
    // Text of several lines is kept inside the element.
    let text = property.get("value").unwrap_or(&property.text);
    Ok(match property.get("type").unwrap_or("string") {
        "int" | "float" | "object" => match text.trim().parse::<f64>() {
            Ok(number) => number.into(),
            Err(_) => return Err(property.fault("the value of this property is not a number")),
        },
        "bool" => property.switch("value").unwrap_or(false).into(),
        "color" if text.is_empty() => Value::Null,
        "color" => property.color("value")?.map(|color| color.to_string()).into(),
        "class" => of(property)?.into(),
        "list" => property.all("item").map(value).collect::<Result<_, _>>()?,
        _ => text.into(),
    })
}
