//! Who has work to do in each phase, so that a tick need not ask every body.

use super::{Attachment, Role, Stage};
use crate::script::code::Hook;
use std::rc::Rc;

/// Derived from the stage, and thrown away whenever a body or a script comes or goes.
#[derive(Default)]
pub struct Roster {
    /// The fields that act on every body.
    pub fields: Vec<Rc<Attachment>>,
    /// The scene, then the rules.
    pub rules: Vec<Rc<Attachment>>,
    /// Each body's own fields and controller, with its index.
    pub riders: Vec<(usize, Rc<Attachment>)>,
    /// Each body's first response. Reaching it through the rig is two more misses of the cache.
    pub first_responses: Vec<Option<Rc<Attachment>>>,
    /// The bodies that have a `data` table.
    pub with_data: Vec<usize>,
    /// In the order of drawing: the scene's floor comes first, and the rules' overlays last.
    pub painters: Vec<Rc<Attachment>>,
}

impl Roster {
    pub fn new(stage: &Stage) -> Self {
        let mut roster = Self::default();
        for attachment in stage.root.scripts() {
            match attachment.role {
                Role::Field => roster.fields.push(attachment.clone()),
                Role::Scene | Role::Rule | Role::Guest => roster.rules.push(attachment.clone()),
                _ => {}
            }
        }
        for (index, rig) in stage.rigs.iter().enumerate() {
            let riders = rig.with_role(Role::Field).chain(rig.with_role(Role::Controller));
            roster.riders.extend(riders.map(|attachment| (index, attachment.clone())));
            roster.first_responses.push(rig.with_role(Role::Response).next().cloned());
            roster.with_data.extend(rig.data.as_ref().map(|_| index));
        }
        // The world's own response only lends its law.
        let things = stage.all_rigs().filter(|(_, rig)| !std::ptr::eq(*rig, &stage.root));
        let (scene, rules): (Vec<_>, Vec<_>) =
            roster.rules.iter().partition(|attachment| attachment.role == Role::Scene);
        let things = things.flat_map(|(_, rig)| rig.scripts());
        let all = scene.into_iter().chain(&roster.fields).chain(things).chain(rules);
        roster.painters = all.filter(|attachment| attachment.has(Hook::Draw)).cloned().collect();
        roster
    }
}
