// Drives `carom debug` with the protocol's own test client. CAROM_BINARY names the program.

import { DebugClient } from "@vscode/debugadapter-testsupport";
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";

const CAROM = process.env.CAROM_BINARY ?? path.resolve("../target/debug/carom");
const PATIENCE = 60_000;

const WALKER = `local walker = { params = { pace = 2 } }
local function stride(n)
  local length = n * 10
  return length
end
function walker.update(self, body)
  self.steps = (self.steps or 0) + 1
  local far = stride(self.steps)
  return self.pace + far / 1000, body.id
end
return walker
`;
const [STRIDE, COUNT, CALL, RETURN] = [3, 7, 8, 9];
const SCENE = `return { setup = function()
  for i = 1, 20 do world.spawn({ x = 5 * i, controller = "walker" }) end
end }`;
const RUN = ["run", "crowd", "--mod", "mod", "--ticks", "300", "--json"];

/** A working folder with the mod in it. */
function scratch(t, walker = WALKER) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "carom-")));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of [["controllers/walker.lua", walker], ["scenes/crowd.lua", SCENE]]) {
    fs.mkdirSync(path.dirname(path.join(folder, "mod", name)), { recursive: true });
    fs.writeFileSync(path.join(folder, "mod", name), text);
  }
  return folder;
}

class Session {
  printed = { stdout: "", stderr: "", console: "" };

  constructor(t, folder) {
    this.client = new DebugClient(CAROM, "debug", "carom");
    this.client.defaultTimeout = PATIENCE;
    this.client.on("output", ({ body }) => (this.printed[body.category] += body.output));
    [this.folder, this.file] = [folder, path.join(folder, "mod/controllers/walker.lua")];
    t.after(() => this.client.stopAdapter());
  }

  async launch(args, breakpoints, until = "stopped") {
    await this.client.start();
    await this.client.initializeRequest();
    await this.client.launchRequest({ args, cwd: this.folder });
    await this.setBreakpoints(breakpoints);
    return this.go("configurationDone", until);
  }

  setBreakpoints(breakpoints) {
    return this.client.setBreakpointsRequest({ source: { path: this.file }, breakpoints });
  }

  /** Makes a request, and gives the body of the event that it leads to. */
  async go(command, until = "stopped") {
    const event = this.client.waitForEvent(until);
    await this.client.customRequest(command, { threadId: this.thread });
    const { body } = await event;
    this.thread = body?.threadId;
    return body;
  }

  async frames() {
    return (await this.client.stackTraceRequest({ threadId: this.thread })).body.stackFrames;
  }

  async value(expression) {
    const frameId = (await this.frames()).at(-1).id;
    return (await this.client.evaluateRequest({ expression, frameId })).body.result;
  }

  /** The line, the body and the tick. */
  async place() {
    return [(await this.frames())[0].line, ...[await this.value("body.id"), await this.value("world.tick")].map(Number)];
  }

  async children(variablesReference) {
    const { variables } = (await this.client.variablesRequest({ variablesReference })).body;
    return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
  }
}

test("one of twenty controllers stops, and steps both ways across ticks", async (t) => {
  const session = new Session(t, scratch(t));
  const condition = "body.id == 7 and self.steps % 100 == 21";
  assert.equal((await session.launch(RUN, [{ line: CALL, condition }])).reason, "breakpoint");
  assert.deepEqual(await session.place(), [CALL, 7, 20]);
  const { threads } = (await session.client.threadsRequest()).body;
  assert.match(threads.find(({ id }) => id === session.thread).name, /walker.lua on body 7$/);

  for (const [command, line, tick] of [
    ["stepIn", STRIDE, 20],
    ["stepOut", RETURN, 20],
    ["next", COUNT, 21],
    ["stepBack", RETURN, 20],
    ["stepBack", CALL, 20],
    ["continue", CALL, 120],
    ["stepBack", COUNT, 120],
    ["stepBack", RETURN, 119],
    ["reverseContinue", CALL, 20],
    ["reverseContinue", CALL, 20],
  ]) {
    await session.go(command);
    assert.deepEqual(await session.place(), [line, 7, tick], command);
  }
  assert.match(session.printed.console, /no earlier stop/);
});

test("variables can be read and not changed, and the result is the same", async (t) => {
  const session = new Session(t, scratch(t));
  await session.launch(RUN, [{ line: RETURN, hitCondition: "43" }]);
  const [{ id, source }] = await session.frames();
  const { scopes } = (await session.client.scopesRequest({ frameId: id })).body;
  const locals = await session.children(scopes[0].variablesReference);
  const self = await session.children(locals.self.variablesReference);
  const body = await session.children(self.body.variablesReference);
  const seen = [source.path, locals.far.value, self.steps.value, self.pace.value, body.id.value];
  assert.deepEqual(seen, [session.file, "30", "3", "2", "3"]);
  assert.ok("stride" in (await session.children(scopes[1].variablesReference)));
  for (const meddling of ["rawset(self, 'steps', 0)", "body:remove()"]) {
    await assert.rejects(session.value(meddling), /cannot change the game/);
  }
  await assert.rejects(session.value("(function() while true do end end)()"), /over budget/);

  await session.setBreakpoints([{ line: COUNT, condition: "body.id == 2", hitCondition: "% 100", logMessage: "at {world.tick}!" }]);
  assert.equal((await session.go("continue", "exited")).exitCode, 0);
  assert.equal(session.printed.console, "at 102!\nat 202!\n");
  const plain = execFileSync(CAROM, RUN, { cwd: session.folder, stdio: "pipe" });
  assert.equal(JSON.parse(session.printed.stdout).hash, JSON.parse(plain).hash);
});

test("a breakpoint follows its line through a save that is made while stopped", async (t) => {
  const session = new Session(t, scratch(t));
  const watched = ["run", "crowd", "--mod", "mod", "--watch"];
  await session.launch(watched, [{ line: RETURN, condition: "body.id == 1" }]);
  fs.writeFileSync(session.file, "\n\n" + WALKER.replace("n * 10", "-n"));
  while (Number(await session.value("far")) > 0) {
    assert.equal((await session.frames())[0].line, RETURN);
    await session.go("continue");
  }
  const [line, , tick] = await session.place();
  assert.equal(line, RETURN + 2);
  await session.go("reverseContinue");
  assert.deepEqual(await session.place(), [RETURN, 1, tick - 1]);
  const { source } = (await session.frames())[0];
  assert.equal((await session.client.sourceRequest({ source, ...source })).body.content, WALKER);
});

test("a recording stops at an error, and goes back to a breakpoint before it", async (t) => {
  const folder = scratch(t, WALKER.replace("n * 10", "n < 250 and n or n.oops"));
  const recording = spawn(CAROM, [...RUN, "--record", "r.carom"], { cwd: folder, stdio: "ignore" });
  await once(recording, "exit");
  const session = new Session(t, folder);
  const stop = await session.launch(["replay", "r.carom", "--json"], []);
  assert.deepEqual([stop.reason, ...(await session.place())], ["exception", STRIDE, 1, 249]);
  assert.match(stop.text, /oops/);
  await session.setBreakpoints([{ line: CALL, condition: "body.id == 9 and self.steps < 100" }]);
  await session.go("reverseContinue");
  assert.deepEqual(await session.place(), [CALL, 9, 98]);
});

test("a built-in script of a race can be paused in and read", async (t) => {
  const session = new Session(t, scratch(t));
  await session.launch(["race", "--controller", "optimove", "--laps", "99"], [], "output");
  while (session.thread === undefined) {
    await session.go("pause");
  }
  const { source } = (await session.frames())[0];
  const { content } = (await session.client.sourceRequest({ source, ...source })).body;
  assert.equal(content, fs.readFileSync(`../scripts/${source.name}`, "utf8"));
});

test("a client that sends nonsense, or goes away, ends the game in good order", async (t) => {
  for (const last of ["Content-Length: 3\r\n\r\n[1]", "what?\r\n"]) {
    const session = new Session(t, scratch(t));
    await session.launch([...RUN, "--save", "s.carom"], [{ line: CALL }]);
    const adapter = session.client._adapterProcess;
    adapter.stdin.end(last);
    await once(adapter, "exit");
    assert.ok(fs.existsSync(path.join(session.folder, "s.carom")));
  }
});
