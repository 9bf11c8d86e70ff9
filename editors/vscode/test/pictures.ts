// Takes the pictures of the manual again: `npm run pictures`.
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../scripts/bundle";
import { Editor, fixture } from "./editor";

const docs = path.join(root, "..", "..", "docs");

/** Nothing says when an editor has drawn its last colours. */
const settleMs = 8_000;

async function save(editor: Editor, name: string, clip?: { x: number; y: number; width: number; height: number }): Promise<void> {
  await editor.page.mouse.move(0, 400);
  await sleep(settleMs);
  await editor.page.screenshot({ path: path.join(docs, name), ...(clip && { clip }) });
}

async function colours(editor: Editor): Promise<void> {
  for (const [name, bundled] of Object.entries({ "colours-vscode.png": [], "colours-gzl.png": ["python"] })) {
    await editor.configure({ "gzl.bundled": bundled });
    await editor.open("judge.py");
    await editor.goTo(35, 1);
    await save(editor, name, { x: 66, y: 66, width: 780, height: 570 });
  }
  await editor.closeAll();
}

async function workbench(editor: Editor): Promise<void> {
  await editor.page.setViewportSize({ width: 1280, height: 800 });
  await editor.open("calc.gzl");
  await editor.command("gzl: Show Ambiguities");
  await editor.panel.locator(".rivals svg").first().waitFor();
  await editor.text("calc.gzl").click();
  await editor.command("View: New Editor Group Below");
  await editor.open("sample.calc");
  await editor.text("calc.gzl").click();
  await editor.goTo(8, 16);
  await editor.page.keyboard.press("Control+.");
  await editor.page.locator(".action-widget .monaco-list-row.focused").waitFor();
  await save(editor, "workbench.png");
}

async function main(): Promise<void> {
  const files = {
    "calc.gzl": await fixture("calc.gzl"),
    "sample.calc": await fixture("sample.calc"),
    "judge.py": await fs.readFile(path.join(root, "../../internal/dev/agreement/testdata/judge.py"), "utf8"),
  };
  const editor = new Editor();
  try {
    const settings = { "workbench.activityBar.location": "hidden", "window.commandCenter": false, "editor.stickyScroll.enabled": false };
    await editor.start({ files, trusted: true, settings });
    await editor.command("View: Toggle Primary Side Bar Visibility");
    await colours(editor);
    await workbench(editor);
  } finally {
    await editor.stop();
  }
}

void main();
