// The command line of `npm run package`.
import * as path from "node:path";
import { parseArgs } from "node:util";
import { pack } from "./pack";

const usage = "usage: npm run package -- --server GZL [--target linux-x64] [--out FILE.vsix] [--version X.Y.Z] [--notices FILE]";

/** npm runs a script in the package's folder; paths are meant from where npm was run. */
function fromCaller(file: string): string {
  return path.resolve(process.env.INIT_CWD ?? ".", file);
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { server: text, target: text, out: text, version: text, notices: text } });
  const { server, target = `${process.platform}-${process.arch}`, out = `gzl-${target}.vsix`, version, notices } = values;
  if (!server) {
    throw new Error(usage);
  }
  await pack({ target, version, server: fromCaller(server), out: fromCaller(out), notices: notices && fromCaller(notices) });
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
