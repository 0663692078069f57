// A server with its gateway, and browsers and terminals that join it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const PROGRAMS = process.env.NUGGETS_PROGRAMS;
const SCREENSHOTS = join(PROGRAMS, "../screenshots");
/** Only a failing test ever waits this long. */
const PATIENCE_MS = 90_000;

export const DESKTOP = { viewport: { width: 1100, height: 620 }, colorScheme: "light" };
export const PHONE = {
  viewport: { width: 390, height: 720 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
  colorScheme: "dark",
};

export async function eventually(condition) {
  for (const start = Date.now(); Date.now() < start + PATIENCE_MS; await setTimeout(50)) {
    const found = await condition();
    if (found) return found;
  }
  assert.fail(`it never held: ${condition}`);
}

export async function screenshot(page, name) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
}

export class Club {
  folder = mkdtempSync(join(tmpdir(), "nuggets-"));
  state = join(this.folder, "club");
  env = { PATH: process.env.PATH, HOME: this.folder, LANG: "C.UTF-8" };
  /** Scripts that failed, requests to elsewhere, and whatever the content policy blocked. */
  faults = [];
  cleanups = [];

  /** All that it starts is ended with the test. */
  static async open(test, flags, env = {}) {
    const club = new Club();
    test.after(() => club.close());
    const lasting = `--bind 127.0.0.1 --rounds forever --lobby 3600 --state ${club.state}`;
    club.port = await club.start("nuggets-server", `${flags} ${lasting}`, env);
    const port = await club.start("nuggets", `web 127.0.0.1 ${club.port} --listen 127.0.0.1:0`);
    club.url = `http://127.0.0.1:${port}/`;
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
    club.browser = await chromium.launch({ executablePath });
    club.cleanups.push(() => club.browser.close());
    return club;
  }

  /** Gives the port that it prints. */
  async start(program, line, env = {}) {
    const options = { env: { ...this.env, ...env }, stdio: ["ignore", "pipe", "ignore"] };
    const child = spawn(join(PROGRAMS, program), line.split(" "), options);
    const exit = once(child, "exit");
    this.cleanups.push(() => child.kill("SIGKILL") && exit);
    const [greeting] = await once(createInterface(child.stdout), "line");
    return greeting.split("port ")[1];
  }

  run(program, ...args) {
    return execFileSync(join(PROGRAMS, program), args, { env: this.env }).toString();
  }

  async result() {
    const read = () => readFileSync(join(this.state, "results.jsonl"), { flag: "a+" }).toString();
    await eventually(() => read().endsWith("\n"));
    return JSON.parse(read().split("\n")[0]);
  }

  /** In a browser of its own, or as another tab beside a page. */
  async visit(device, url = this.url) {
    const context = device.context?.() ?? (await this.browser.newContext(device));
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => /Content.Security/.test(line.text()) && this.faults.push(line));
    page.on("request", (it) => it.url().startsWith(url) || this.faults.push(it.url()));
    await page.goto(url);
    return page;
  }

  async play(device, name) {
    const page = await this.visit(device);
    await page.getByLabel("Your name").fill(name);
    await page.getByRole("button", { name: "Play" }).click();
    return page;
  }

  terminal(name) {
    const tmux = (...args) =>
      execFileSync("tmux", ["-S", join(this.folder, "tmux"), ...args], { env: this.env });
    const client = [join(PROGRAMS, "nuggets"), "127.0.0.1", this.port, name];
    tmux("new-session", "-d", "-x", "80", "-y", "24", ...client);
    this.cleanups.push(() => tmux("kill-server"));
    return {
      press: (key) => tmux("send-keys", key),
      shows: (text) => eventually(() => tmux("capture-pane", "-p").includes(text)),
    };
  }

  async close() {
    for (const cleanup of this.cleanups.reverse()) await cleanup();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
