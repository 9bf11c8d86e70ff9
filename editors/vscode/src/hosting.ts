// Asks the server which open documents a grammar claims, attaches them, and gives each the right language id.
// In an id of ours semantic colours are on in every theme, and no other language's colours show through.
import * as vscode from "vscode";
import { isHostedId, LanguageIds } from "./language-ids";
import type { Language } from "./protocol";
import { messageOf, type Server } from "./server";

/** No claim by first line reads further, and a minified file's first line is all of it. */
const firstLineLength = 1000;

export class Hosting implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when documents may have been attached or detached. */
  readonly onDidChange = this.changed.event;
  private readonly ids = new LanguageIds();
  /** A document that is no longer in the id that we gave it was moved by the user, and is left alone. */
  private readonly moves = new WeakMap<vscode.TextDocument, { from: string; to: string }>();
  private readonly firstLines = new WeakMap<vscode.TextDocument, string>();
  private readonly listeners: vscode.Disposable;
  /** Passes run one after another, and at most one waits. */
  private passes = Promise.resolve();
  private waiting = false;

  constructor(private readonly server: Server) {
    this.listeners = vscode.Disposable.from(
      server.onDidChange(() => this.schedule()),
      vscode.workspace.onDidOpenTextDocument((document) => isServable(document) && this.schedule()),
      vscode.workspace.onDidCloseTextDocument((document) => server.attachments?.has(document) && this.schedule()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isServable(document) && this.firstLines.get(document) !== firstLineOf(document)) {
          this.schedule();
        }
      }),
    );
  }

  /** Resolves when the documents that are open now have been attached. */
  settled(): Promise<void> {
    return this.passes;
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.ids, this.changed).dispose();
  }

  private schedule(): void {
    if (this.waiting) {
      return;
    }
    this.waiting = true;
    this.passes = this.passes.then(async () => {
      await this.server.started();
      this.waiting = false;
      await this.pass().catch((error: unknown) => this.server.log.warn(`Cannot attach files: ${messageOf(error)}`));
      this.changed.fire();
    });
  }

  private async pass(): Promise<void> {
    const { attachments } = this.server;
    if (!attachments) {
      return;
    }
    const open = vscode.workspace.textDocuments.filter(isServable);
    open.forEach((document) => this.firstLines.set(document, firstLineOf(document)));
    // These need not wait for the scan of the workspace.
    const own = open.filter(({ languageId }) => languageId === "gzl" || languageId === "gzltest");
    own.forEach((document) => attachments.add(document));

    const claims = await this.claim(open.filter((document) => !own.includes(document)));
    if (attachments !== this.server.attachments) {
      return;
    }
    const languages = new Map([...claims].filter((claim): claim is [vscode.TextDocument, Language] => claim[1] !== undefined));
    this.ids.keep([...languages.values()]);
    const declared = await vscode.languages.getLanguages();
    await Promise.allSettled([...claims].map(([document, language]) => this.place(document, language, declared)));
    if (attachments === this.server.attachments) {
      attachments.set([...own, ...languages.keys()].filter(({ isClosed }) => !isClosed));
    }
  }

  /** Finds the language of each document. One with no path goes by its language id. */
  private async claim(documents: vscode.TextDocument[]): Promise<Map<vscode.TextDocument, Language | undefined>> {
    const files = documents.filter(({ uri }) => uri.scheme === "file");
    const asked = files.map((document) => ({ uri: document.uri.toString(), firstLine: firstLineOf(document) }));
    const answers = await this.server.request("gzl/claims", { documents: asked });
    const claims = new Map(files.map((document, index) => [document, answers[index] ?? undefined]));
    for (const document of documents.filter((candidate) => !claims.has(candidate))) {
      claims.set(document, this.server.languages.find(({ name, enabled }) => enabled && name === document.languageId));
    }
    return claims;
  }

  private async place(document: vscode.TextDocument, language: Language | undefined, declared: string[]): Promise<void> {
    const move = this.moves.get(document);
    if (move && move.to !== document.languageId) {
      return;
    }
    // A window that is reloaded may restore an id of ours.
    const from = move?.from ?? (isHostedId(document.languageId) ? "plaintext" : document.languageId);
    const hosted = language && !keepsLanguage(document, from, language);
    const to = hosted ? this.ids.idOf(language, declared) : from;
    if (to === document.languageId) {
      return;
    }
    if (hosted) {
      this.moves.set(document, { from, to });
    } else {
      this.moves.delete(document);
    }
    // The change closes and opens the document, and the client library loses track of one that is detached meanwhile.
    this.server.attachments?.remove(document.uri.toString());
    await vscode.languages.setTextDocumentLanguage(document, to);
  }
}

/** Other schemes, such as the old side of a diff, have no folder in which to find a grammar or its imports. */
function isServable({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" || uri.scheme === "untitled";
}

function firstLineOf(document: vscode.TextDocument): string {
  return document.lineAt(0).text.slice(0, firstLineLength);
}

/** Whether a claimed file stays in VS Code's own language for it, so that the extensions of that language go on working. */
function keepsLanguage(document: vscode.TextDocument, id: string, language: Language): boolean {
  if (id === "plaintext" || (language.origin === "package" && id === language.name)) {
    return false;
  }
  const associations = vscode.workspace.getConfiguration("files").get<Record<string, string>>("associations", {});
  const chosenByUser = Object.entries(associations).some(
    ([glob, chosen]) => chosen === id && vscode.languages.match({ pattern: glob.includes("/") ? glob : `**/${glob}` }, document) > 0,
  );
  return chosenByUser || language.origin === "bundled" || id === language.name;
}
