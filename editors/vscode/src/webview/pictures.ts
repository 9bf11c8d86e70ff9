// Displays made of the server's SVG.
import type { Ambiguity, Diagram, Location } from "../protocol";
import { before, type Display, element, markCurrent, send } from "./dom";

/** A picture shrinks this far to fit its panel, and then scrolls. */
const minScale = 0.75;

export function ambiguitiesDisplay(ambiguities: Ambiguity[]): Display {
  const nodes = ambiguities.map(({ location, message, example, trees }) =>
    element(
      "section",
      "",
      heading(message, location),
      element("p", "note", "This text has two parses:"),
      element("pre", "example", example),
      element("div", "rivals", ...trees.map(({ svg, caption }) => picture(svg, caption))),
    ),
  );
  return { nodes };
}

export function diagramsDisplay(diagrams: Diagram[]): Display {
  const sections = diagrams.map((diagram) => {
    const title = heading(diagram.rule, diagram.location);
    if (diagram.class) {
      title.append(element("span", "note", ` line ${diagram.location.range.start.line + 1}, ${diagram.class}`));
    }
    const section = element("section", "", title, picture(diagram.svg));
    section.id = diagram.anchor ?? "";
    return { diagram, section };
  });
  return {
    nodes: sections.map(({ section }) => section),
    follow(uri, position) {
      let nearest: (typeof sections)[number] | undefined;
      for (const entry of sections) {
        const { uri: file, range } = entry.diagram.location;
        const nearer = !nearest || before(nearest.diagram.location.range.start, range.start);
        if (file === uri && !before(position, range.start) && nearer) {
          nearest = entry;
        }
      }
      markCurrent(nearest?.section);
    },
  };
}

/** A heading that goes to its place in the grammar. */
function heading(text: string, { uri, range }: Location): HTMLElement {
  const button = element("button", "", text);
  button.addEventListener("click", () => send({ kind: "select", uri, range, focus: true }));
  return element("h2", "", button);
}

function picture(svg: string, caption?: string): HTMLElement {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const figure = element("figure", "", drawing);
  if (caption) {
    figure.prepend(element("figcaption", "", caption));
  }
  drawing.style.minWidth = `${minScale * Number(drawing.getAttribute("width"))}px`;
  figure.addEventListener("click", (event) => {
    const anchor = (event.target as Element).closest("a")?.getAttribute("href");
    if (anchor) {
      event.preventDefault();
      event.stopPropagation(); // VS Code would try to open the link itself
      markCurrent(document.getElementById(anchor.slice(1)) ?? undefined);
    }
  });
  return figure;
}
