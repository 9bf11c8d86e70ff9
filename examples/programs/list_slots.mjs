// List the text of every child in a slot, from the JSON tree: list_slots.mjs SLOT FILE
import { execFileSync } from "node:child_process";

const [slot, file] = process.argv.slice(2);
const output = execFileSync("gzl", ["parse", "--format", "json", "--", file], { maxBuffer: Infinity });

const textOf = (node) => node.text ?? node.children.map(textOf).join("");

function visit(node) {
  for (const child of node.children ?? []) {
    if (child.slot === slot) console.log(`${node.label ?? node.rule}: ${textOf(child)}`);
    visit(child);
  }
}

visit(JSON.parse(output));
