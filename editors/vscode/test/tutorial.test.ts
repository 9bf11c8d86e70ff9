// The end of docs/tutorial.md: its package is installed in a clean profile, and the workspace has no grammar.
import { eventually, play, type Steps, tutorialFile } from "./editor";

const steps: Steps = {
  async "a name that is not declared is marked"(editor) {
    await editor.open("dance.robot");
    await editor.language.getByText("robot", { exact: true }).waitFor();
    await editor.text("dance.robot").locator(".squiggly-error").waitFor();
  },

  async "a use leads to its declaration"(editor) {
    await editor.goTo(1, 5);
    await editor.page.keyboard.press("F12");
    await editor.page.getByText("Ln 3, Col 4").waitFor();
  },

  async "a name is renamed"(editor) {
    await editor.page.keyboard.press("F2");
    await editor.page.locator(".rename-box input:focus").fill("twirl");
    await editor.page.keyboard.press("Enter");
    await eventually(() => editor.lines("dance.robot"), ["do twirl", "# Once all the way round.", "to twirl repeat 4 turn left", "do jump", ""]);
  },
};

play(
  "the tutorial's package",
  async () => ({ files: { "dance.robot": await tutorialFile("dance.robot") }, packaged: await tutorialFile("robot.gzl"), trusted: true }),
  steps,
);
