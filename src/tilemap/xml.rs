//! One of Tiled's files as a tree, whose elements can say which line a mistake is on.

use std::fmt::Display;
use std::str::FromStr;

use glam::DVec2;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::draw::Color;
use crate::message::Fault;
use crate::source::Source;
use crate::text::shorten;

/// The limit on how deeply elements are nested.
const DEEPEST: usize = 100;
/// In pixels. Past this, a position has no use, and sums of them could overflow.
const FURTHEST: f64 = 1e9;
const LONGEST_QUOTE: usize = 60;

pub struct Element<'a> {
    pub file: &'a Source,
    /// Where it starts in the file's text.
    offset: usize,
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Self>,
    pub text: String,
}

impl<'a> Element<'a> {
    /// The outermost element of `file`, which must be called `name`.
    pub fn root(file: &'a Source, name: &str) -> Result<Self, Fault> {
        let text = file.text().map_err(|why| Fault::of_file(file, why.to_owned()))?;
        let root = parse(file, text)?;
        if root.name == name {
            return Ok(root);
        }
        Err(root.fault(format!("this is not a {name} of Tiled's: it starts with <{}>", root.name)))
    }

    fn new(file: &'a Source, offset: usize, tag: &BytesStart) -> Result<Self, quick_xml::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = unescape(&text(&attribute.value))?.into_owned();
            attributes.push((text(attribute.key.as_ref()), value));
        }
        let (name, children) = (text(tag.name().as_ref()), Vec::new());
        Ok(Self { file, offset, name, attributes, children, text: String::new() })
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        fault_at(self.file, self.offset, message)
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The attribute `key`, if it is there. `read` gives `None` if it is not what is `wanted`.
    fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let Some(given) = self.get(key) else { return Ok(None) };
        read(given.trim()).map(Some).ok_or_else(|| {
            let given = shorten(given, LONGEST_QUOTE);
            self.fault(format!("the {key} of <{}> must be {wanted}, not '{given}'", self.name))
        })
    }

    pub fn whole<T: FromStr>(&self, key: &str) -> Result<Option<T>, Fault> {
        self.read(key, "a whole number in range", |text| text.parse().ok())
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T, Fault> {
        self.whole(key)?.ok_or_else(|| self.fault(format!("<{}> has no {key}", self.name)))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Fault> {
        self.read(key, "a number of at most a billion", number)
    }

    /// Two numbers, each `default` if it is left out.
    pub fn pair(&self, [x, y]: [&str; 2], default: f64) -> Result<DVec2, Fault> {
        Ok(DVec2::new(self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)))
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        self.get(key).map(|given| !matches!(given, "0" | "false"))
    }

    /// Tiled puts the alpha first, and sometimes leaves out the `#`.
    pub fn color(&self, key: &str) -> Result<Option<Color>, Fault> {
        self.read(key, "a colour", |text| {
            let digits = text.trim_start_matches('#');
            let (alpha, rest) = digits.split_at_checked(if digits.len() == 8 { 2 } else { 0 })?;
            Color::parse(&format!("#{rest}{alpha}"))
        })
    }

    /// Tiled has called this both `type` and `class`.
    pub fn class(&self) -> Option<&str> {
        self.get("class").or(self.get("type")).filter(|class| !class.is_empty())
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.abs() <= FURTHEST)
}

fn parse<'a>(file: &'a Source, text: &str) -> Result<Element<'a>, Fault> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let broken = |why: &dyn Display| fault_at(file, offset, format!("this is not XML: {why}"));
        let piece = match reader.read_event().map_err(|why| broken(&why))? {
            Event::Start(_) if open.len() == DEEPEST => {
                return Err(fault_at(file, offset, format!("this is nested over {DEEPEST} deep")));
            }
            Event::Start(tag) => {
                open.push(Element::new(file, offset, &tag).map_err(|why| broken(&why))?);
                continue;
            }
            Event::End(_) => {
                match (open.pop(), open.last_mut()) {
                    (Some(child), Some(parent)) => parent.children.push(child),
                    (Some(root), None) => return Ok(root),
                    (None, _) => {}
                }
                continue;
            }
            Event::Text(piece) => String::from_utf8_lossy(&piece).into_owned(),
            Event::CData(piece) => String::from_utf8_lossy(&piece).into_owned(),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", String::from_utf8_lossy(&name));
                unescape(&entity).map_err(|why| broken(&why))?.into_owned()
            }
            Event::Eof if text.trim_start().starts_with('{') => {
                return Err(fault_at(file, 0, "this is JSON; save it from Tiled as XML"));
            }
            Event::Eof => return Err(broken(&"it ends too soon")),
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text += &piece;
        }
    }
}

fn fault_at(file: &Source, offset: usize, message: impl Display) -> Fault {
    let text = file.text().unwrap_or_default().as_bytes();
    let line = 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count() as u32;
    Fault { line, ..Fault::of_file(file, message.to_string()) }
}
