//! Reaching the display: by Wayland or X11 on Linux, whose libraries are loaded at run time.

use winit::event_loop::EventLoop;

use super::error::Error;

#[cfg(not(target_os = "linux"))]
pub fn event_loop() -> Result<EventLoop<()>, Error> {
    EventLoop::new().map_err(|_| Error::NoDisplay)
}

/// winit makes only one event loop, so Wayland or X11 is chosen first. The libraries are checked
/// here because winit panics without the keyboard's, and does not name any other that is missing.
#[cfg(target_os = "linux")]
pub fn event_loop() -> Result<EventLoop<()>, Error> {
    use winit::platform::x11::EventLoopBuilderExtX11;
    use x11_dl::{xcursor::Xcursor, xinput2::XInput2, xlib::Xlib, xlib_xcb::Xlib_xcb};

    let wayland = wayland_answers();
    if !wayland && variable("DISPLAY").is_none() {
        return Err(Error::NoDisplay);
    }
    require(xkbcommon_dl::xkbcommon_option().is_some(), "libxkbcommon.so.0", "libxkbcommon0")?;
    if wayland {
        let failed = |error| Error::Failed(format!("cannot use the Wayland display: {error}"));
        return EventLoop::new().map_err(failed);
    }
    require(Xlib::open().is_ok(), "libX11.so.6", "libx11-6")?;
    require(Xlib_xcb::open().is_ok(), "libX11-xcb.so.1", "libx11-xcb1")?;
    require(Xcursor::open().is_ok(), "libXcursor.so.1", "libxcursor1")?;
    require(XInput2::open().is_ok(), "libXi.so.6", "libxi6")?;
    let has_keymaps = xkbcommon_dl::x11::xkbcommon_x11_option().is_some();
    require(has_keymaps, "libxkbcommon-x11.so.0", "libxkbcommon-x11-0")?;
    EventLoop::builder().with_x11().build().map_err(|_| Error::NoDisplay)
}

#[cfg(target_os = "linux")]
fn require(is_loaded: bool, library: &str, package: &str) -> Result<(), Error> {
    is_loaded.then_some(()).ok_or_else(|| {
        Error::Failed(format!(
            "a window needs the system library {library}, which cannot be loaded \
             (on Debian or Ubuntu, install {package})"
        ))
    })
}

/// `WAYLAND_DISPLAY` often outlives its compositor, in tmux or over ssh.
#[cfg(target_os = "linux")]
fn wayland_answers() -> bool {
    let folder = std::path::PathBuf::from(variable("XDG_RUNTIME_DIR").unwrap_or_default());
    let answers = |name| std::os::unix::net::UnixStream::connect(folder.join(name)).is_ok();
    variable("WAYLAND_SOCKET").is_some() || variable("WAYLAND_DISPLAY").is_some_and(answers)
}

#[cfg(target_os = "linux")]
fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
