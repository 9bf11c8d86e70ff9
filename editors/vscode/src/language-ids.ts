// VS Code keeps comments, brackets and indentation by language id, and no id can be made at run time.
// So package.json declares some spare ids, and each hosted language borrows one while its files are open.
import * as vscode from "vscode";
import { configurationOf } from "./editing";
import type { Editing, Language } from "./protocol";

const spareIds = ["gzl-hosted", ...Array.from({ length: 11 }, (_, index) => `gzl-hosted-${index + 2}`)];

/** For the languages that find no spare id. It has colours, and no rules for editing. */
const plainId = "gzl-hosted-plain";

export function isHostedId(id: string): boolean {
  return id === plainId || spareIds.includes(id);
}

/** Two grammars may have one name. */
function keyOf({ name, grammar }: Language): string {
  return grammar ?? name;
}

export class LanguageIds implements vscode.Disposable {
  /** The borrowed ids, by the key of the language. */
  private readonly borrowed = new Map<string, string>();
  private readonly configured = new Map<string, { editing: string; registration: vscode.Disposable }>();

  /** Takes back the ids of all languages but these. */
  keep(languages: Language[]): void {
    const keys = new Set(languages.map(keyOf));
    for (const key of this.borrowed.keys()) {
      if (!keys.has(key)) {
        this.borrowed.delete(key);
      }
    }
  }

  /** Returns the id for a language's files, with its rules in force. A package declares an id of its own. */
  idOf(language: Language, declared: string[]): string {
    const id = language.origin === "package" && declared.includes(language.name) ? language.name : this.borrow(keyOf(language));
    if (id !== plainId) {
      this.configure(id, language.editing ?? {});
    }
    return id;
  }

  dispose(): void {
    for (const { registration } of this.configured.values()) {
      registration.dispose();
    }
  }

  private borrow(key: string): string {
    const taken = new Set(this.borrowed.values());
    const id = this.borrowed.get(key) ?? spareIds.find((spare) => !taken.has(spare));
    if (id) {
      this.borrowed.set(key, id);
    }
    return id ?? plainId;
  }

  private configure(id: string, rules: Editing): void {
    const editing = JSON.stringify(rules);
    const old = this.configured.get(id);
    if (old?.editing !== editing) {
      old?.registration.dispose();
      this.configured.set(id, { editing, registration: vscode.languages.setLanguageConfiguration(id, configurationOf(rules)) });
    }
  }
}
