import type { FromPage, Saved } from "../messages";
import type { Branch, ParseTree, Position } from "../protocol";

const host = acquireVsCodeApi<Saved>();

export function send(message: FromPage): void {
  host.postMessage(message);
}

export function save(state: Saved): void {
  host.setState(state);
}

/** What a panel shows. */
export interface Display {
  nodes: Node[];
  /** Marks the place of the editor's cursor. */
  follow?(uri: string, position: Position): void;
  /** Adds the children that it asked for. */
  graft?(branch: Branch, tree: ParseTree): void;
}

/** Makes an element. Strings among the children become text, never markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function before(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

/** Makes one element the current one, and scrolls to it. */
export function markCurrent(current: HTMLElement | undefined): void {
  document.querySelector(".current")?.classList.remove("current");
  current?.classList.add("current");
  current?.scrollIntoView({ block: "nearest" });
}
