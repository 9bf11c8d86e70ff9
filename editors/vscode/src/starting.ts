// What a newcomer needs who has installed nothing but the extension.
import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { messageOf, type Server } from "./server";

/** Lets the editor's terminals find gzl. One that the user installed comes first. */
export function putOnTerminalPath(server: Server, variables: vscode.EnvironmentVariableCollection): vscode.Disposable {
  let added: string | undefined;
  function update(): void {
    const program = server.program();
    if (program === added) {
      return;
    }
    added = program;
    variables.description = "Puts gzl on PATH";
    if (path.isAbsolute(program)) {
      // A login shell may set PATH afresh, so it is added after the shell's own start too.
      variables.append("PATH", path.delimiter + path.dirname(program), { applyAtProcessCreation: true, applyAtShellIntegration: true });
    } else {
      variables.clear();
    }
  }
  update();
  return server.onDidChange(update);
}

/** Runs `gzl init`, and opens the grammar beside its sample. */
export async function newLanguage(server: Server, extensionPath: string): Promise<void> {
  const folder = await chooseFolder();
  if (!folder) {
    return;
  }
  const name = await vscode.window.showInputBox({
    title: "New Language",
    prompt: "Its name, which is also the extension of its files",
    placeHolder: "calc",
    validateInput: (text) => (/^\p{L}[\p{L}\d_]*$/u.test(text) ? undefined : "Use letters, digits and _, starting with a letter."),
  });
  if (!name) {
    return;
  }
  try {
    // Not in the folder: Windows looks for a program in the working directory first.
    await promisify(execFile)(server.program(), ["init", path.join(folder.fsPath, name)], { cwd: extensionPath });
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim() ?? "";
    void vscode.window.showErrorMessage(said === "" ? messageOf(error) : said);
    return;
  }
  await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, `${name}.gzl`), { preview: false });
  const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
  await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, `sample.${name}`), beside);
}

async function chooseFolder(): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    const chosen = await vscode.window.showOpenDialog({ title: "A folder for the language", canSelectFiles: false, canSelectFolders: true });
    return chosen?.[0];
  }
  const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
  return folder?.uri;
}
