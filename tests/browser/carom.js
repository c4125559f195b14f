#!/usr/bin/env node
// Runs a `carom` command in the browser's player, whose folder CAROM_PLAYER names. The files of the
// working folder go in with it, and come back afterwards.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { launch, serve } from "./chromium.js";

async function run([args, files]) {
  const output = { stdout: "", stderr: "" };
  const { default: createPlayer } = await import("/carom.js");
  const player = await createPlayer({
    print: (line) => (output.stdout += `${line}\n`),
    printErr: (line) => (output.stderr += `${line}\n`),
  });
  const { FS } = player;
  FS.mkdir("/work");
  FS.chdir("/work");
  files.forEach(([name, bytes]) => FS.writeFile(name, bytes));
  const status = player.callMain(args);
  const names = FS.readdir(".").filter((name) => FS.isFile(FS.stat(name).mode));
  return { ...output, status, files: names.map((name) => [name, FS.readFile(name)]) };
}

const names = readdirSync(".", { withFileTypes: true }).filter((entry) => entry.isFile());
const files = names.map(({ name }) => [name, new Uint8Array(readFileSync(name))]);
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(await serve(process.env.CAROM_PLAYER, { "index.html": "<!doctype html>" }));
  const ran = await page.evaluate(run, [process.argv.slice(2), files]);
  ran.files.forEach(([name, bytes]) => writeFileSync(name, bytes));
  process.stdout.write(ran.stdout);
  process.stderr.write(ran.stderr);
  process.exitCode = ran.status;
} finally {
  await browser.close();
}
