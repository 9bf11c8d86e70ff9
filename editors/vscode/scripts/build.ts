// Bundles the extension in place, for `code --extensionDevelopmentPath`.
import * as path from "node:path";
import { bundle, root } from "./bundle";

void bundle(path.join(root, "dist"));
