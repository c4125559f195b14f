//! The scripts' side of a thing in the world.

use super::each;
use crate::physics::JointId;
use crate::script::saved::{SavedAttachment, SavedEntity};
use crate::{draw, script};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Entity {
    look: Look,
    name: Option<String>,
    data: Option<u32>,
    scripts: Vec<Attachment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ration: Option<Ration>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Ration {
    steps: Option<u32>,
    bytes: Option<u32>,
}

impl From<&SavedEntity> for Entity {
    fn from(entity: &SavedEntity) -> Self {
        Self {
            look: (&entity.look).into(),
            name: entity.name.as_deref().map(Into::into),
            data: entity.data,
            scripts: each(&*entity.scripts),
            ration: entity.ration.map(|script::Ration { steps, bytes }| Ration { steps, bytes }),
        }
    }
}

impl From<Entity> for SavedEntity {
    fn from(entity: Entity) -> Self {
        Self {
            look: entity.look.into(),
            name: entity.name.map(Into::into),
            data: entity.data,
            scripts: each(entity.scripts).into(),
            ration: entity.ration.map(|Ration { steps, bytes }| script::Ration { steps, bytes }),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Look {
    color: Option<Color>,
    sprite: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    style: Option<Style>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sprite_options: Option<SpriteOptions>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SpriteOptions {
    rect: Option<[u32; 4]>,
    /// A cell's size, and the frame's number.
    cell: Option<([u32; 2], u32)>,
    flips: [bool; 2],
    color: Option<Color>,
    smooth: Option<bool>,
}

impl SpriteOptions {
    /// `None` for the whole picture, as it is.
    fn of(sprite: &draw::Sprite) -> Option<Self> {
        let (rect, cell) = match sprite.crop {
            draw::Crop::Whole => (None, None),
            draw::Crop::Rect(rect) => (Some(rect), None),
            draw::Crop::Cell { size, frame } => (None, Some((size, frame))),
        };
        let (flips, color) =
            ([sprite.flip_x, sprite.flip_y], sprite.color.as_ref().map(Into::into));
        let is_plain = *sprite == draw::Sprite::plain(sprite.name.clone());
        (!is_plain).then_some(Self { rect, cell, flips, color, smooth: sprite.smooth })
    }

    fn applied_to(self, plain: draw::Sprite) -> draw::Sprite {
        let cell = self.cell.map(|(size, frame)| draw::Crop::Cell { size, frame });
        let crop = self.rect.map(draw::Crop::Rect).or(cell).unwrap_or(draw::Crop::Whole);
        let ([flip_x, flip_y], color) = (self.flips, self.color.map(Into::into));
        draw::Sprite { crop, flip_x, flip_y, color, smooth: self.smooth, ..plain }
    }
}

#[derive(Debug, Serialize, Deserialize)]
enum Style {
    Car,
    Crate,
    Plain,
    None,
}

impl From<&draw::Look> for Look {
    fn from(look: &draw::Look) -> Self {
        Self {
            color: look.color.as_ref().map(Into::into),
            sprite: look.sprite.as_ref().map(|sprite| sprite.name.to_string()),
            sprite_options: look.sprite.as_deref().and_then(SpriteOptions::of),
            style: look.style.map(|style| match style {
                draw::Style::Car => Style::Car,
                draw::Style::Crate => Style::Crate,
                draw::Style::Plain => Style::Plain,
                draw::Style::None => Style::None,
            }),
        }
    }
}

impl From<Look> for draw::Look {
    fn from(look: Look) -> Self {
        let style = look.style.map(|style| match style {
            Style::Car => draw::Style::Car,
            Style::Crate => draw::Style::Crate,
            Style::Plain => draw::Style::Plain,
            Style::None => draw::Style::None,
        });
        let plain = look.sprite.map(|name| draw::Sprite::plain(name.into()));
        let sprite = match look.sprite_options {
            Some(options) => plain.map(|plain| options.applied_to(plain)),
            None => plain,
        };
        Self { color: look.color.map(Into::into), sprite: sprite.map(Into::into), style }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct JointLabel {
    joint: u32,
    name: Option<String>,
    color: Option<Color>,
}

impl From<(&JointId, &script::JointLabel)> for JointLabel {
    fn from((id, label): (&JointId, &script::JointLabel)) -> Self {
        let name = label.name.as_deref().map(Into::into);
        Self { joint: id.0, name, color: label.color.as_ref().map(Into::into) }
    }
}

impl From<JointLabel> for (JointId, script::JointLabel) {
    fn from(JointLabel { joint, name, color }: JointLabel) -> Self {
        let (name, color) = (name.map(Into::into), color.map(Into::into));
        (JointId(joint), script::JointLabel { name, color })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Color {
    r: u8,
    g: u8,
    b: u8,
    a: u8,
}

impl From<&draw::Color> for Color {
    fn from(color: &draw::Color) -> Self {
        Self { r: color.r, g: color.g, b: color.b, a: color.a }
    }
}

impl From<Color> for draw::Color {
    fn from(color: Color) -> Self {
        Self { r: color.r, g: color.g, b: color.b, a: color.a }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Attachment {
    binding: u32,
    role: Role,
    health: Health,
    random: u64,
    #[serde(alias = "state")]
    self_table: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timed: Vec<String>,
    /// As `Snapshot::changes`, but private to a controller that has its own budget or memory.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changes: Vec<[u32; 2]>,
}

impl From<&SavedAttachment> for Attachment {
    fn from(attachment: &SavedAttachment) -> Self {
        Self {
            binding: attachment.binding,
            role: (&attachment.role).into(),
            health: (&attachment.health).into(),
            random: attachment.random,
            self_table: attachment.self_table,
            timed: attachment.timed.to_vec(),
            changes: attachment.changes.to_vec(),
        }
    }
}

impl From<Attachment> for SavedAttachment {
    fn from(attachment: Attachment) -> Self {
        Self {
            binding: attachment.binding,
            role: attachment.role.into(),
            health: attachment.health.into(),
            random: attachment.random,
            self_table: attachment.self_table,
            timed: attachment.timed.into(),
            changes: attachment.changes.into(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Role {
    Field,
    Controller,
    Response,
    Landing,
    Pad,
    Scene,
    Rule,
    #[serde(alias = "Guest")]
    AutoRule,
    Vehicle,
}

impl From<&script::Role> for Role {
    fn from(role: &script::Role) -> Self {
        match role {
            script::Role::Field => Self::Field,
            script::Role::Controller => Self::Controller,
            script::Role::Response => Self::Response,
            script::Role::Landing => Self::Landing,
            script::Role::Pad => Self::Pad,
            script::Role::Scene => Self::Scene,
            script::Role::Rule => Self::Rule,
            script::Role::AutoRule => Self::AutoRule,
            script::Role::Vehicle => Self::Vehicle,
        }
    }
}

impl From<Role> for script::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Field => Self::Field,
            Role::Controller => Self::Controller,
            Role::Response => Self::Response,
            Role::Landing => Self::Landing,
            Role::Pad => Self::Pad,
            Role::Scene => Self::Scene,
            Role::Rule => Self::Rule,
            Role::AutoRule => Self::AutoRule,
            Role::Vehicle => Self::Vehicle,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Health {
    Current,
    Fallback,
    Off,
}

impl From<&script::Health> for Health {
    fn from(health: &script::Health) -> Self {
        match health {
            script::Health::Current => Self::Current,
            script::Health::Fallback => Self::Fallback,
            script::Health::Off => Self::Off,
        }
    }
}

impl From<Health> for script::Health {
    fn from(health: Health) -> Self {
        match health {
            Health::Current => Self::Current,
            Health::Fallback => Self::Fallback,
            Health::Off => Self::Off,
        }
    }
}
