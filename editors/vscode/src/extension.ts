import * as vscode from "vscode";
import { Hosting } from "./hosting";
import { Panel } from "./panel";
import { Server } from "./server";
import { newLanguage, putOnTerminalPath } from "./starting";
import { showStatus, statusOf } from "./status";
import { views } from "./views";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context.extensionPath));
  const hosting = new Hosting(server);
  const services = { server, hosting, assets: vscode.Uri.joinPath(context.extensionUri, "dist") };
  void server.restart();
  context.subscriptions.push(
    server.log,
    hosting,
    showStatus(server, hosting),
    putOnTerminalPath(server, context.environmentVariableCollection),
    vscode.extensions.onDidChange(() => server.sendSettings()),
    vscode.workspace.onDidChangeConfiguration((change) => server.reconfigure(change)),
    // Trust decides what a relative gzl.server.path means.
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.commands.registerCommand("gzl.newLanguage", () => newLanguage(server, context.extensionPath)),
    vscode.commands.registerCommand("gzl.restart", () => server.restart()),
    vscode.commands.registerCommand("gzl.showLog", () => server.log.show()),
    editorCommand("gzl.openGrammar", (editor) => openGrammar(server, editor.document)),
    ...Object.entries(views).flatMap(([command, view]) => [
      editorCommand(command, (editor) => Panel.show(command, view, editor, services)),
      vscode.window.registerWebviewPanelSerializer(command, Panel.serializer(view, services)),
    ]),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Registers a command that acts on the editor whose title bar it was run from, or else on the active one. */
function editorCommand(command: string, run: (editor: vscode.TextEditor) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(command, (uri?: vscode.Uri) => {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const editor = [activeTextEditor, ...visibleTextEditors].find(
      (candidate) => candidate && (!uri || candidate.document.uri.toString() === uri.toString()),
    );
    return editor ? run(editor) : void vscode.window.showInformationMessage("Open a grammar, or a file of its language, first.");
  });
}

async function openGrammar(server: Server, document: vscode.TextDocument): Promise<void> {
  const status = await statusOf(server, document);
  if (status?.grammar) {
    await vscode.window.showTextDocument(vscode.Uri.parse(status.grammar));
  } else {
    void vscode.window.showInformationMessage(status ? "This file's grammar is built into gzl." : "No grammar claims this file.");
  }
}
