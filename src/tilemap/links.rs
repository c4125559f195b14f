//! The files that a Tiled file refers to: tile sets, templates and pictures.

use std::sync::Arc;

use quick_xml::events::Event;

use super::xml::Element;
use crate::message::Fault;
use crate::source::{Source, Sources};
use crate::text::did_you_mean;

/// The endings of the files that can be named.
const ENDINGS: [&str; 4] = ["png", "tsx", "tx", "xml"];

/// A file that another names.
pub struct Link {
    /// From the top of the mod, as it is spelt.
    pub written: String,
    /// As a game knows it, with its ending in lower case.
    pub path: String,
}

impl Link {
    /// What `name` means in the file at `from`.
    fn new(from: &str, name: &str) -> Result<Self, String> {
        let outside =
            || format!("'{name}' lies outside the mod; move it in, and save again in Tiled");
        if name.starts_with(['/', '\\']) || name.contains(':') {
            return Err(outside());
        }
        let mut parts: Vec<&str> = from.split('/').collect();
        parts.pop();
        for part in name.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or_else(outside)?,
                part => parts.push(part),
            }
        }
        let written = parts.join("/");
        let (stem, ending) = written.rsplit_once('.').unwrap_or_default();
        match ending.to_lowercase().as_str() {
            ending if ENDINGS.contains(&ending) => {
                Ok(Self { path: format!("{stem}.{ending}"), written })
            }
            "tsj" | "tj" | "json" => Err(format!("'{name}' is JSON; save it from Tiled as XML")),
            _ => Err(format!("'{name}' is not a PNG, a .tsx tile set or a .tx template")),
        }
    }
}

/// The links in `text`, the file at `path`. Bad ones are skipped; reading the map reports them.
pub fn links(path: &str, text: &str) -> Vec<Link> {
    let (mut reader, mut links) = (quick_xml::Reader::from_str(text), Vec::new());
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
                    if matches!(attribute.key.as_ref(), b"source" | b"template")
                        && let Ok(name) = str::from_utf8(&attribute.value)
                        && let Ok(name) = quick_xml::escape::unescape(name)
                    {
                        links.extend(Link::new(path, &name));
                    }
                }
            }
            Ok(Event::Eof) | Err(_) => return links,
            Ok(_) => {}
        }
    }
}

/// Opens the files that a map names, and remembers which.
pub struct Files<'a> {
    all: &'a Sources,
    pub used: Vec<Arc<Source>>,
}

impl<'a> Files<'a> {
    pub fn new(all: &'a Sources) -> Self {
        Self { all, used: Vec::new() }
    }

    /// The file that `element` calls `name`.
    pub fn open(&mut self, element: &Element, name: &str) -> Result<&'a Source, Fault> {
        let Link { path, .. } =
            Link::new(&element.file.path, name).map_err(|why| element.fault(why))?;
        let file = self.all.get(&path).ok_or_else(|| {
            let hint = did_you_mean(&path, self.all.iter().map(|file| &file.path));
            element.fault(format!("there is no {path} in the mod{hint}"))
        })?;
        self.used.push(file.clone());
        Ok(file)
    }
}
