// Drives the packaged extension in code-server, through Chromium. Both are found on PATH.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import assert from "node:assert/strict";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, promisify } from "node:util";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import which from "which";
import { root } from "../scripts/bundle";
import { pack } from "../scripts/pack";

/** How long to wait for anything. Only a failing test waits this long. */
let patienceMs = 90_000;

const run = promisify(execFile);

const settings = {
  "workbench.colorTheme": "Dark Modern",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.suggestOnTriggerCharacters": false,
  "editor.autoIndent": "none",
  "editor.autoClosingQuotes": "never",
  "editor.autoClosingBrackets": "never",
  "editor.unicodeHighlight.nonBasicASCII": false,
  "breadcrumbs.enabled": false,
  "workbench.quickOpen.closeOnFocusLost": false, // a panel may take the focus at any time
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
};

/** Waits until a probe gives the wanted value. */
export async function eventually<T>(probe: () => Promise<T>, want: T): Promise<void> {
  const deadline = Date.now() + patienceMs;
  let got = await probe();
  while (!isDeepStrictEqual(got, want) && Date.now() < deadline) {
    await sleep(100);
    got = await probe();
  }
  assert.deepEqual(got, want);
}

export function fixture(name: string): Promise<string> {
  return fs.readFile(path.join(root, "..", "testdata", name), "utf8");
}

/** The last version of a file that the tutorial shows. */
export async function tutorialFile(name: string): Promise<string> {
  const page = await fs.readFile(path.join(root, "..", "..", "docs", "tutorial.md"), "utf8");
  const text = page.split(` file=${name}\n`).slice(1).at(-1)?.split("```")[0];
  assert.ok(text, `the tutorial shows no ${name}`);
  return text;
}

export interface Setup {
  /** The workspace's files. */
  files: Record<string, string>;
  /** Settings that replace the usual ones. */
  settings?: Record<string, unknown>;
  trusted?: boolean;
  /** Whether the files are committed to a Git repository. */
  committed?: boolean;
  /** A grammar to pack with `gzl package` and install. It is kept out of the workspace. */
  packaged?: string;
}

export type Steps = Record<string, (editor: Editor) => Promise<void>>;

/** Declares a test that takes steps in one window. GZL_STEPS, a pattern, picks some by their names. */
export function play(name: string, setup: () => Promise<Setup>, steps: Steps): void {
  const picked = Object.entries(steps).filter(([title]) => new RegExp(process.env.GZL_STEPS ?? "").test(title));
  void test(name, { skip: picked.length === 0 }, async (t) => {
    const editor = new Editor();
    t.after(() => editor.stop());
    await editor.start(await setup());
    for (const [title, step] of picked) {
      await t.test(title, () =>
        step(editor).catch(async (error: unknown) => {
          await editor.screenshot(`failure ${title}`);
          t.diagnostic(await editor.log());
          editor.hurry();
          throw error;
        }),
      );
    }
  });
}

export class Editor {
  page!: Page;
  private home = "";
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  get project(): string {
    return path.join(this.home, "project");
  }

  /** Builds and installs the extension in a clean profile, and opens a workspace. By default that is not trusted. */
  async start({ files, settings: more, trusted, committed, packaged }: Setup): Promise<void> {
    const [codeServer, executablePath] = await Promise.all([which("code-server").then((file) => fs.realpath(file)), which("chromium")]);
    this.home = await fs.mkdtemp(path.join(os.tmpdir(), "gzl-vscode-"));
    for (const [name, text] of Object.entries(files)) {
      await this.write(name, text);
    }
    await this.write(path.join(this.home, "data", "User", "settings.json"), JSON.stringify({ ...settings, ...more }));
    await this.configure({});
    if (committed) {
      for (const args of [["init"], ["add", "."], ["commit", "--message=Test"]]) {
        await run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: this.project });
      }
    }

    const server = path.join(this.home, "gzl");
    const out = path.join(this.home, "gzl.vsix");
    await run("go", ["build", "-o", server, "./cmd/gzl"], { cwd: path.join(root, "..", "..") });
    await pack({ target: `${process.platform}-${process.arch}`, server, out });
    const extensions = [out];
    if (packaged) {
      const source = path.join(this.home, "source");
      await this.write(path.join(source, "a.gzl"), packaged);
      await run(server, ["package", "a.gzl"], { cwd: source, env: { HOME: this.home } });
      extensions.push(...(await fs.readdir(source)).filter((name) => name.endsWith(".vsix")).map((name) => path.join(source, name)));
    }
    await fs.rm(server);

    const env = {
      // code-server may need a newer Node.js than ours, and then has one beside it.
      PATH: [path.dirname(codeServer), process.env.PATH].join(path.delimiter),
      HOME: this.home,
      EXTENSIONS_GALLERY: "{}", // so that it asks no marketplace for anything
    };
    const folders = ["--user-data-dir", path.join(this.home, "data"), "--extensions-dir", path.join(this.home, "extensions")];
    for (const extension of extensions) {
      await run(codeServer, [...folders, "--install-extension", extension], { env });
    }
    const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    if (trusted) {
      flags.push("--disable-workspace-trust");
    }
    this.server = spawn(codeServer, [...folders, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    process.once("exit", () => this.endServer());
    const address = await addressOf(this.server);

    const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
    this.browser = await chromium.launch({ executablePath, args, timeout: patienceMs });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 720 } });
    this.page.setDefaultTimeout(patienceMs);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.project)}`);
    await this.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  }

  /** What the extension has logged. */
  async log(): Promise<string> {
    const folder = path.join(this.home, "data", "logs");
    const files = (await fs.readdir(folder, { recursive: true })).filter((name) => path.basename(name) === "gzl.log");
    return (await Promise.all(files.map((name) => fs.readFile(path.join(folder, name), "utf8")))).join("");
  }

  /** After one failure others may follow from it, and all together must not take long. */
  hurry(): void {
    patienceMs = 30_000;
    this.page.setDefaultTimeout(patienceMs);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    this.endServer();
    if (this.home) {
      await fs.rm(this.home, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  /** Ends code-server's process group, which holds the extension host and gzl too. */
  private endServer(): void {
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
    }
    this.server = undefined;
  }

  /** Writes a file, by default in the workspace. */
  async write(name: string, text: string): Promise<void> {
    const file = path.resolve(this.project, name);
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.writeFile(file, text);
  }

  /** Replaces the machine's settings, which unlike the user's are followed on disk. */
  configure(more: Record<string, unknown>): Promise<void> {
    return this.write(path.join(this.home, "data", "Machine", "settings.json"), JSON.stringify(more));
  }

  /** Types in the quick picker and takes the entry with a label. The picker then closes, or asks a question. */
  private async pick(query: string, label: string, question?: string): Promise<void> {
    const picker = this.page.locator(".quick-input-widget");
    const entry = picker.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first();
    await this.page.keyboard.press("F1");
    await picker.locator(".quick-input-box input").fill(query);
    await entry.click();
    await (question ? picker.getByText(question).waitFor() : picker.waitFor({ state: "hidden" }));
  }

  command(title: string, question?: string): Promise<void> {
    return this.pick(`>${title}`, title, question);
  }

  async open(name: string): Promise<void> {
    await this.pick(path.join(this.project, name), path.basename(name));
    await this.text(name).and(this.page.locator(".focused")).waitFor();
  }

  /** The text editor of a file. */
  text(name: string): Locator {
    return this.page.locator(`.monaco-editor[data-uri$="/${path.basename(name)}"]`);
  }

  /** Puts the cursor at a line and column of the focused editor. */
  async goTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await this.page.locator(".quick-input-list").getByText(`line ${line}`).waitFor();
    await this.page.keyboard.press("Enter");
  }

  /** The colour, or another part of the style, in which a word of a file is drawn. */
  colour(name: string, word: string, property = "color"): Promise<string> {
    const span = this.text(name).locator(".view-line span > span", { hasText: word }).first();
    return span.evaluate((element, key) => getComputedStyle(element).getPropertyValue(key), property);
  }

  /** The lines of a file that are on show. */
  lines(name: string): Promise<string[]> {
    return this.text(name)
      .locator(".view-line")
      .evaluateAll((lines: HTMLElement[]) =>
        lines.sort((a, b) => a.offsetTop - b.offsetTop).map(({ textContent }) => textContent.replaceAll("\u00a0", " ")),
      );
  }

  /** The name of the active file's language. */
  get language(): Locator {
    return this.page.locator('.statusbar-item[id="status.editor.mode"]');
  }

  get problems(): Locator {
    return this.page.locator('.statusbar-item[id="status.problems"]');
  }

  /** Closes every editor and panel, without saving. */
  async closeAll(): Promise<void> {
    const tabs = this.page.locator(".tabs-container .tab");
    for (let count = await tabs.count(); count > 0; count--) {
      const dirty = (await tabs.last().and(this.page.locator(".dirty")).count()) > 0;
      await tabs.last().click({ button: "middle" });
      if (dirty) {
        await this.page.getByRole("button", { name: "Don't Save" }).click();
      }
      await eventually(() => tabs.count(), count - 1);
    }
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[id="gzl.gzl.status"]');
  }

  /** The page of the one panel that is open. */
  get panel(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async closePanel(title: string): Promise<void> {
    await this.page.getByRole("tab", { name: title }).click({ button: "middle" });
    await this.page.locator("iframe.webview").waitFor({ state: "detached" });
  }

  /** Saves a picture of the window, if GZL_SCREENSHOTS names a folder for it. */
  async screenshot(name: string): Promise<void> {
    if (process.env.GZL_SCREENSHOTS) {
      await this.page.mouse.move(0, 400);
      await sleep(500); // for hovers and animations to fade
      await this.page.screenshot({ path: path.join(process.env.GZL_SCREENSHOTS, `${name}.png`) });
    }
  }
}

function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let log = "";
    server.stdout?.on("data", (chunk: Buffer) => {
      log += chunk.toString();
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(log)?.[1];
      if (address) {
        resolve(address);
      }
    });
    server.once("exit", () => reject(new Error(`code-server ended:\n${log}`)));
    setTimeout(() => reject(new Error(`code-server did not start:\n${log}`)), patienceMs).unref();
  });
}
