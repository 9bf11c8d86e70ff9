// A theme that does not ask for semantic tokens would leave a user's language grey. So plain-text
// files that a grammar claims are moved to a language whose defaults turn semantic tokens on.
import * as vscode from "vscode";
import type { Server } from "./server";

export const hostedLanguage = "gzl-hosted";

export function hostFiles(server: Server): vscode.Disposable {
  // Changing a document's language opens it again. One that we moved and that
  // comes back as plain text was moved back by the user, and is left alone.
  const moved = new WeakSet<vscode.TextDocument>();

  function place(document: vscode.TextDocument): void {
    if (document.uri.scheme !== "file") {
      return;
    }
    const claimed = server.languages.some(
      ({ enabled, globs }) => enabled && globs.some((pattern) => vscode.languages.match({ pattern }, document) > 0),
    );
    if (claimed && document.languageId === "plaintext" && !moved.has(document)) {
      moved.add(document);
      void vscode.languages.setTextDocumentLanguage(document, hostedLanguage);
    } else if (!claimed && moved.delete(document) && document.languageId === hostedLanguage) {
      void vscode.languages.setTextDocumentLanguage(document, "plaintext");
    }
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(place),
    server.onDidChange(() => vscode.workspace.textDocuments.forEach(place)),
  );
}
