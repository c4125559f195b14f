// A real Chromium, and a plain static server on the loopback address. CHROMIUM may name the program.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** `pages` are texts that are served by their names, beside the files of `folder`. */
export async function serve(folder, pages = {}) {
  const server = createServer(async ({ url }, response) => {
    const name = basename(url) || "index.html";
    const body = pages[name] ?? (await readFile(join(folder, name)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

export function launch() {
  const found = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const args = ["--disable-gpu", "--disable-quic"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found(), args });
}

/** Packs the mod in `folder` as a site, by the `carom` that CAROM_BINARY names. */
export function pack(folder, out) {
  execFileSync(process.env.CAROM_BINARY ?? "carom", ["pack", folder, "--web", "--out", out]);
  return out;
}
