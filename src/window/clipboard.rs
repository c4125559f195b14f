//! The desktop's clipboard.

use crate::ui::{ClipboardRequest, Input, Screen};

/// It is opened when first used, and then kept: on X11 a copy lasts only as long as its owner.
#[derive(Default)]
pub(super) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Does the copy or the paste that `ui` has asked for, if it has.
    pub fn serve(&mut self, ui: &mut dyn Screen) {
        let outcome = match ui.take_clipboard_request() {
            Some(ClipboardRequest::Copy(text)) => {
                self.open().and_then(|board| board.set_text(text))
            }
            Some(ClipboardRequest::Paste) => self
                .open()
                .and_then(|board| board.get_text())
                .map(|text| ui.input(Input::Text(text))),
            None => Ok(()),
        };
        match outcome {
            Ok(()) => {}
            Err(arboard::Error::ContentNotAvailable) => {
                ui.warn("the clipboard holds no text".into())
            }
            Err(error) => ui.warn(format!("the clipboard cannot be used: {error}")),
        }
    }

    fn open(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let board = self.0.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.0.insert(board))
    }
}
