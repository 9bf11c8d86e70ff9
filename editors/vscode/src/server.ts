import * as path from "node:path";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { Attachments, pushedDiagnostics } from "./attachments";
import { packageFolders } from "./packages";
import type { Language, Requests } from "./protocol";

/** The running `gzl lsp`. It outlives restarts, so its events need subscribing to only once. */
export class Server {
  readonly log = vscode.window.createOutputChannel("gzl", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, or a grammar or the list of languages changes. */
  readonly onDidChange = this.changed.event;
  private readonly colouring = new vscode.EventEmitter<vscode.TextDocument>();
  /** Fires when VS Code asks for the colours of a document. */
  readonly onDidColour = this.colouring.event;
  languages: Language[] = [];
  /** The documents that the server is told of; undefined while it is not running. */
  attachments: Attachments | undefined;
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

  /** Resolves when no start or stop is under way. */
  started(): Promise<void> {
    return this.pending;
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
    } else if (change.affectsConfiguration("gzl.bundled")) {
      await this.sendSettings();
    }
  }

  async sendSettings(): Promise<void> {
    await this.pending;
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: { gzl: settings() } });
    }
  }

  private async start(): Promise<void> {
    const command = this.program();
    // Not the workspace: Windows looks for a program in the working directory first.
    const options = { cwd: this.extensionPath };
    // There is no document selector: documents are attached one by one.
    const client = new LanguageClient("gzl", "gzl", { command, args: ["lsp"], options }, {
      outputChannel: this.log,
      // Requests fail for a moment when a grammar stops claiming an open file. That is for the log alone.
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => ({ notifications: ["gzl/languages", "gzl/status"], ...settings() }),
      middleware: {
        provideDocumentSemanticTokens: (document, token, next) => {
          this.colouring.fire(document);
          return next(document, token);
        },
      },
    });
    client.registerFeature(pushedDiagnostics);
    client.onDidChangeState(({ newState }) => {
      // The client starts a server that crashed again, and forgets its registrations.
      this.attachments = newState === State.Running ? new Attachments(client) : undefined;
      this.changed.fire();
    });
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

  /** The gzl program: an absolute path, or a name on PATH. */
  program(): string {
    const setting = vscode.workspace.getConfiguration("gzl").get<string>("server.path", "");
    if (setting === "") {
      return path.join(this.extensionPath, "bin", process.platform === "win32" ? "gzl.exe" : "gzl");
    }
    const folder = vscode.workspace.workspaceFolders?.[0];
    const isBareName = path.basename(setting) === setting;
    return folder && vscode.workspace.isTrusted && !isBareName ? path.resolve(folder.uri.fsPath, setting) : setting;
  }
}

function settings(): { bundled: string[]; packages: string[] } {
  return { bundled: vscode.workspace.getConfiguration("gzl").get("bundled", []), packages: packageFolders() };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
