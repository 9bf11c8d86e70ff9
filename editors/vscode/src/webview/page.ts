// The script of every panel.
import type { Content, ToPage } from "../messages";
import { type Display, element, save, send } from "./dom";
import { ambiguitiesDisplay, diagramsDisplay } from "./pictures";
import { treeDisplay } from "./tree";

let display: Display | undefined;
let shown = "";

function displayOf(content: Content): Display {
  switch (content.kind) {
    case "tree":
      return treeDisplay(content.tree);
    case "ambiguities":
      return ambiguitiesDisplay(content.ambiguities);
    case "diagrams":
      return diagramsDisplay(content.diagrams);
    case "notice":
      return { nodes: [element("p", "note", content.text)] };
  }
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "cursor") {
    save({ uri: data.uri });
    display?.follow?.(data.uri, data.position);
    return;
  }
  if (data.kind === "branch") {
    display?.graft?.(data.branch, data.tree);
    return;
  }
  // Drawing the same content again would undo the user's folds.
  const content = JSON.stringify(data);
  if (content !== shown) {
    shown = content;
    const hadFocus = document.activeElement !== document.body;
    display = displayOf(data);
    document.querySelector("main")?.replaceChildren(...display.nodes);
    if (hadFocus && document.hasFocus()) {
      document.querySelector<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    }
  }
});

send({ kind: "ready" });
