import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { isHostedId } from "./language-ids";
import type { Hosting } from "./hosting";
import type { Status } from "./protocol";
import type { Server } from "./server";

type Look = Pick<vscode.StatusBarItem, "text" | "tooltip" | "command">;

const coloursSetting = "semanticHighlighting.enabled";

/** Shows the state of the active grammar, or of the grammar that colours the active file. */
export function showStatus(server: Server, hosting: Hosting): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  item.name = "gzl";
  let asked = 0;
  /** The documents whose colours VS Code has asked for in this theme. Nothing else tells whether a theme shows them. */
  let coloured = new WeakSet<vscode.TextDocument>();

  function showsColours(document: vscode.TextDocument): boolean {
    const setting = vscode.workspace.getConfiguration("editor", document).get(coloursSetting);
    return typeof setting === "boolean" ? setting : coloured.has(document);
  }

  async function update(): Promise<void> {
    const turn = ++asked;
    const document = vscode.window.activeTextEditor?.document;
    const look = document && (await lookFor(server, document, showsColours(document)));
    if (turn !== asked) {
      return;
    }
    if (look) {
      Object.assign(item, look).show();
    } else {
      item.hide();
    }
  }

  void update();
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    hosting.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(`editor.${coloursSetting}`) && update()),
    vscode.window.onDidChangeActiveColorTheme(() => {
      coloured = new WeakSet();
      void update();
    }),
    server.onDidColour((document) => {
      if (!coloured.has(document)) {
        coloured.add(document);
        void update();
      }
    }),
  );
}

async function lookFor(server: Server, document: vscode.TextDocument, coloured: boolean): Promise<Look | undefined> {
  const isGrammar = document.languageId === "gzl";
  const status = await statusOf(server, document);
  if (status && !coloured && !isGrammar) {
    return {
      text: `$(eye-closed) ${status.language ?? "gzl"}: no colours`,
      tooltip: `VS Code is not showing semantic colours here. Turn on editor.${coloursSetting}.`,
      command: { title: "Open the setting", command: "workbench.action.openSettings", arguments: [`editor.${coloursSetting}`] },
    };
  }
  if (status) {
    const command = !isGrammar ? "gzl.openGrammar" : status.errors > 0 ? "workbench.actions.view.problems" : "gzl.showLookahead";
    const tooltip = status.stale ? "The grammar's last good version is colouring its files" : "The state of the gzl grammar";
    return { text: describe(status), tooltip, command };
  }
  if (server.state !== State.Running && server.state !== State.Starting && (isGrammar || isHostedId(document.languageId))) {
    return { text: "$(error) gzl: stopped", tooltip: "Show the log", command: "gzl.showLog" };
  }
  return undefined;
}

/** Gives null if no grammar claims the document or the server is not running. */
export async function statusOf(server: Server, document: vscode.TextDocument): Promise<Status | null> {
  if (!server.attachments?.has(document)) {
    return null;
  }
  return server.request("gzl/status", { textDocument: { uri: document.uri.toString() } }).catch(() => null);
}

function describe({ state, language, errors, warnings, class: cost }: Status): string {
  const name = language ?? "gzl";
  if (state === "compiling" || state === "checking") {
    return `$(sync~spin) ${name}: ${state}`;
  }
  if (errors > 0) {
    return `$(error) ${name}: ${errors} ${errors === 1 ? "error" : "errors"}`;
  }
  return `${warnings > 0 ? "$(warning)" : "$(check)"} ${name}${cost ? `: ${cost}` : ""}`;
}
