//! The scripts' side of a thing in the world.

use super::attachment::{Attachment, Ration, Role};
use crate::draw::Look;
use crate::script::code::Hook;
use mlua::RegistryKey;
use std::rc::Rc;
use std::sync::Arc;

/// What a body, a pad, a wall or the world itself carries that the physics has no use for.
#[derive(Default)]
pub struct Entity {
    pub look: Look,
    /// A pad's name, or a wall's. The physics keeps a body's.
    pub name: Option<Arc<str>>,
    /// Its `data` table, made when first asked for.
    pub data: Option<RegistryKey>,
    /// In order of role, and within a role in the order given.
    scripts: Vec<Rc<Attachment>>,
    driven: bool,
    ration: Option<Box<Ration>>,
}

impl Entity {
    pub fn scripts(&self) -> &[Rc<Attachment>] {
        &self.scripts
    }

    #[inline]
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Rc<Attachment>> {
        self.scripts.iter().filter(move |attachment| attachment.role == role)
    }

    pub fn add(&mut self, attachment: Rc<Attachment>) {
        self.driven |= attachment.role == Role::Controller;
        attachment.ration.set(self.ration().filter(|_| attachment.role == Role::Controller));
        let place = self.scripts.partition_point(|other| other.role <= attachment.role);
        // Nearly every body has just one, and there may be very many bodies.
        self.scripts.reserve_exact(1);
        self.scripts.insert(place, attachment);
    }

    pub fn ration(&self) -> Option<Ration> {
        self.ration.as_deref().copied()
    }

    /// For its controller, and any that it is given later.
    pub fn set_ration(&mut self, ration: Option<Ration>) {
        self.ration = ration.map(Box::new);
        self.with_role(Role::Controller).for_each(|controller| controller.ration.set(ration));
    }

    pub fn detach(&mut self, unwanted: impl Fn(&Attachment) -> bool) {
        self.scripts.retain(|attachment| !unwanted(attachment));
        self.driven = self.with_role(Role::Controller).count() > 0;
    }

    pub fn is_blank(&self) -> bool {
        self.look == Look::default()
            && self.name.is_none()
            && self.data.is_none()
            && self.scripts.is_empty()
    }

    /// Whether it has a controller.
    pub fn driven(&self) -> bool {
        self.driven
    }

    /// Whether any of its scripts, in either of its versions, wants to hear of hits.
    pub fn reacts(&self) -> bool {
        self.scripts.iter().any(|attachment| {
            let script = &attachment.binding.script;
            let versions = [&script.current, &script.fallback];
            versions
                .iter()
                .any(|v| v.borrow().as_ref().is_some_and(|m| m.hook(Hook::React).is_some()))
        })
    }
}
