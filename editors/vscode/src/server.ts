import * as path from "node:path";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, State } from "vscode-languageclient/node";
import type { Language, Requests } from "./protocol";

/** The running `gzl lsp`. It outlives restarts, so its events need subscribing to only once. */
export class Server {
  readonly log = vscode.window.createOutputChannel("gzl", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, or a grammar or the list of languages changes. */
  readonly onDidChange = this.changed.event;
  languages: Language[] = [];
  private client: LanguageClient | undefined;
  /** Starts and stops run one after another. */
  private pending = Promise.resolve();

  constructor(private readonly extensionPath: string) {}

  get state(): State {
    return this.client?.state ?? State.Stopped;
  }

  restart(): Promise<void> {
    return (this.pending = this.stop().then(() => this.start()));
  }

  stop(): Promise<void> {
    return (this.pending = this.pending.then(async () => {
      const client = this.client;
      this.client = undefined;
      if (client?.isRunning()) {
        await client.dispose().catch((error: unknown) => this.log.warn(`The server did not stop cleanly: ${messageOf(error)}`));
      }
    }));
  }

  async request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    await this.pending;
    if (!this.client?.isRunning()) {
      throw new Error("The gzl server is not running.");
    }
    return this.client.sendRequest(method, params);
  }

  async reconfigure(change: vscode.ConfigurationChangeEvent): Promise<void> {
    if (change.affectsConfiguration("gzl.server.path")) {
      await this.restart();
    } else if (change.affectsConfiguration("gzl.bundled") && this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: { gzl: { bundled: bundled() } } });
    }
  }

  private async start(): Promise<void> {
    const command = this.program();
    // Not the workspace: Windows looks for a program in the working directory first.
    const options = { cwd: this.extensionPath };
    // With no document selector, the server registers the globs of each language as it finds them.
    const client = new LanguageClient("gzl", "gzl", { command, args: ["lsp"], options }, {
      outputChannel: this.log,
      initializationOptions: () => ({ dynamicRegistration: true, bundled: bundled() }),
    });
    client.onDidChangeState(() => this.changed.fire());
    client.onNotification("gzl/status", () => this.changed.fire());
    client.onNotification("gzl/languages", ({ languages }: { languages: Language[] }) => {
      this.languages = languages;
      this.changed.fire();
    });
    this.client = client;
    try {
      await client.start();
    } catch (error) {
      this.log.error(`Cannot run ${command}: ${messageOf(error)}. Check the setting gzl.server.path.`);
    }
  }

  private program(): string {
    const setting = vscode.workspace.getConfiguration("gzl").get<string>("server.path", "");
    if (setting === "") {
      return path.join(this.extensionPath, "bin", process.platform === "win32" ? "gzl.exe" : "gzl");
    }
    const folder = vscode.workspace.workspaceFolders?.[0];
    const isBareName = path.basename(setting) === setting;
    return folder && vscode.workspace.isTrusted && !isBareName ? path.resolve(folder.uri.fsPath, setting) : setting;
  }
}

function bundled(): string[] {
  return vscode.workspace.getConfiguration("gzl").get("bundled", []);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
