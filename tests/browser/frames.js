// Times the frames of shipped games in Chromium at 1280 by 720, and prints a table.
// Usage: node frames.js [FOLDER], which gets a screenshot of each. CAROM_BINARY names the packer.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch, pack, serve } from "./chromium.js";

const SECONDS = 10;
/** For each scene, a key that is tapped and one that is then held. */
const GAMES = { race: ["z", "ArrowUp"], pinball: ["Space", "ArrowLeft"], tanks: ["Enter", "w"] };

/** Runs in the page, and notes when each frame began and how long it took. */
function watchFrames() {
  const ask = window.requestAnimationFrame;
  window.timed = [];
  window.requestAnimationFrame = (frame) =>
    ask((now) => {
      const began = performance.now();
      frame(now);
      window.timed.push([now, performance.now() - began]);
    });
}

const [scratch, browser] = [mkdtempSync(join(tmpdir(), "carom-")), await launch()];
console.log("| game | frames a second | ms a frame: median, 99th percentile |\n|---|--:|--:|");
for (const [scene, [tapped, held]] of Object.entries(GAMES)) {
  const folder = join(scratch, scene);
  mkdirSync(folder);
  writeFileSync(join(folder, "mod.lua"), `return { version = 1, title = "x", scene = "${scene}" }`);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(watchFrames);
  await page.goto(await serve(pack(folder, `${folder}-site`)));
  await page.waitForFunction(() => window.timed.length > 200, null, { polling: 500, timeout: 0 });
  await page.keyboard.press(tapped, { delay: 900 });
  await page.keyboard.down(held);
  await page.evaluate(() => (window.timed = []));
  await page.waitForTimeout(SECONDS * 1000);
  const timed = await page.evaluate(() => window.timed);
  if (process.argv[2]) await page.screenshot({ path: join(process.argv[2], `${scene}.png`) });
  const rate = (1000 * (timed.length - 1)) / (timed.at(-1)[0] - timed[0][0]);
  const times = timed.map(([, took]) => took).sort((a, b) => a - b);
  const [median, slow] = [0.5, 0.99].map((share) => times[Math.floor(share * times.length)].toFixed(1));
  console.log(`| ${scene} | ${rate.toFixed(1)} | ${median}, ${slow} |`);
  await page.close();
}
await browser.close();
rmSync(scratch, { recursive: true });
