//! The two ways of getting a canvas onto the screen.

use std::num::NonZeroU32;
use std::sync::Arc;

use pixels::wgpu::{self, DeviceType};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::error::Error;
use super::panics::{caught, inner_size};
use super::present::Present;
use super::watchdog::Watchdog;
use crate::render::Canvas;

pub(super) enum Presenter {
    Pixels(Box<Pixels<'static>>, Watchdog),
    Softbuffer(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Presenter {
    pub fn new(window: &Arc<Window>, choice: Present) -> Result<Self, Error> {
        match choice {
            Present::Pixels => Self::pixels(window),
            Present::Auto if has_gpu() => {
                Self::pixels(window).or_else(|_| Self::softbuffer(window))
            }
            Present::Auto | Present::Softbuffer => Self::softbuffer(window),
        }
    }

    fn pixels(window: &Arc<Window>) -> Result<Self, Error> {
        let size = inner_size(window).unwrap_or_default();
        let (width, height) = (size.width.max(1), size.height.max(1));
        let pixels = PixelsBuilder::new(
            width,
            height,
            SurfaceTexture::new(width, height, Arc::clone(window)),
        )
        // The order of a canvas's bytes, so that a frame is copied and not shuffled.
        .texture_format(wgpu::TextureFormat::Bgra8UnormSrgb)
        .build()
        .map_err(failed_by_pixels)?;
        let watchdog = Watchdog::new(window, &pixels);
        Ok(Self::Pixels(Box::new(pixels), watchdog))
    }

    fn softbuffer(window: &Arc<Window>) -> Result<Self, Error> {
        let context = softbuffer::Context::new(Arc::clone(window)).map_err(failed_by_softbuffer)?;
        let surface = softbuffer::Surface::new(&context, Arc::clone(window));
        Ok(Self::Softbuffer(surface.map_err(failed_by_softbuffer)?))
    }

    /// Whether showing a frame waits for the display, and so sets the pace by itself.
    pub fn waits_for_display(&self) -> bool {
        matches!(self, Self::Pixels(..))
    }

    /// Shows `canvas`, which had the window's size when it was begun.
    pub fn show(&mut self, window: &Arc<Window>, canvas: &Canvas) -> Result<(), Error> {
        match self {
            Self::Pixels(pixels, watchdog) => {
                load(pixels, canvas).map_err(failed_by_pixels)?;
                let size = PhysicalSize::new(canvas.width(), canvas.height());
                if inner_size(window) != Some(size) {
                    // Skip this frame: the resize will request another.
                    return Ok(());
                }
                window.pre_present_notify();
                let Some(outcome) = watchdog.render(pixels, size) else {
                    let stopped = std::mem::replace(self, Self::softbuffer(window)?);
                    // wgpu panics as it lets go of a surface whose last frame was never shown.
                    let _ = caught(|| drop(stopped));
                    return Ok(());
                };
                outcome.map_err(failed_by_pixels)
            }
            Self::Softbuffer(surface) => {
                show_by_softbuffer(surface, window, canvas).map_err(failed_by_softbuffer)
            }
        }
    }
}

/// Asked before any surface is made: an emulated GPU is forty times slower than no GPU at all.
fn has_gpu() -> bool {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()));
    adapter.is_ok_and(|adapter| adapter.get_info().device_type != DeviceType::Cpu)
}

fn load(pixels: &mut Pixels, canvas: &Canvas) -> Result<(), pixels::Error> {
    const OPAQUE: u32 = 0xff00_0000;
    let (width, height) = (canvas.width(), canvas.height());
    if (pixels.texture().width(), pixels.texture().height()) != (width, height) {
        pixels.resize_surface(width, height)?;
        pixels.resize_buffer(width, height)?;
    }
    for (bytes, pixel) in pixels.frame_mut().as_chunks_mut().0.iter_mut().zip(canvas.pixels()) {
        *bytes = (pixel | OPAQUE).to_le_bytes();
    }
    Ok(())
}

fn show_by_softbuffer(
    surface: &mut softbuffer::Surface<Arc<Window>, Arc<Window>>,
    window: &Window,
    canvas: &Canvas,
) -> Result<(), softbuffer::SoftBufferError> {
    let side = |pixels| NonZeroU32::new(pixels).unwrap_or(NonZeroU32::MIN);
    surface.resize(side(canvas.width()), side(canvas.height()))?;
    let mut buffer = surface.buffer_mut()?;
    buffer.copy_from_slice(canvas.pixels());
    window.pre_present_notify();
    buffer.present()
}

fn failed_by_pixels(error: pixels::Error) -> Error {
    Error::Failed(format!("cannot draw through pixels: {error}; try --present softbuffer"))
}

fn failed_by_softbuffer(error: softbuffer::SoftBufferError) -> Error {
    Error::Failed(format!("cannot draw through softbuffer: {error}; try --present pixels"))
}
