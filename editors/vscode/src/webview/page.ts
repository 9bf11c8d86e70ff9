// The script of every panel.
import type { Content, ToPage } from "../messages";
import { type Display, element, send } from "./dom";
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
    display?.follow?.(data.uri, data.position);
    return;
  }
  // Drawing the same content again would undo the user's folds.
  const content = JSON.stringify(data);
  if (content !== shown) {
    shown = content;
    display = displayOf(data);
    document.querySelector("main")?.replaceChildren(...display.nodes);
  }
});

send({ kind: "ready" });
