import { createVSIX } from "@vscode/vsce";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { bundle, root } from "./bundle";

export interface PackOptions {
  /** One of VS Code's platforms, such as linux-x64 or win32-arm64. */
  target: string;
  /** The gzl program, built for that platform. */
  server: string;
  out: string;
  /** Replaces the version in package.json. */
  version?: string;
  /** A file with the licence notices of what the server links. */
  notices?: string;
}

/** Writes a .vsix that holds the server. It is put together outside the source folder, so packs can run at once. */
export async function pack({ target, server, out, version, notices }: PackOptions): Promise<void> {
  const stage = await fs.mkdtemp(path.join(os.tmpdir(), "gzl-vsix-"));
  try {
    const program = path.join(stage, "bin", target.startsWith("win32-") ? "gzl.exe" : "gzl");
    await fs.cp(server, program, { dereference: true });
    await fs.chmod(program, 0o755);
    const copied = ["README.md", "language-configuration.json", "syntaxes"];
    for (const name of copied) {
      await fs.cp(path.join(root, name), path.join(stage, name), { recursive: true });
    }

    const texts = await Promise.all((await bundle(path.join(stage, "dist"))).map(licenceOf));
    if (notices) {
      texts.push(await fs.readFile(notices, "utf8"));
    }
    await fs.writeFile(path.join(stage, "NOTICES.txt"), texts.join("\n\n"));

    const manifest = JSON.parse(await fs.readFile(path.join(root, "package.json"), "utf8")) as object;
    const files = [...copied, "bin", "dist", "NOTICES.txt"];
    const shipped = { ...manifest, ...(version && { version }), files, scripts: undefined, devDependencies: undefined };
    await fs.writeFile(path.join(stage, "package.json"), JSON.stringify(shipped, null, 2));

    await fs.mkdir(path.dirname(out), { recursive: true });
    await createVSIX({ cwd: stage, packagePath: out, target, dependencies: false, allowMissingRepository: true, skipLicense: true });
  } finally {
    await fs.rm(stage, { recursive: true, force: true });
  }
}

async function licenceOf(folder: string): Promise<string> {
  const name = (await fs.readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
  if (!name) {
    throw new Error(`${folder} has no licence file`);
  }
  return `=== ${path.basename(folder)} ===\n\n${await fs.readFile(path.join(folder, name), "utf8")}`;
}
