// Fetching the player and the game.

// @ts-expect-error `carom pack` puts this file here, from the player.
import createPlayer from "./carom.js";

async function get(name) {
  // A new upload must not be mixed with files of the old one.
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} cannot be fetched (${response.status}).`);
  return response;
}

async function download(name, onBytes) {
  const reader = (await get(name)).body.getReader();
  const parts = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    onBytes(part.value.length);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** What `carom pack` has written of the game. */
export async function describe() {
  return (await get("game.json")).json();
}

/** `onBytes` hears of each part that arrives, and `print` of each line that the player prints. */
export async function load(onBytes, print) {
  if (typeof WebAssembly !== "object") throw new Error("This browser has no WebAssembly.");
  const files = ["carom.wasm", "game.zip"].map((name) => download(name, onBytes));
  const [wasmBinary, zip] = await Promise.all(files);
  return { player: await createPlayer({ wasmBinary, print, printErr: print }), zip };
}
