import { build } from "esbuild";
import * as path from "node:path";

/** The extension's source folder. */
export const root = path.resolve(__dirname, "..");

/** Bundles the extension and its panels' page into a folder. Returns the folders of the packages that went in. */
export async function bundle(outdir: string): Promise<string[]> {
  const common = { absWorkingDir: root, outdir, bundle: true, minify: true, metafile: true } as const;
  const results = await Promise.all([
    build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", target: "node20", external: ["vscode"] }),
    build({ ...common, entryPoints: ["src/webview/page.ts", "src/webview/page.css"], target: "chrome122" }),
  ]);
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  return [...new Set(packages)].sort().map((folder) => path.join(root, folder));
}
