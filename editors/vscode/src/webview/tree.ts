// A parse tree as a list of rows, worked by mouse or keyboard like VS Code's own trees.
import type { Branch, ParseTree, Position, Range, TreeNode } from "../protocol";
import { before, type Display, element, markCurrent, send } from "./dom";

interface Item {
  range: Range;
  /** Holds the row, and then the items of the children. */
  box: HTMLElement;
  row: HTMLElement;
  parent?: Item;
  /** Set on a row that stands for children that were left out. */
  more?: Branch;
}

export function treeDisplay({ root, stale, version }: ParseTree): Display {
  const view = new TreeView(root);
  const warning = element("p", "warning", "The grammar has errors; this is its last good version.");
  return {
    nodes: stale ? [warning, view.list] : [view.list],
    follow: (_, position) => view.follow(position),
    graft: (branch, tree) => tree.version === version && view.graft(branch, tree.root),
  };
}

class TreeView {
  readonly list = element("div", "tree");
  /** In document order. */
  private items: Item[] = [];
  private current: Item | undefined;
  /** The nodes that the user folded. */
  private readonly folded = new Set<string>();

  constructor(private readonly root: TreeNode) {
    this.list.role = "tree";
    this.list.ariaLabel = "Parse tree";
    this.list.tabIndex = 0;
    this.list.addEventListener("keydown", (event) => this.press(event));
    this.draw();
  }

  follow(position: Position): void {
    const started = this.items.filter(({ range }) => !before(position, range.start));
    const nearest = started.at(-1) ?? this.items[1];
    if (nearest?.more) {
      send({ kind: "expand", position });
    }
    // No node holds the end of the text.
    const item = started.findLast(({ range }) => before(position, range.end)) ?? nearest;
    for (let above = item?.parent; above; above = above.parent) {
      this.fold(above, false);
    }
    this.mark(item);
  }

  /** Adds to a node the children that the server now gave for it. */
  graft({ path }: Branch, given: TreeNode): void {
    let node: TreeNode | undefined = this.root;
    for (const index of path) {
      node = node?.children?.[index - (node.omittedBefore ?? 0)];
    }
    const added = given.children ?? [];
    if (!node || added.length === 0) {
      return;
    }
    const had = node.children ?? [];
    const hadFrom = node.omittedBefore ?? 0;
    const addedFrom = given.omittedBefore ?? 0;
    if (had.length === 0 || addedFrom + added.length === hadFrom) {
      node.children = [...added, ...had];
      node.omittedBefore = addedFrom;
    } else if (addedFrom === hadFrom + had.length) {
      node.children = [...had, ...added];
    } else {
      return; // the row was chosen twice
    }
    node.omitted = (node.omitted ?? 0) - added.length;
    this.draw();
    const touching = addedFrom < hadFrom ? addedFrom + added.length - 1 : addedFrom;
    this.mark(this.items.find(({ box }) => box.id === idOf([...path, touching])));
  }

  private draw(): void {
    this.items = [];
    this.list.replaceChildren(this.addNode(this.root, [], undefined).box);
  }

  private addRow(id: string, label: HTMLElement[], fields: Pick<Item, "range" | "parent" | "more">): Item {
    const row = element("div", "row", element("span", "twisty"), ...label);
    const item = { ...fields, box: element("div", "item", row), row };
    item.box.role = "treeitem";
    item.box.id = id;
    this.items.push(item);
    row.addEventListener("click", () => this.choose(item, false));
    row.addEventListener("dblclick", () => this.choose(item, true));
    return item;
  }

  private addNode(node: TreeNode, path: number[], parent: Item | undefined): Item {
    const item = this.addRow(idOf(path), describe(node), { range: node.range, parent });
    const { children = [], omitted = 0, omittedBefore = 0, range } = node;
    const group = element("div", "group");
    const addMore = (from: number, to: number, start: Position, end: Position, around?: Position) => {
      const more = { path, children: { from, to }, around };
      const label = element("span", "more", `… ${to - from} more`);
      group.append(this.addRow(`${idOf(path)}-more-${from}`, [label], { range: { start, end }, parent: item, more }).box);
    };
    if (omittedBefore > 0) {
      const end = children[0]?.range.start ?? range.end;
      addMore(0, omittedBefore, range.start, end, end);
    }
    children.forEach((child, index) => group.append(this.addNode(child, [...path, omittedBefore + index], item).box));
    if (omitted > omittedBefore) {
      addMore(omittedBefore + children.length, omitted + children.length, children.at(-1)?.range.end ?? range.start, range.end);
    }
    if (group.hasChildNodes()) {
      group.role = "group";
      item.box.append(group);
      this.fold(item, this.folded.has(item.box.id));
      item.row.firstChild?.addEventListener("click", () => this.fold(item, item.box.ariaExpanded === "true"));
    }
    return item;
  }

  private fold({ box }: Item, folded: boolean): void {
    box.ariaExpanded = String(!folded);
    if (folded) {
      this.folded.add(box.id);
    } else {
      this.folded.delete(box.id);
    }
  }

  private mark(item: Item | undefined): void {
    this.current = item;
    this.list.setAttribute("aria-activedescendant", item?.box.id ?? "");
    markCurrent(item?.row);
  }

  private choose(item: Item | undefined, focus: boolean): void {
    if (!item) {
      return;
    }
    this.mark(item);
    send(item.more ? { kind: "more", branch: item.more } : { kind: "select", range: item.range, focus });
  }

  /** Moves the editor's cursor, and shows the part of the tree around it. */
  private goTo(position: Position): void {
    send({ kind: "select", range: { start: position, end: position }, focus: false });
    this.follow(position);
  }

  private press(event: KeyboardEvent): void {
    const { current } = this;
    const step = (by: number) => {
      const shown = this.items.filter(({ row }) => row.checkVisibility());
      this.choose(shown[current ? shown.indexOf(current) + by : 0], false);
    };
    if (event.key === "ArrowLeft" && current?.box.ariaExpanded === "true") {
      this.fold(current, true);
    } else if (event.key === "ArrowLeft") {
      this.choose(current?.parent, false);
    } else if (event.key === "ArrowRight" && current?.box.ariaExpanded === "false") {
      this.fold(current, false);
    } else if (event.key === "ArrowRight" || event.key === "ArrowDown") {
      step(1);
    } else if (event.key === "ArrowUp") {
      step(-1);
    } else if (event.key === "Home") {
      this.goTo(this.root.range.start);
    } else if (event.key === "End") {
      this.goTo(this.root.range.end);
    } else if (event.key === "Enter") {
      this.choose(current, true);
    } else {
      return;
    }
    event.preventDefault();
  }
}

function idOf(path: number[]): string {
  return ["node", ...path].join("-");
}

function describe({ kind, name, slot, text, language }: TreeNode): HTMLElement[] {
  const parts = slot ? [element("span", "note", `${slot}: `)] : [];
  const quoted = JSON.stringify(text ?? "");
  if (kind === "rule") {
    parts.push(element("span", "rule", name));
  } else if (kind === "missing" || kind === "skipped") {
    parts.push(element("span", "fault", `${kind} ${kind === "missing" ? name : quoted}`));
  } else {
    parts.push(element("span", "token", name === quoted ? "" : `${name} `), element("span", "literal", quoted));
  }
  return language ? [...parts, element("span", "note", ` (${language})`)] : parts;
}
