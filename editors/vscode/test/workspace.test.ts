// A trusted workspace with several languages. Each step starts with no editor open.
import assert from "node:assert/strict";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { type Editor, eventually, fixture, play, type Steps } from "./editor";

// Colours of the themes that come with VS Code.
const keyword = "rgb(197, 134, 192)";
const palettes = {
  "Light Modern": {
    flow: "rgb(175, 0, 219)",
    func: "rgb(0, 0, 255)",
    typeof: "rgb(0, 0, 255)",
    static: "rgb(0, 0, 255)",
    this: "rgb(0, 0, 255)",
    plain: "rgb(0, 16, 128)",
    regex: "rgb(129, 31, 63)",
    elem: "rgb(128, 0, 0)",
    attr: "rgb(229, 0, 0)",
    title: "rgb(128, 0, 0)",
    url: "rgb(163, 21, 21)",
  },
  "Dark Modern": {
    flow: keyword,
    func: "rgb(86, 156, 214)",
    typeof: "rgb(86, 156, 214)",
    static: "rgb(86, 156, 214)",
    this: "rgb(86, 156, 214)",
    plain: "rgb(156, 220, 254)",
    regex: "rgb(209, 105, 105)",
    elem: "rgb(86, 156, 214)",
    attr: "rgb(156, 220, 254)",
    title: "rgb(86, 156, 214)",
    url: "rgb(206, 145, 120)",
  },
};

/** Opens a file, and waits until a word in it is coloured as a keyword. */
async function openColoured(editor: Editor, name: string, word: string): Promise<void> {
  await editor.open(name);
  await eventually(() => editor.colour(name, word), keyword);
}

async function replaceText(editor: Editor, text: string): Promise<void> {
  await editor.page.keyboard.press("Control+a");
  await editor.page.keyboard.press("Delete");
  await editor.page.keyboard.type(text);
}

function countProblems(editor: Editor): Promise<string> {
  return editor.problems.innerText().then((text) => text.trim().replace(/\s+/g, " "));
}

const steps: Steps = {
  async "a file that two globs match is served once, and stays when they change"(editor) {
    await openColoured(editor, "walk.steps", "go");
    await editor.page.keyboard.type("]");
    await eventually(() => countProblems(editor), "1 0");
    await editor.page.keyboard.press("Backspace");
    await editor.write("steps.gzl", (await fixture("steps.gzl")).replace('"*.steps"', '"*.{steps,conf}"') + '@highlight number "go";');
    await eventually(() => editor.colour("walk.steps", "go"), "rgb(181, 206, 168)");
    await editor.command("Show or Focus Hover");
    await editor.page.locator(".monaco-hover .hover-row", { hasText: "move" }).first().waitFor();
    assert.equal(await editor.page.locator(".monaco-hover .hover-row", { hasText: "move" }).count(), 1);
    await editor.write("steps.gzl", (await fixture("steps.gzl")).replace('"*.steps"', '"*.{steps,conf}"'));
  },

  async "a claimed file of another language has our colours alone, in any theme"(editor) {
    await editor.configure({ "workbench.colorTheme": "Default High Contrast Light" });
    await editor.page.locator(".monaco-workbench.hc-light").waitFor();
    await editor.open("walk.conf");
    await editor.language.getByText("Coloured by gzl").waitFor();
    await eventually(() => editor.colour("walk.conf", "go"), "rgb(181, 32, 13)");
    await editor.configure({});
    await eventually(() => editor.colour("walk.conf", "go"), keyword);
  },

  async "a first line, a name in capitals and a folder with brackets are claimed"(editor) {
    await openColoured(editor, "script", "flow");
    await openColoured(editor, "OLD.STEPS", "go");
    await openColoured(editor, "[id]/deep.steps", "go");
  },

  async "the highlight types have the default themes' colours"(editor) {
    await editor.open("all.palette");
    for (const [theme, palette] of Object.entries(palettes)) {
      await editor.configure({ "workbench.colorTheme": theme });
      const drawn = () => Promise.all(Object.keys(palette).map(async (word) => [word, await editor.colour("all.palette", word)]));
      await eventually(drawn, Object.entries(palette));
      assert.equal(await editor.colour("all.palette", "stress", "font-style"), "italic");
      assert.equal(await editor.colour("all.palette", "loud", "font-weight"), "700");
      assert.equal(await editor.colour("all.palette", "url", "text-decoration-line"), "underline");
      await editor.screenshot(`palette ${theme}`);
    }
  },

  async "a bundled language has our colours where VS Code's extension for it has others"(editor) {
    await editor.configure({ "gzl.bundled": ["javascript"] });
    await editor.open("self.js");
    await eventually(() => editor.colour("self.js", "Box"), "rgb(78, 201, 176)");
    assert.equal(await editor.colour("self.js", "this"), palettes["Dark Modern"].this);
    await editor.configure({});
  },

  async "two languages side by side keep their own comments, pairs and indentation"(editor) {
    await openColoured(editor, "sample.calc", "print");
    await editor.command("View: New Editor Group to the Right");
    await openColoured(editor, "walk.steps", "go");
    await replaceText(editor, "do\n[\ngo 1");
    await editor.page.keyboard.press("Control+End");
    await editor.page.keyboard.type("\nsay 'end");
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.type(" -- do\nend");
    await editor.page.keyboard.press("Control+/");
    const typed = ["do", "    [", "        go 1", "    ]", "    say 'end' -- do", "-- end"];
    await eventually(() => editor.lines("walk.steps"), typed);

    await editor.text("sample.calc").click();
    await replaceText(editor, "['\"");
    await editor.page.keyboard.press("Control+/");
    await eventually(() => editor.lines("sample.calc"), ["# ['\"\""]);
  },

  async "an installed package gives a language with no grammar in the workspace"(editor) {
    for (const name of ["a.robot", "drive.on"]) {
      await openColoured(editor, name, "turn");
      await editor.language.getByText("robot", { exact: true }).waitFor();
    }
    await editor.page.keyboard.press("Control+/");
    await eventually(() => editor.lines("drive.on"), ["; turn", ""]);
  },

  async "panels follow the active editor, and see an import through its importer"(editor) {
    await editor.open("calc.gzl");
    await editor.command("gzl: Show Railroad Diagrams");
    await editor.panel.locator("#rule-statement").waitFor();
    await editor.open("moves.gzl");
    await editor.page.getByRole("tab", { name: "Railroad of moves.gzl" }).waitFor();
    await editor.panel.locator("#rule-move svg text", { hasText: "number" }).waitFor();
    await editor.status.getByText("steps: LL(").waitFor();
  },

  async "a tree follows samples and test cases, and survives a reload"(editor) {
    await openColoured(editor, "sample.calc", "print");
    await editor.command("gzl: Show Parse Tree");
    await editor.panel.getByText('"42"').waitFor();
    await openColoured(editor, "steps.gzltest", "go");
    await editor.goTo(5, 1);
    await editor.panel.getByText('"22"').waitFor();
    await editor.open("walk.steps");
    await editor.panel.getByText('"10"').waitFor();

    await Promise.all([editor.page.waitForEvent("load"), editor.command("Developer: Reload Window")]);
    await editor.panel.getByText('"10"').waitFor();
    await editor.text("walk.steps").getByText("10").click();
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.type("7");
    await editor.panel.getByText('"107"').waitFor();
  },

  async "the tree of a large file has both sides of the cursor, and the rest on demand"(editor) {
    const lines = 110_000; // about 1 MB
    await editor.write("large.steps", Array.from({ length: lines }, (_, index) => `go ${index + 1}\n`).join(""));
    await openColoured(editor, "large.steps", "go");
    await editor.command("gzl: Show Parse Tree");
    const token = (number: number) => editor.panel.getByText(`"${number}"`, { exact: true });
    await token(1).waitFor();
    await editor.page.keyboard.press("Control+End");
    await token(lines).waitFor();
    await editor.goTo(50_000, 4);
    await editor.panel.locator(".row.current", { hasText: '"50000"' }).waitFor();
    await token(49_900).waitFor();

    const rows = editor.panel.locator(".row");
    for (const more of [editor.panel.locator(".more").first(), editor.panel.locator(".more").last()]) {
      const had = await rows.count();
      await more.click();
      await eventually(async () => (await rows.count()) > had, true);
    }
    await editor.panel.locator(".tree").press("Control+Home");
    await token(1).waitFor();

    await editor.text("large.steps").click();
    await replaceText(editor, "go 1 go 2");
    await eventually(() => rows.count(), 9);
  },

  async "a broken grammar stays in Problems when its tab closes, and a renamed one is followed"(editor) {
    const source = '@language old "*.old";\ns -> "word" "\\n" | "twice" | "twice";\n';
    await editor.write("before.gzl", source);
    await editor.open("before.gzl");
    await editor.status.getByText("old: 1 error").waitFor();
    await editor.closeAll();
    await openColoured(editor, "a.old", "word");
    assert.equal(await countProblems(editor), "1 0");

    await editor.open("before.gzl");
    await fs.rename(path.join(editor.project, "before.gzl"), path.join(editor.project, "renamed.gzl"));
    await editor.write("renamed.gzl", source.replace(' | "twice"', "") + '@highlight number "word";');
    await editor.open("a.old");
    await eventually(() => editor.colour("a.old", "word"), "rgb(181, 206, 168)");
    await editor.closeAll();
    await editor.open("a.old");
    await fs.rm(path.join(editor.project, "renamed.gzl"));
    await editor.language.getByText("Plain Text").waitFor();
  },

  async "the old side of a diff has no problems"(editor) {
    await editor.page.locator('.statusbar-item[id="status.scm.0"]').waitFor();
    await editor.open("steps.gzl");
    await editor.page.keyboard.insertText("unused -> step;\n");
    await editor.page.keyboard.press("Control+s");
    await editor.page.locator(".editor-actions").getByRole("button", { name: "Open Changes" }).click();
    await editor.page.locator(".monaco-diff-editor .squiggly-warning, .monaco-diff-editor .squiggly-inline-unnecessary").first().waitFor();
    await eventually(() => countProblems(editor), "0 1");
  },

  async "New Language starts one, and the terminal has gzl"(editor) {
    await editor.command("gzl: New Language...", "Its name");
    await editor.page.keyboard.type("fresh\n");
    await eventually(() => editor.colour("sample.fresh", "let"), keyword);

    await editor.command("Terminal: Create New Terminal");
    await editor.page.locator(".terminal.xterm.focus").waitFor();
    await editor.page.keyboard.type("gzl test fresh.gzl > said.txt\n");
    const said = () => fs.readFile(path.join(editor.project, "said.txt"), "utf8").catch(() => "");
    await eventually(async () => (await said()).startsWith("ok"), true);
  },
};

play(
  "a workspace with several languages",
  async () => {
    const names = ["steps.gzl", "moves.gzl", "walk.steps", "palette.gzl", "all.palette", "sample.calc"];
    const copied = await Promise.all(names.map(async (name) => [name, await fixture(name)] as const));
    return {
      files: {
        ...Object.fromEntries(copied),
        "calc.gzl": (await fixture("calc.gzl")).replace(")?", ")?+"),
        "steps.gzltest": "=== one\ngo 11\n\n=== two\ngo 22\n",
        "walk.conf": "go 1\n",
        "OLD.STEPS": "go 1\n",
        "[id]/deep.steps": "go 1\n",
        script: "#!/usr/bin/env palette\nflow\n",
        "self.js": "new Box(this);\n",
        "a.old": "word\n",
        "a.robot": "turn\n",
        "drive.on": "turn\n",
      },
      trusted: true,
      committed: true,
      settings: {
        "editor.autoIndent": "full",
        "editor.autoClosingQuotes": "languageDefined",
        "editor.autoClosingBrackets": "languageDefined",
      },
      packaged: '@language robot "*.robot" "drive.*";\n@allow space, comment in s;\ns -> "turn"*;\nspace: /\\s+/;\ncomment: /;[^\\n]*/;\n',
    };
  },
  Object.fromEntries(
    Object.entries(steps).map(([title, step]) => [title, (editor: Editor) => editor.closeAll().then(() => step(editor))]),
  ),
);
