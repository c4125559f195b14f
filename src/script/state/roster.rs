//! Who has work to do in each phase, so that a tick need not ask every body.

use super::{Attachment, Binding, Role, Stage};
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
    /// For each body, the binding of its first response, if that may be applied as a formula. The
    /// last stands for all later bodies too, so mostly there is just one, and it stays in the cache.
    pub formulas: Vec<Option<Rc<Binding>>>,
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
            let law = rig.with_role(Role::Response).next().filter(|law| law.may_be_formula());
            roster.formulas.push(law.map(|law| law.binding.clone()));
            roster.with_data.extend(rig.data.as_ref().map(|_| index));
        }
        let address = |law: &Option<Rc<Binding>>| law.as_ref().map(Rc::as_ptr);
        while matches!(&roster.formulas[..], [.., a, b] if address(a) == address(b)) {
            roster.formulas.pop();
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
