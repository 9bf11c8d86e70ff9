import { randomBytes } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Hosting } from "./hosting";
import type { Content, FromPage, Saved, ToPage } from "./messages";
import type { Branch, Position, Range } from "./protocol";
import { messageOf, type Server } from "./server";
import type { View } from "./views";

/** How long changes must pause before a panel asks the server again. */
const debounceMs = 60;

/** What every panel works with. */
export interface Services {
  server: Server;
  hosting: Hosting;
  /** The folder of the page's script and stylesheet. */
  assets: vscode.Uri;
}

/** A panel beside a document, which follows the active editor, its text, its grammar and its cursor. */
export class Panel {
  private static readonly open = new Map<View, Panel>();

  private document: vscode.TextDocument | undefined;
  private cursor: Position = { line: 0, character: 0 };
  /** Where the cursor was when the content was asked for. */
  private loadedAt: Position | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Counts refreshes, so that only the latest is shown. */
  private asked = 0;

  /** Shows a view of the editor's document, in the view's one panel. */
  static show(type: string, view: View, editor: vscode.TextEditor, services: Services): void {
    let panel = Panel.open.get(view);
    if (!panel) {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      const frame = vscode.window.createWebviewPanel(type, view.title, place, { enableFindWidget: true });
      panel = new Panel(view, frame, editor.document.uri, services);
    }
    panel.panel.reveal(undefined, true);
    panel.turnTo(editor);
  }

  /** Brings a view's panel back after the window is reloaded. */
  static serializer(view: View, services: Services): vscode.WebviewPanelSerializer<Saved | undefined> {
    return {
      deserializeWebviewPanel(frame, saved) {
        if (!saved || Panel.open.has(view)) {
          frame.dispose();
          return Promise.resolve();
        }
        const panel = new Panel(view, frame, vscode.Uri.parse(saved.uri), services);
        const editor = vscode.window.visibleTextEditors.find(({ document }) => panel.shows(document));
        if (editor) {
          panel.turnTo(editor);
        }
        return Promise.resolve();
      },
    };
  }

  private constructor(
    private readonly view: View,
    private readonly panel: vscode.WebviewPanel,
    private uri: vscode.Uri,
    private readonly services: Services,
  ) {
    Panel.open.set(view, this);
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [services.assets] };
    panel.webview.html = page(panel.webview, services.assets);

    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      services.server.onDidChange(() => this.refresh()),
      services.hosting.onDidChange(() => this.followEditor()),
      vscode.window.onDidChangeActiveTextEditor(() => this.followEditor()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.followCursor(textEditor)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.shows(document)) {
          this.refresh();
        }
      }),
    );
    panel.onDidDispose(() => {
      Panel.open.delete(view);
      listeners.dispose();
      clearTimeout(this.timer);
      this.asked++;
    });
  }

  private shows(document: vscode.TextDocument): boolean {
    return document.uri.toString() === this.uri.toString();
  }

  private turnTo(editor: vscode.TextEditor): void {
    this.document = editor.document;
    this.uri = editor.document.uri;
    this.cursor = cursorOf(editor);
    this.panel.title = `${this.view.title} of ${path.basename(editor.document.fileName)}`;
    this.refresh();
  }

  private followEditor(): void {
    const editor = vscode.window.activeTextEditor;
    if (!editor || this.shows(editor.document) || !this.services.server.attachments?.has(editor.document)) {
      return;
    }
    if (this.view.follows(editor.document, this.document)) {
      this.turnTo(editor);
    }
  }

  private followCursor(editor: vscode.TextEditor): void {
    if (!this.shows(editor.document)) {
      return;
    }
    this.cursor = cursorOf(editor);
    if (this.panel.active) {
      return; // the panel moved the cursor itself
    }
    if (this.view.dependsOnCursor?.(editor.document)) {
      this.refresh();
    } else {
      this.postCursor();
    }
  }

  private refresh(): void {
    clearTimeout(this.timer);
    const turn = ++this.asked;
    // A hidden panel loses its page, which says "ready" when it is back.
    if (this.panel.visible) {
      this.timer = setTimeout(() => void this.load(turn), debounceMs);
    }
  }

  private async load(turn: number): Promise<void> {
    const content = await this.content().catch((error: unknown): Content => ({ kind: "notice", text: messageOf(error) }));
    if (turn === this.asked) {
      this.post(content);
      this.postCursor();
    }
  }

  private async content(): Promise<Content> {
    // VS Code may have closed the document with its tab, or not yet opened it after a reload.
    if (!this.document || this.document.isClosed) {
      const document = await vscode.workspace.openTextDocument(this.uri);
      this.document = this.shows(document) ? document : this.document;
    }
    await this.services.hosting.settled();
    this.loadedAt = this.cursor;
    return this.view.load(this.services.server, { textDocument: { uri: this.uri.toString() }, cursor: this.cursor });
  }

  private async loadBranch(branch: Branch): Promise<void> {
    const turn = this.asked;
    const params = { textDocument: { uri: this.uri.toString() }, ...branch };
    const tree = await this.services.server.request("gzl/parseTree", params).catch(() => undefined);
    if (!tree) {
      this.refresh(); // the node is gone
    } else if (turn === this.asked) {
      this.post({ kind: "branch", branch, tree });
    }
  }

  private postCursor(): void {
    this.post({ kind: "cursor", uri: this.uri.toString(), position: this.cursor });
  }

  private post(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "ready":
        this.refresh();
        break;
      case "select":
        await this.select(message.uri ?? this.uri.toString(), message.range, message.focus);
        break;
      case "more":
        await this.loadBranch(message.branch);
        break;
      case "expand":
        if (this.loadedAt?.line !== message.position.line || this.loadedAt.character !== message.position.character) {
          this.cursor = message.position;
          this.refresh();
        }
    }
  }

  private async select(uri: string, { start, end }: Range, focus: boolean): Promise<void> {
    const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
    const other = vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn !== this.panel.viewColumn);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: (shown ?? other)?.viewColumn ?? vscode.ViewColumn.Beside,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
      preserveFocus: !focus,
    });
  }
}

function cursorOf(editor: vscode.TextEditor): Position {
  const { line, character } = editor.selection.start;
  return { line, character };
}

/** The page holds no text of the user's. It can run our one script, and load nothing but our stylesheet. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomBytes(16).toString("base64");
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<link rel="stylesheet" nonce="${nonce}" href="${asset("page.css")}">
</head>
<body><main></main><script nonce="${nonce}" src="${asset("page.js")}"></script></body>
</html>`;
}
