// Finds the extensions that `gzl package` wrote.
import * as path from "node:path";
import * as vscode from "vscode";

interface Manifest {
  contributes?: { gzlGrammars?: unknown };
}

/** The folders of compiled grammars that installed extensions contribute. */
export function packageFolders(): string[] {
  return vscode.extensions.all.flatMap(({ extensionPath, packageJSON }) => {
    const folder = (packageJSON as Manifest).contributes?.gzlGrammars;
    return typeof folder === "string" ? [path.join(extensionPath, folder)] : [];
  });
}
