//! Files, versions of scripts, and faults. No absolute path is stored.

use super::each;
use crate::source::portable_origin;
use crate::{message, script, source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug, Serialize, Deserialize)]
pub enum Content {
    Text(String),
    Bytes(Vec<u8>),
    Unreadable(String),
}

impl From<&source::Content> for Content {
    fn from(content: &source::Content) -> Self {
        match content {
            source::Content::Text(text) => Self::Text(text.clone()),
            source::Content::Bytes(bytes) => Self::Bytes(bytes.to_vec()),
            source::Content::Unreadable(why) => Self::Unreadable(why.clone()),
        }
    }
}

impl From<Content> for source::Content {
    fn from(content: Content) -> Self {
        match content {
            Content::Text(text) => Self::Text(text),
            Content::Bytes(bytes) => Self::Bytes(bytes.into()),
            Content::Unreadable(why) => Self::Unreadable(why),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Source {
    path: String,
    origin: String,
    content: Content,
    below: Option<Box<Source>>,
}

impl From<&source::Source> for Source {
    fn from(file: &source::Source) -> Self {
        Self {
            path: file.path.clone(),
            origin: portable_origin(&file.origin, &file.path),
            content: (&file.content).into(),
            below: file.below.as_deref().map(|below| Box::new(below.into())),
        }
    }
}

impl From<Source> for source::Source {
    fn from(file: Source) -> Self {
        Self {
            path: file.path,
            origin: file.origin,
            content: file.content.into(),
            below: file.below.map(|below| Arc::new((*below).into())),
        }
    }
}

/// By path.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sources(BTreeMap<String, Source>);

impl From<&source::Sources> for Sources {
    fn from(files: &source::Sources) -> Self {
        Self(files.iter().map(|file| (file.path.clone(), (&**file).into())).collect())
    }
}

impl From<Sources> for source::Sources {
    fn from(files: Sources) -> Self {
        files.0.into_values().map(|file| Arc::new(file.into())).collect()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Change {
    path: String,
    source: Option<Source>,
}

impl From<&source::Change> for Change {
    fn from(change: &source::Change) -> Self {
        Self { path: change.path.clone(), source: change.source.as_deref().map(Into::into) }
    }
}

impl From<Change> for source::Change {
    fn from(change: Change) -> Self {
        Self { path: change.path, source: change.source.map(|file| Arc::new(file.into())) }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle {
    path: String,
    depth: usize,
    files: Sources,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    required_as: Option<String>,
    fingerprint: u64,
}

impl From<&script::Bundle> for Bundle {
    fn from(bundle: &script::Bundle) -> Self {
        Self {
            path: bundle.path.clone(),
            depth: bundle.depth,
            files: (&bundle.files).into(),
            required_as: bundle.required_as.clone(),
            fingerprint: bundle.fingerprint,
        }
    }
}

impl From<Bundle> for script::Bundle {
    fn from(bundle: Bundle) -> Self {
        Self {
            path: bundle.path,
            depth: bundle.depth,
            files: bundle.files.into(),
            required_as: bundle.required_as,
            fingerprint: bundle.fingerprint,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Fault {
    file: String,
    origin: String,
    line: u32,
    message: String,
    source_line: String,
    traceback: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    locals: Vec<(String, String)>,
    tick: u64,
}

impl From<&message::Fault> for Fault {
    fn from(fault: &message::Fault) -> Self {
        Self {
            file: fault.file.clone(),
            origin: portable_origin(&fault.origin, &fault.file),
            line: fault.line,
            message: fault.message.clone(),
            source_line: fault.source_line.clone(),
            traceback: fault.traceback.clone(),
            locals: fault.locals.clone(),
            tick: fault.tick,
        }
    }
}

impl From<Fault> for message::Fault {
    fn from(fault: Fault) -> Self {
        Self {
            file: fault.file,
            origin: fault.origin,
            line: fault.line,
            message: fault.message,
            source_line: fault.source_line,
            traceback: fault.traceback,
            locals: fault.locals,
            tick: fault.tick,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Script {
    path: String,
    current: Option<Bundle>,
    fallback: Option<Bundle>,
    latest: u64,
    load_fault: Option<Fault>,
    faults: Vec<Fault>,
    proven: bool,
    overspends: u32,
}

impl From<&script::saved::SavedScript> for Script {
    fn from(script: &script::saved::SavedScript) -> Self {
        Self {
            path: script.path.clone(),
            current: script.current.as_ref().map(Into::into),
            fallback: script.fallback.as_ref().map(Into::into),
            latest: script.latest,
            load_fault: script.load_fault.as_ref().map(Into::into),
            faults: each(&script.faults),
            proven: script.proven,
            overspends: script.overspends,
        }
    }
}

impl From<Script> for script::saved::SavedScript {
    fn from(script: Script) -> Self {
        Self {
            path: script.path,
            current: script.current.map(Into::into),
            fallback: script.fallback.map(Into::into),
            latest: script.latest,
            load_fault: script.load_fault.map(Into::into),
            faults: each(script.faults),
            proven: script.proven,
            overspends: script.overspends,
        }
    }
}
