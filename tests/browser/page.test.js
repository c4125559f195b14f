// A packed game, played in Chromium.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { launch, pack, serve } from "./chromium.js";

const TITLE = "<b>Dots</b> & </title><script>";
const [RED, GREEN, BLUE] = ["ff0000", "00ff00", "0000ff"];

// A square that the D key moves and a dot where the last click was, over a bar as long as the score.
const SCENE = `local paint = require("lib/paint")
return {
  init = function(self) self.x = 100 end,
  key = function(_, name) print("key " .. name) if name == "q" then world.quit() end end,
  tick = function(self)
    if input.down("@d") or input.axis("pad1_lefty") > 0.5 then self.x = 200 end
    if input.pressed("mouse1") then
      self.dot, storage.score = { input.mouse_x, input.mouse_y }, (storage.score or 0) + 1
      sound.play("bell")
    end
  end,
  draw = function(self)
    local width, height = draw.size()
    draw.screen()
    draw.rect(0, 0, width, height, "#0000ff")
    draw.rect(self.x - 20, 280, 40, 40, paint)
    draw.rect(0, 340, 50 * (storage.score or 0), 20, paint)
    if self.dot then
      draw.circle((width + self.dot[1] * height) / 2, height * (1 - self.dot[2]) / 2, 9, paint)
    end
  end,
}`;

const scratch = mkdtempSync(join(tmpdir(), "carom-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

function writeMod(name, manifest, files) {
  const all = { "mod.lua": `return { version = 1, scene = "dots", ${manifest} }`, ...files };
  for (const [path, text] of Object.entries(all)) {
    mkdirSync(dirname(join(scratch, name, path)), { recursive: true });
    writeFileSync(join(scratch, name, path), text);
  }
  return join(scratch, name);
}

const dots = (colour) => ({ "scenes/dots.lua": SCENE, "lib/paint.lua": `return "#${colour}"` });
const site = pack(writeMod("dots", `title = "${TITLE}"`, dots(RED)), join(scratch, "site"));
const framed = `<link rel="icon" href="data:,">
  <body style="margin: 0; height: 9000px"><iframe src="index.html" width=640 height=400>`;
const address = await serve(site, { "framed.html": framed });

/** Fails the test `t` if the page has an error, or asks another host for anything. */
async function open(t, { url = address, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 640, height: 400 }, ...options });
  const [page, said, errors] = [await context.newPage(), [], []];
  page.on("console", (line) => (line.type() === "error" ? errors : said).push(line.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (asked) => new URL(asked.url()).hostname === "127.0.0.1" || errors.push(asked.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return Object.assign(page, { said });
}

async function eventually(look, wanted) {
  const deadline = Date.now() + 60_000;
  while ((await look()) !== wanted) {
    if (Date.now() > deadline) assert.equal(await look(), wanted);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** Waits for the point to have this colour on the screen. */
function shows(page, x, y, colour) {
  const look = async () => {
    const picture = PNG.sync.read(await page.screenshot({ clip: { x, y, width: 1, height: 1 } }));
    return picture.data.toString("hex", 0, 3);
  };
  return eventually(look, colour);
}

function drop(page, name, bytes) {
  const land = ([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  };
  return page.evaluate(land, [name, [...Buffer.from(bytes)]]);
}

test("it is played by keys and mouse, and the score is there after a reload", async (t) => {
  const page = await open(t);
  await shows(page, 100, 300, RED);
  assert.equal(await page.title(), TITLE);
  await page.keyboard.press("KeyD", { delay: 100 });
  await shows(page, 200, 300, RED);
  await shows(page, 100, 300, BLUE);
  for (const x of [400, 500]) {
    await page.mouse.click(x, 100, { delay: 50 });
    await shows(page, x, 100, RED);
  }
  await page.reload();
  await shows(page, 100, 300, RED);
  await shows(page, 95, 350, RED);
  await shows(page, 105, 350, BLUE);
  await page.keyboard.press("q");
  await page.getByRole("button", { name: "Play again" }).click();
  await shows(page, 95, 350, RED);
});

test("it fits a dense screen, and takes a finger, a gamepad and a French keyboard", async (t) => {
  const page = await open(t, { deviceScaleFactor: 2, hasTouch: true });
  await shows(page, 100, 300, RED);
  await page.setViewportSize({ width: 500, height: 450 });
  await eventually(() => page.$eval("canvas", ({ width, height }) => `${width} ${height}`), "1000 900");
  await page.touchscreen.tap(300, 100);
  await shows(page, 300, 100, RED);
  await page.evaluate(() => {
    navigator.getGamepads = () => [null, { index: 1, buttons: [], axes: [0, -1] }];
    dispatchEvent(new KeyboardEvent("keydown", { key: "z", code: "KeyW" }));
  });
  await shows(page, 200, 300, RED);
  await eventually(() => page.said.includes("key z"), true);
});

test("sound is heard from the first click", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    window.loudest = 0;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.loudest = Math.max(window.loudest, ...this.buffer.getChannelData(0));
      start.call(this, when);
    };
  });
  await shows(page, 100, 300, RED);
  await page.mouse.click(400, 100, { delay: 50 });
  await eventually(() => page.evaluate(() => window.loudest > 0.1), true);
});

test("it does not scroll the page around it", async (t) => {
  const page = await open(t, { url: `${address}framed.html` });
  await shows(page, 100, 300, RED);
  await page.mouse.click(400, 100);
  await page.mouse.wheel(0, 500);
  for (const key of ["ArrowDown", "PageDown", "End", "z"]) await page.keyboard.press(key);
  await eventually(() => page.said.includes("key z"), true);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("F10 gives the console and rewinding, and a dropped script or mod is reloaded", async (t) => {
  const page = await open(t);
  await shows(page, 100, 300, RED);
  await page.keyboard.press("KeyD", { delay: 100 });
  await shows(page, 200, 300, RED);
  for (const key of ["F10", "F1", "Backquote"]) await page.keyboard.press(key);
  await page.keyboard.type("6 * 7\n");
  await eventually(() => page.said.includes("42"), true);
  await page.keyboard.press("Escape");
  await page.keyboard.down("Backspace");
  await shows(page, 100, 300, RED);
  await page.keyboard.up("Backspace");
  await shows(page, 200, 300, RED);

  await drop(page, "paint.lua", `return "#${GREEN}"`);
  await shows(page, 200, 300, GREEN);
  const zip = join(scratch, "yellow.zip");
  execFileSync(process.env.CAROM_BINARY, ["pack", writeMod("yellow", 'title = "y"', dots("ffff00")), "--out", zip]);
  await drop(page, "yellow.zip", readFileSync(zip));
  await shows(page, 200, 300, "ffff00");
});

test("a page that cannot run says why", async () => {
  const page = await browser.newPage();
  await page.route("**/carom.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(address);
  await page.getByText("cannot run here. carom.wasm cannot be fetched").waitFor();
  await page.goto(`file://${site}/index.html`);
  await page.getByText("from a web server").waitFor();
});

test("the page is under 3 MB compressed, without the game", () => {
  const names = readdirSync(site).filter((name) => name !== "game.zip");
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
  assert.ok(bytes < 3_000_000, `${bytes} bytes`);
});
