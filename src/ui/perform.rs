//! What each action does to the game and the panels.

use glam::DVec2;

use super::action::{Action, Tab};
use super::form::share_across;
use super::panels::Menu;
use super::targets::Targets;
use super::text_field::TextField;
use crate::message::Event;
use crate::source::Param;

/// `cursor` says how far a slider has been dragged.
pub fn perform(action: Action, cursor: Option<DVec2>, to: &mut Targets) {
    let across = |groove| cursor.map_or(0.0, |cursor| share_across(groove, cursor));
    match action {
        Action::Nothing | Action::Console | Action::Edit(_) => {}
        Action::ToggleTab(tab) => toggle_tab(to, tab),
        Action::UnlockTools => (to.panels.locked, to.panels.key_list) = (false, true),
        Action::ToggleKeyList => to.panels.key_list = !to.panels.key_list,
        Action::ToggleConsole => {
            to.panels.console.open = !to.panels.console.open;
            to.panels.sidebar.tuning.typing = None;
        }
        Action::ToggleMenu if to.panels.menu.is_some() => to.panels.menu = None,
        Action::ToggleMenu => to.panels.menu = Some(Menu::new(to.live.game(), to.panels.packed)),
        Action::FoldErrors => to.panels.notices.folded = !to.panels.notices.folded,
        Action::TogglePause => to.live.set_paused(!to.live.paused()),
        Action::ToggleSlowMotion => to.live.set_slow_motion(!to.live.slow_motion()),
        Action::StepBack => to.live.step_back(),
        Action::StepForward => to.live.step_forward(),
        Action::Rewind => to.live.set_rewinding(true),
        Action::Seek { groove, start, end } => {
            to.live.seek(start + ((end - start) as f64 * across(groove)).round() as u64);
        }
        Action::TakeOver => to.live.take_over(),
        Action::QuickSave => to.live.quick_save(),
        Action::QuickLoad => to.live.quick_load(),
        Action::Restart => restart(to, None),
        Action::Start(scene) => restart(to, Some(scene)),
        Action::Set { name, value } => to.live.send(Event::Set { name, value }),
        Action::Slide { name, scale, groove } => {
            slide(to, name, Param::Number(scale.value(across(groove))));
        }
        Action::Pull(handle) => {
            let values = cursor.map(|cursor| handle.values_at(&to.projection(), cursor));
            values.into_iter().flatten().for_each(|(name, value)| slide(to, name, value));
        }
        Action::ToggleFields => to.panels.sidebar.tuning.hides_fields ^= true,
        Action::Type { name } => {
            to.panels.sidebar.tuning.typing = Some((name, TextField::default()))
        }
        Action::ResetAll => {
            for (name, _) in to.live.game().live_values() {
                to.live.send(Event::Set { name, value: None });
            }
        }
        Action::Keep => to.live.keep_values(),
        // These reach beyond the game and its panels, and are done before this is called.
        Action::Recentre | Action::Clipboard(_) | Action::Screenshot | Action::Quit => {}
    }
}

fn toggle_tab(to: &mut Targets, tab: Tab) {
    to.panels.sidebar.toggle(tab);
    to.live.game_mut().set_profiling(to.panels.sidebar.tab == Some(Tab::Profile));
}

fn slide(to: &mut Targets, name: String, value: Param) {
    // A slider that is held still must not fill the recording with edits, or start the preview again.
    if !to.live.game().params().iter().any(|param| param.name == name && param.value == value) {
        to.live.send(Event::Set { name, value: Some(value) });
    }
}

fn restart(to: &mut Targets, scene: Option<String>) {
    to.panels.menu = None;
    to.panels.sidebar.inspector.selected = None;
    to.live.restart(scene);
}
