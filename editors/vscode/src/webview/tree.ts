// A parse tree as a list of rows, worked by mouse or keyboard like VS Code's own trees.
import type { ParseTree, Position, TreeNode } from "../protocol";
import { before, type Display, element, markCurrent, send } from "./dom";

interface Item {
  node: TreeNode;
  /** Holds the row, and then the items of the children. */
  box: HTMLElement;
  row: HTMLElement;
  parent?: Item;
}

export function treeDisplay({ root, stale }: ParseTree): Display {
  const view = new TreeView(root);
  const warning = element("p", "warning", "The grammar has errors; this is its last good version.");
  return { nodes: stale ? [warning, view.list] : [view.list], follow: (_, position) => view.follow(position) };
}

class TreeView {
  readonly list = element("div", "tree");
  /** In document order. */
  private readonly items: Item[] = [];
  private current: Item | undefined;

  constructor(root: TreeNode) {
    this.list.role = "tree";
    this.list.ariaLabel = "Parse tree";
    this.list.tabIndex = 0;
    this.list.append(this.add(root, undefined));
    this.list.addEventListener("keydown", (event) => this.press(event));
  }

  follow(position: Position): void {
    const item = this.items.findLast(({ node: { range } }) => !before(position, range.start) && before(position, range.end));
    for (let above = item?.parent; above; above = above.parent) {
      above.box.ariaExpanded = "true";
    }
    this.mark(item);
    if (item?.node.omitted) {
      send({ kind: "expand", position });
    }
  }

  private add(node: TreeNode, parent: Item | undefined): HTMLElement {
    const twisty = element("span", "twisty");
    const row = element("div", "row", twisty, ...describe(node));
    const item = { node, box: element("div", "item", row), row, parent };
    item.box.role = "treeitem";
    item.box.id = `node-${this.items.length}`;
    this.items.push(item);
    row.addEventListener("click", () => this.choose(item, false));
    row.addEventListener("dblclick", () => this.choose(item, true));
    if (node.children?.length) {
      const group = element("div", "group", ...node.children.map((child) => this.add(child, item)));
      group.role = "group";
      item.box.append(group);
      item.box.ariaExpanded = "true";
      twisty.addEventListener("click", () => (item.box.ariaExpanded = String(item.box.ariaExpanded === "false")));
    }
    return item.box;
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
    send({ kind: "select", range: item.node.range, focus });
    if (item.node.omitted && !item.node.children?.length) {
      send({ kind: "expand", position: item.node.range.start });
    }
  }

  private press(event: KeyboardEvent): void {
    const { current } = this;
    const step = (by: number) => {
      const shown = this.items.filter(({ row }) => row.checkVisibility());
      this.choose(shown[current ? shown.indexOf(current) + by : 0], false);
    };
    if (event.key === "ArrowLeft" && current?.box.ariaExpanded === "true") {
      current.box.ariaExpanded = "false";
    } else if (event.key === "ArrowLeft") {
      this.choose(current?.parent, false);
    } else if (event.key === "ArrowRight" && current?.box.ariaExpanded === "false") {
      current.box.ariaExpanded = "true";
    } else if (event.key === "ArrowRight" || event.key === "ArrowDown") {
      step(1);
    } else if (event.key === "ArrowUp") {
      step(-1);
    } else if (event.key === "Enter") {
      this.choose(current, true);
    } else {
      return;
    }
    event.preventDefault();
  }
}

function describe({ kind, name, slot, text, omitted }: TreeNode): HTMLElement[] {
  const parts = slot ? [element("span", "note", `${slot}: `)] : [];
  const quoted = JSON.stringify(text ?? "");
  if (kind === "rule") {
    parts.push(element("span", "rule", name));
  } else if (kind === "missing" || kind === "skipped") {
    parts.push(element("span", "fault", `${kind} ${kind === "missing" ? name : quoted}`));
  } else {
    parts.push(element("span", "token", name === quoted ? "" : `${name} `), element("span", "literal", quoted));
  }
  return omitted ? [...parts, element("span", "note", ` … ${omitted} more`)] : parts;
}
