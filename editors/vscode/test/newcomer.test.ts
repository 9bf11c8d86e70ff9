// A newcomer's path, in one window. Each step builds on the last.
import assert from "node:assert/strict";
import * as path from "node:path";
import { eventually, fixture, play, type Steps } from "./editor";

// Colours of the themes that come with VS Code.
const dark = { keyword: "rgb(197, 134, 192)", number: "rgb(181, 206, 168)", function: "rgb(220, 220, 170)" };
const light = { keyword: "rgb(175, 0, 219)", text: "rgb(59, 59, 59)" };

const steps: Steps = {
  async "a new grammar gets its ambiguity"(editor) {
    await editor.command("View: Toggle Primary Side Bar Visibility");
    await editor.open("calc.gzl");
    await editor.page.keyboard.insertText(await fixture("calc.gzl"));
    await editor.text("calc.gzl").locator(".squiggly-error").first().waitFor();
    await editor.status.getByText("calc: 1 error").waitFor();
  },

  async "its two trees stand side by side"(editor) {
    await editor.command("gzl: Show Ambiguities");
    const trees = editor.panel.locator(".rivals svg");
    await eventually(() => trees.count(), 2);
    assert.equal(await editor.panel.locator(".differs").count(), 2);
    assert.equal((await trees.first().boundingBox())?.y, (await trees.last().boundingBox())?.y);
    assert.equal(new Set(await editor.panel.locator("figcaption").allTextContents()).size, 2);
    await editor.screenshot("ambiguity-dark");
  },

  async "a quick fix resolves it"(editor) {
    await editor.text("calc.gzl").click();
    await editor.goTo(8, 16);
    await editor.page.keyboard.press("Control+.");
    await editor.page.locator(".action-widget .monaco-list-row.focused", { hasText: "else" }).waitFor();
    await editor.screenshot("fix-dark");
    await editor.page.keyboard.press("Enter");
    await editor.panel.getByText("No ambiguity was found.").waitFor();
    await editor.status.getByText("calc: LL(").waitFor();
    await editor.text("calc.gzl").locator(".squiggly-error").waitFor({ state: "detached" });
    await editor.closePanel("Ambiguities of calc.gzl");
  },

  async "a sample is coloured"(editor) {
    await editor.command("View: New Editor Group Below");
    await editor.open("sample.calc");
    await eventually(() => editor.colour("sample.calc", "print"), dark.keyword);
    assert.equal(await editor.colour("sample.calc", "42"), dark.number);
  },

  async "its tree follows the cursor both ways"(editor) {
    await editor.command("gzl: Show Parse Tree");
    await editor.panel.getByText("<b>olé</b>").waitFor();
    assert.equal(await editor.panel.locator("b").count(), 0);
    await editor.text("sample.calc").getByText("42").click();
    await editor.panel.locator(".row.current", { hasText: 'number "42"' }).waitFor();
    await editor.panel.getByText('"total"').click();
    await editor.page.keyboard.press("Enter");
    await editor.page.getByText("Ln 4, Col 14 (5 selected)").waitFor();
  },

  async "an unsaved edit to the grammar changes both"(editor) {
    await editor.text("calc.gzl").click();
    await editor.goTo(10, 32);
    await editor.page.keyboard.type(" #call");
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.type("\n@highlight function call;");
    await eventually(() => editor.colour("sample.calc", "total"), dark.function);
    await editor.panel.locator(".rule", { hasText: "call" }).first().waitFor();
    await editor.screenshot("tree-dark");
  },

  async "colours and panels follow the theme"(editor) {
    await editor.configure({ "workbench.colorTheme": "Light Modern" });
    await eventually(() => editor.colour("sample.calc", "print"), light.keyword);
    await editor.screenshot("tree-light");
    await editor.closePanel("Tree of sample.calc");
    await editor.text("calc.gzl").click();
    await editor.command("gzl: Show Railroad Diagrams");
    const word = editor.panel.locator("svg text", { hasText: '"print"' });
    await eventually(() => word.evaluate((element) => getComputedStyle(element).fill), light.text);
  },

  async "railroads are linked, and keep text as text"(editor) {
    await editor.panel.locator('a[href="#rule-value"]').first().click();
    await editor.panel.locator("#rule-value.current").waitFor();
    await editor.screenshot("railroad-light");
    await editor.text("calc.gzl").click();
    await editor.goTo(10, 10);
    await editor.page.keyboard.insertText('"<script>" | ');
    await editor.panel.locator("svg text", { hasText: '"<script>"' }).waitFor();
    assert.equal(await editor.panel.locator("main script").count(), 0);
  },

  async "a panel runs no script but its own"(editor) {
    const ran = await editor.panel.locator("main").evaluate((main) => {
      main.appendChild(document.createElement("script")).textContent = "document.title = 'ran'";
      return document.title === "ran";
    });
    assert.equal(ran, false);
    await editor.closePanel("Railroad of calc.gzl");
  },

  async "the automata are those of the rule at the cursor"(editor) {
    await editor.text("calc.gzl").click();
    await editor.goTo(7, 1);
    await editor.command("gzl: Show Lookahead Automata");
    await editor.panel.locator("svg.automaton", { hasText: '"else"' }).first().waitFor();
    await editor.screenshot("lookahead-light");
    await editor.closePanel("Lookahead of calc.gzl");
  },

  async "a file loses its colours with its glob, and gets them back"(editor) {
    await editor.text("calc.gzl").click();
    await editor.goTo(1, 19);
    await editor.page.keyboard.type("x");
    await eventually(() => editor.colour("sample.calc", "print"), light.text);
    await editor.page.keyboard.press("Backspace");
    await eventually(() => editor.colour("sample.calc", "print"), light.keyword);
  },

  async "a theme that asks for no semantic tokens gets them too"(editor) {
    await editor.configure({ "workbench.colorTheme": "Default High Contrast", "editor.semanticHighlighting.enabled": false });
    await editor.page.locator(".monaco-workbench.hc-black").waitFor();
    await eventually(() => editor.colour("sample.calc", "42"), dark.number);
  },

  async "a bundled language is off until it is named"(editor) {
    await editor.open("a.json");
    await editor.status.waitFor({ state: "hidden" });
    await editor.configure({ "gzl.bundled": ["json"], "workbench.colorTheme": "Default High Contrast Light" });
    await editor.page.locator(".monaco-workbench.hc-light").waitFor();
    await editor.status.getByText("json: no colours").waitFor();
    await editor.configure({ "gzl.bundled": ["json", "jsno"] });
    await eventually(async () => (await editor.status.innerText()).trim(), "json");
    await editor.language.getByText("JSON").waitFor();
    await editor.page.locator(".notifications-toasts").getByText("jsno").waitFor();
  },

  async "a wrong server path shows, and mending it starts the server"(editor) {
    await editor.open("calc.gzl");
    await editor.configure({ "gzl.server.path": path.join(editor.project, "no-such-gzl") });
    await editor.status.getByText("gzl: stopped").waitFor();
    await editor.configure({});
    await editor.status.getByText("calc: LL(").waitFor();
  },
};

play(
  "a newcomer's path",
  async () => ({
    files: {
      "calc.gzl": "",
      "sample.calc": await fixture("sample.calc"),
      "a.json": "[1]\n",
      // The workspace is not trusted. If this were obeyed, no step would pass.
      ".vscode/settings.json": JSON.stringify({ "gzl.server.path": "./no-such-gzl" }),
    },
  }),
  steps,
);
