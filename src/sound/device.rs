//! The sound device. Only this file names maudio and tinyaudio.

use super::Frame;

/// Writes the next frames.
pub type Fill = Box<dyn Fn(&mut [Frame]) + Send>;

/// Plays what `fill` gives for as long as the result is kept. `None` if there is no device.
#[cfg(all(feature = "speaker", not(windows)))]
pub fn open(fill: Fill) -> Option<impl Sized> {
    use maudio::audio::sample_rate::SampleRate;
    use maudio::backend::Backend;
    use maudio::context::ContextBuilder;
    use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

    // Without this list, maudio would fall back on its null backend, which plays nothing.
    let backends = [Backend::CoreAudio, Backend::PulseAudio, Backend::Alsa];
    let context = ContextBuilder::new().preferred_backends(backends).build().ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr44100)
        .with_callback(move |_, samples| fill(samples.as_chunks_mut().0))
        .ok()?;
    device.device_start().ok()?;
    Some((device, context))
}

#[cfg(all(feature = "speaker", windows))]
pub fn open(fill: Fill) -> Option<impl Sized> {
    let sample_rate = super::RATE as usize;
    let format = tinyaudio::OutputDeviceParameters {
        sample_rate,
        channels_count: 2,
        channel_sample_count: sample_rate / 40,
    };
    tinyaudio::run_output_device(format, move |samples| fill(samples.as_chunks_mut().0)).ok()
}

#[cfg(not(feature = "speaker"))]
pub fn open(_: Fill) -> Option<()> {
    None
}
