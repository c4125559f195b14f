//! The terminal of a packed game on Windows, which starts with none.

/// Prints to the terminal that started this program, if one did.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn attach() {
    const PARENT: u32 = u32::MAX;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }
    AttachConsole(PARENT);
}

/// Shows `text` in a box if there is nowhere to print it, as after a double click.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn show_if_unseen(text: &str) {
    use std::os::windows::io::AsRawHandle;
    #[link(name = "user32")]
    unsafe extern "system" {
        fn MessageBoxW(owner: usize, text: *const u16, title: *const u16, style: u32) -> i32;
    }
    if std::io::stderr().as_raw_handle().is_null() {
        let text: Vec<u16> = text.encode_utf16().chain([0]).collect();
        // SAFETY: the text ends in a zero, and with no title the box has the usual one.
        unsafe { MessageBoxW(0, text.as_ptr(), std::ptr::null(), 0) };
    }
}

#[cfg(not(windows))]
pub fn attach() {}

#[cfg(not(windows))]
pub fn show_if_unseen(_: &str) {}
