// A game in a page. The player is Carom itself, and `src/window/browser.rs` answers these requests.

import { Files, GAME } from "./files.js";
import { listenToGamepads, listenToKeys, listenToPointer, toggleFullscreen } from "./input.js";
import { describe, load } from "./loading.js";
import { Sound } from "./sound.js";

const KEEP_EVERY_MS = 250;
const LONGEST_SIDE = 8192;

const find = (selector) => document.querySelector(selector);

/** Loads the game and starts it. `showEnd(text)` puts a message in its place. */
export async function play(showEnd) {
  const game = await describe();
  document.title = find("h1").textContent = game.title;
  find("#about").textContent = game.about;
  const progress = Object.assign(find("progress"), { max: game.bytes, value: 0 });
  let lastLine = "";
  const print = (line) => console.log((lastLine = line));
  const { player, zip } = await load((bytes) => (progress.value += bytes), print);

  const files = new Files(player.FS, zip);
  const keepsNothing = await files.restore(game.key).catch((error) => error);
  if (player.callMain([GAME, "--storage", "storage.json"]) !== 0) throw new Error(lastLine);

  const page = new Page(player, files, showEnd);
  if (keepsNothing) page.warn(`this browser will keep no scores or saves: ${keepsNothing.message}`);
  if (game.fullscreen) page.canvas.addEventListener("click", toggleFullscreen, { once: true });
  find("#cover").hidden = true;
  page.start();
}

class Page {
  canvas = find("canvas");
  #context = this.canvas.getContext("2d", { alpha: false });
  #hasEnded = false;
  /** The time of the last frame, unless the page has been hidden since. */
  #last = null;

  constructor(player, files, showEnd) {
    this.player = player;
    this.files = files;
    this.showEnd = showEnd;
    this.sound = new Sound((frames) => {
      const at = this.send({ type: "sound", frames });
      return new Float32Array(player.HEAPU8.buffer, at >>> 0, 2 * frames);
    });
  }

  send = (request) => {
    if (this.#hasEnded) return null;
    try {
      const answer = this.player.ccall("carom_request", "string", ["string"], [JSON.stringify(request)]);
      return answer ? JSON.parse(answer) : null;
    } catch (error) {
      this.#end(`The game has stopped: ${error.message ?? "Carom itself has failed"}.`);
      return null;
    }
  };

  warn(text) {
    this.send({ type: "warn", text });
  }

  start() {
    listenToKeys(this.send);
    listenToPointer(this.canvas, this.send);
    this.pollGamepads = listenToGamepads(this.send);
    for (const name of ["pointerup", "keydown"]) addEventListener(name, () => this.sound.start());
    Object.assign(find("#fullscreen"), { hidden: !document.fullscreenEnabled, onclick: toggleFullscreen });

    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      [...event.dataTransfer.files].forEach((file) => this.#drop(file));
    });
    for (const name of ["blur", "pagehide", "visibilitychange"]) addEventListener(name, this.#leave);
    setInterval(this.#keep, KEEP_EVERY_MS);
    this.canvas.focus({ preventScroll: true });
    requestAnimationFrame(this.#frame);
  }

  async #drop(file) {
    try {
      this.send({ type: "drop", path: await this.files.take(file) });
    } catch {
      this.warn(`${file.name} cannot be read; drop a .lua file, or a zip of a mod`);
    }
  }

  #keep = () => {
    this.files.keep().catch((error) => this.warn(`cannot keep the game's data: ${error?.message}`));
  };

  #leave = () => {
    this.#last = null;
    this.send({ type: "blur" });
    this.files.retry();
    this.#keep();
  };

  #end(text) {
    this.#hasEnded = true;
    this.showEnd(text);
    Object.assign(find("#again"), { hidden: false, onclick: () => location.reload() });
  }

  /** The pixels are at this address in the player's memory. */
  #show(address, width, height) {
    const { canvas } = this;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const bytes = new Uint8ClampedArray(this.player.HEAPU8.buffer, address, 4 * width * height);
    this.#context.putImageData(new ImageData(bytes, width), 0, 0);
  }

  /** A hidden page is given no frames, so its game stands still. */
  #frame = (now) => {
    const seconds = (now - (this.#last ?? now)) / 1000;
    this.#last = now;
    this.pollGamepads();
    const { canvas } = this;
    const sides = [canvas.clientWidth, canvas.clientHeight];
    const scale = Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(...sides));
    const [width, height] = sides.map((side) => Math.max(Math.round(side * scale), 1));
    const answer = this.send({ type: "frame", seconds, width, height, scale });
    if (!answer) return;

    if (answer.pixels) this.#show(answer.pixels, width, height);
    canvas.style.cursor = answer.cursor ? "" : "none";
    this.sound.feed(seconds);
    if (answer.quit) {
      this.#leave();
      this.#end("Thanks for playing.");
    } else {
      requestAnimationFrame(this.#frame);
    }
  };
}
