//! The sound device. Only this file names maudio.

use std::sync::mpsc::Receiver;

/// Plays what `fill` gives until the sender of `kept` is dropped. `None` if there is no device.
#[cfg(feature = "speaker")]
pub fn keep_open(
    fill: impl Fn(&mut [[f32; 2]]) + Send + 'static,
    kept: &Receiver<()>,
) -> Option<()> {
    use maudio::audio::sample_rate::SampleRate;
    use maudio::backend::Backend;
    use maudio::context::ContextBuilder;
    use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

    // The usual ones of each system. The library would otherwise end with one that plays to nowhere.
    let backends = [Backend::Wasapi, Backend::CoreAudio, Backend::PulseAudio, Backend::Alsa];
    let context = ContextBuilder::new().preferred_backends(backends).build().ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr44100)
        .with_callback(move |_, samples| fill(samples.as_chunks_mut().0))
        .ok()?;
    device.device_start().ok()?;
    let _closed = kept.recv();
    Some(())
}

#[cfg(not(feature = "speaker"))]
pub fn keep_open(_: impl Fn(&mut [[f32; 2]]), _: &Receiver<()>) -> Option<()> {
    None
}
