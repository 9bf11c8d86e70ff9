import { randomBytes } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Content, FromPage, ToPage } from "./messages";
import type { Position, Range } from "./protocol";
import { messageOf, type Server } from "./server";
import type { Subject, View } from "./views";

/** How long changes must pause before a panel asks the server again. */
const debounceMs = 60;

/** A panel beside a document, which follows the document, its grammar and the cursor. */
export class Panel {
  private static readonly open = new Map<View, Panel>();

  private readonly panel: vscode.WebviewPanel;
  private subject: Subject;
  private timer: NodeJS.Timeout | undefined;
  /** Counts refreshes, so that only the latest is shown. */
  private asked = 0;

  /** Shows a view of the editor's document, in the view's one panel. */
  static show(view: View, editor: vscode.TextEditor, server: Server, extension: vscode.Uri): void {
    const panel = Panel.open.get(view) ?? new Panel(view, editor, server, vscode.Uri.joinPath(extension, "dist"));
    Panel.open.set(view, panel);
    panel.subject = subjectOf(editor);
    panel.panel.title = `${view.title} of ${path.basename(editor.document.fileName)}`;
    panel.panel.reveal(undefined, true);
    panel.refresh();
  }

  private constructor(
    private readonly view: View,
    editor: vscode.TextEditor,
    private readonly server: Server,
    assets: vscode.Uri,
  ) {
    this.subject = subjectOf(editor);
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [assets] };
    this.panel = vscode.window.createWebviewPanel("gzl.panel", view.title, place, options);
    this.panel.webview.html = page(this.panel.webview, assets);

    const listeners = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      server.onDidChange(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.shows(document)) {
          this.refresh();
        }
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    );
    this.panel.onDidDispose(() => {
      Panel.open.delete(view);
      listeners.dispose();
      clearTimeout(this.timer);
      this.asked++;
    });
  }

  private shows(document: vscode.TextDocument): boolean {
    return document.uri.toString() === this.subject.textDocument.uri;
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
    const content = await this.view
      .load(this.server, this.subject)
      .catch((error: unknown): Content => ({ kind: "notice", text: messageOf(error) }));
    if (turn === this.asked) {
      this.post(content);
      this.postCursor();
    }
  }

  private follow(editor: vscode.TextEditor): void {
    if (!this.shows(editor.document)) {
      return;
    }
    this.subject.cursor = cursorOf(editor);
    if (this.panel.active) {
      return; // the panel moved the cursor itself
    }
    if (this.view.followsCursor) {
      this.refresh();
    } else {
      this.postCursor();
    }
  }

  private postCursor(): void {
    this.post({ kind: "cursor", uri: this.subject.textDocument.uri, position: this.subject.cursor });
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
        await this.select(message.uri ?? this.subject.textDocument.uri, message.range, message.focus);
        break;
      case "expand": {
        const { focus } = this.subject;
        if (focus?.line !== message.position.line || focus.character !== message.position.character) {
          this.subject.focus = message.position;
          this.refresh();
        }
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

function subjectOf(editor: vscode.TextEditor): Subject {
  return { textDocument: { uri: editor.document.uri.toString() }, cursor: cursorOf(editor) };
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
