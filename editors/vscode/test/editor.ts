// Drives the packaged extension in code-server, through Chromium. Both are found on PATH.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import assert from "node:assert/strict";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, promisify } from "node:util";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import which from "which";
import { root } from "../scripts/bundle";
import { pack } from "../scripts/pack";

/** How long to wait for anything. Only a failing test waits this long. */
const patienceMs = 90_000;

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

export class Editor {
  page!: Page;
  private home = "";
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  get project(): string {
    return path.join(this.home, "project");
  }

  /** Builds and installs the extension, and opens a workspace that holds the given files and is not trusted. */
  async start(files: Record<string, string>): Promise<void> {
    const [codeServer, executablePath] = await Promise.all([which("code-server").then((file) => fs.realpath(file)), which("chromium")]);
    this.home = await fs.mkdtemp(path.join(os.tmpdir(), "gzl-vscode-"));
    for (const [name, text] of Object.entries(files)) {
      await this.write(path.join(this.project, name), text);
    }
    await this.write(path.join(this.home, "data", "User", "settings.json"), JSON.stringify(settings));
    await this.configure({});

    const server = path.join(this.home, "gzl");
    const out = path.join(this.home, "gzl.vsix");
    await run("go", ["build", "-o", server, "./cmd/gzl"], { cwd: path.join(root, "..", "..") });
    await pack({ target: `${process.platform}-${process.arch}`, server, out });
    await fs.rm(server);

    const env = {
      // code-server may need a newer Node.js than ours, and then has one beside it.
      PATH: [path.dirname(codeServer), process.env.PATH].join(path.delimiter),
      HOME: this.home,
      EXTENSIONS_GALLERY: "{}", // so that it asks no marketplace for anything
    };
    const folders = ["--user-data-dir", path.join(this.home, "data"), "--extensions-dir", path.join(this.home, "extensions")];
    await run(codeServer, [...folders, "--install-extension", out], { env });
    const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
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

  private async write(file: string, text: string): Promise<void> {
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.writeFile(file, text);
  }

  /** Replaces the machine's settings, which unlike the user's are followed on disk. */
  configure(more: Record<string, unknown>): Promise<void> {
    return this.write(path.join(this.home, "data", "Machine", "settings.json"), JSON.stringify(more));
  }

  /** Types in the quick picker and takes the entry with a label. */
  private async pick(query: string, label: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(query);
    await this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  command(title: string): Promise<void> {
    return this.pick(`>${title}`, title);
  }

  async open(name: string): Promise<void> {
    await this.pick(path.join(this.project, name), name);
    await this.text(name).and(this.page.locator(".focused")).waitFor();
  }

  /** The text editor of a file. */
  text(name: string): Locator {
    return this.page.locator(`.monaco-editor[data-uri$="/${name}"]`);
  }

  /** Puts the cursor at a line and column of the focused editor. */
  async goTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await this.page.locator(".quick-input-list").getByText(`line ${line}`).waitFor();
    await this.page.keyboard.press("Enter");
  }

  /** The colour in which a word of a file is drawn. */
  colour(name: string, word: string): Promise<string> {
    const span = this.text(name).locator(".view-line span > span", { hasText: word }).first();
    return span.evaluate((element) => getComputedStyle(element).color);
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
