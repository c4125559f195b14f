// Playing the mix, in short pieces that are queued a little ahead. That needs no thread.

const RATE = 44100;
/** In frames: how far ahead the queue is filled, and the shortest piece that is added to it. */
const AHEAD = 0.09 * RATE;
const GAP = 0.02 * RATE;

export class Sound {
  #context;
  /** The frame at which the queue ends, by the context's clock. */
  #end = 0;
  #mix;

  /** `mix(frames)` gives that many pairs of samples. */
  constructor(mix) {
    this.#mix = mix;
  }

  /** A browser allows sound only after a click or a key. */
  start() {
    this.#context ??= new AudioContext({ sampleRate: RATE });
    this.#context.resume();
  }

  /** To be called every frame, `seconds` after the last. */
  feed(seconds) {
    if (this.#context?.state !== "running") {
      // Sounds go on unheard, or they would all come at once later.
      this.#mix(Math.round(Math.min(seconds, 0.1) * RATE));
      return;
    }
    const now = Math.ceil(this.#context.currentTime * RATE);
    if (this.#end < now) this.#end = now + GAP;
    const frames = now + AHEAD - this.#end;
    if (frames < GAP) return;

    const samples = this.#mix(frames);
    const buffer = this.#context.createBuffer(2, frames, RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let frame = 0; frame < frames; frame++) channel[frame] = samples[2 * frame + side];
    }
    const piece = new AudioBufferSourceNode(this.#context, { buffer });
    piece.connect(this.#context.destination);
    piece.start(this.#end / RATE);
    this.#end += frames;
  }
}
