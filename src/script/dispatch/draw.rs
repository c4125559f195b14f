//! Running the `draw` hooks. Whatever they do, the simulation is as it was.

use super::dispatcher::Dispatcher;
use crate::draw::{DrawContext, DrawList};
use crate::script::api::{Api, Drawing};
use crate::script::code::{Health, Hook};
use crate::script::runtime::Rights;
use crate::script::state::Attachment;

pub fn draw(hooks: &Dispatcher, api: &Api, context: DrawContext) -> DrawList {
    api.drawing.replace(Some(Drawing::new(context)));
    let work_lists = hooks.state.borrow_mut().work_lists();
    for attachment in &work_lists.with_draw {
        draw_one(hooks, api, attachment);
    }
    api.drawing.take().map(|drawing| drawing.list).unwrap_or_default()
}

/// Draws with the newest version whose `draw` has not failed.
fn draw_one(hooks: &Dispatcher, api: &Api, attachment: &Attachment) {
    let script = &attachment.binding.script;
    for health in [attachment.health.get(), Health::Fallback] {
        let Some(version) = attachment.binding.version(health) else { return };
        let Some(function) = version.module.hook(Hook::Draw) else { return };
        let fingerprint = version.module.bundle.fingerprint;
        if script.draw_faults.borrow().iter().any(|(failed, _)| *failed == fingerprint) {
            continue;
        }
        if let Some(drawing) = &mut *api.drawing.borrow_mut() {
            drawing.begin_hook();
        }
        let own = attachment.self_table.get().unwrap_or(&version.blank);
        if let Err(failure) = hooks.call(attachment, Hook::Draw, function, own, &[]) {
            let fault = hooks.code.report(hooks.diagnose(&version, Rights::Draw, *failure));
            script.draw_faults.borrow_mut().push((fingerprint, fault));
        }
        return;
    }
}
