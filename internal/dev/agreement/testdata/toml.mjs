// Judges TOML 1.1 texts with smol-toml.
import { parse } from "smol-toml";
import { serve } from "./exchange.mjs";

await serve((text) => {
  parse(text);
  return {};
});
