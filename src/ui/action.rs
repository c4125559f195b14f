//! Everything that a host key or a click on a control can do.

use std::path::{Path, PathBuf};

use super::Ui;
use super::form::share_across;
use super::line::Line;
use super::menu::Menu;
use super::scale::Scale;
use super::sidebar::Tab;
use crate::geometry::Bounds;
use crate::live::Message;
use crate::message::Event;
use crate::source::Param;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The face of a card or of the sidebar, which only keeps a click from the game.
    Nothing,
    /// The face of the console, which the wheel scrolls.
    Console,
    ToggleTab(Tab),
    ToggleKeyList,
    ToggleConsole,
    ToggleMenu,
    FoldErrors,
    TogglePause,
    ToggleSlowMotion,
    StepBack,
    StepForward,
    /// Until the key is let go.
    Rewind,
    /// To the step under the cursor, for as long as it is dragged.
    Seek {
        groove: Bounds,
        start: u64,
        end: u64,
    },
    TakeOver,
    QuickSave,
    QuickLoad,
    Restart,
    Start(String),
    Set {
        name: String,
        value: Option<Param>,
    },
    /// To the value under the cursor, for as long as it is dragged.
    Slide {
        name: String,
        scale: Scale,
        groove: Bounds,
    },
    Type {
        name: String,
    },
    ResetAll,
    Keep,
    Recentre,
    Screenshot,
    Quit,
}

impl Action {
    pub fn is_dragged(&self) -> bool {
        matches!(self, Self::Seek { .. } | Self::Slide { .. })
    }
}

impl Ui {
    pub(super) fn perform(&mut self, action: Action) {
        let across =
            |groove| self.pointer.cursor.map_or(0.0, |cursor| share_across(groove, cursor));
        match action {
            Action::Nothing | Action::Console => {}
            Action::ToggleTab(tab) => self.toggle_tab(tab),
            Action::ToggleKeyList => self.key_list = !self.key_list,
            Action::ToggleConsole => {
                self.console.open = !self.console.open;
                self.sidebar.tuning.typing = None;
            }
            Action::ToggleMenu if self.menu.is_some() => self.menu = None,
            Action::ToggleMenu => self.menu = Some(Menu::new(self.live.game())),
            Action::FoldErrors => self.notices.folded = !self.notices.folded,
            Action::TogglePause => self.live.set_paused(!self.live.paused()),
            Action::ToggleSlowMotion => self.live.set_slow_motion(!self.live.slow_motion()),
            Action::StepBack => self.live.step_back(),
            Action::StepForward => self.live.step_forward(),
            Action::Rewind => self.live.set_rewinding(true),
            Action::Seek { groove, start, end } => {
                self.live.seek(start + ((end - start) as f64 * across(groove)).round() as u64);
            }
            Action::TakeOver => self.live.take_over(),
            Action::QuickSave => self.live.quick_save(),
            Action::QuickLoad => self.live.quick_load(),
            Action::Restart => self.restart(None),
            Action::Start(scene) => self.restart(Some(scene)),
            Action::Set { name, value } => self.live.send(Event::Set { name, value }),
            Action::Slide { name, scale, groove } => self.slide(name, scale.value(across(groove))),
            Action::Type { name } => self.sidebar.tuning.typing = Some((name, Line::default())),
            Action::ResetAll => {
                for (name, _) in self.live.game().live_values() {
                    self.live.send(Event::Set { name, value: None });
                }
            }
            Action::Keep => self.live.keep_values(),
            Action::Recentre => self.renderer.camera.recentre(),
            Action::Screenshot => self.screenshot(),
            Action::Quit => self.quit = true,
        }
    }

    fn toggle_tab(&mut self, tab: Tab) {
        self.sidebar.toggle(tab);
        self.live.game_mut().set_profiling(self.sidebar.tab == Some(Tab::Profile));
    }

    fn slide(&mut self, name: String, number: f64) {
        let value = Param::Number(number);
        // A still hand must not fill the recording with edits, or start the preview again.
        if !self.live.game().params().iter().any(|param| param.name == name && param.value == value)
        {
            self.live.send(Event::Set { name, value: Some(value) });
        }
    }

    fn restart(&mut self, scene: Option<String>) {
        if scene.is_some() {
            self.renderer.camera.recentre();
        }
        self.menu = None;
        self.sidebar.inspector.selected = None;
        self.live.restart(scene);
    }

    fn screenshot(&mut self) {
        let path = unused_name(&self.pictures, &self.live.game().scene());
        let message = match self.paint().save_png(&path) {
            Ok(()) => Message { text: format!("saved {}", path.display()), is_error: false },
            Err(error) => {
                Message { text: format!("cannot save {}: {error}", path.display()), is_error: true }
            }
        };
        self.announce(message);
    }
}

fn unused_name(folder: &Path, scene: &str) -> PathBuf {
    let scene = scene.replace(['/', '\\'], "-");
    let mut names = (1_u64..).map(|number| folder.join(format!("carom-{scene}-{number}.png")));
    names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
