/** Builds the viewer into the folder named by the one argument. */

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

/**
 * The licence file of each bundled package. One that has none carries notices in its sources.
 * @param {string[]} sources
 */
function licenceNotices(sources) {
  const notices = new Set();
  for (const source of sources) {
    const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(source) ?? [];
    if (folder) {
      const file = join(folder, "LICENSE");
      const notice = existsSync(file)
        ? readFileSync(file, "utf8")
        : /^\/\/ Copyright.*\n(\/\/.*\n)*/.exec(readFileSync(source, "utf8"))?.[0];
      if (notice) {
        notices.add(`${name}\n\n${notice.replace(/^\/\/ ?/gm, "")}`);
      }
    }
  }
  return [...notices].join("\n\n");
}

const [folder, ...rest] = process.argv.slice(2);
if (!folder || rest.length > 0) {
  console.error("Usage: npm run build -- OUTDIR");
  process.exit(2);
}
// npm runs scripts in the package's folder, and says in INIT_CWD where it was called from.
const outdir = resolve(process.env.INIT_CWD ?? "", folder);

const { metafile, warnings } = await build({
  entryPoints: [
    { in: "viewer/main.ts", out: "viewer" },
    { in: "viewer/viewer.css", out: "viewer" },
    "viewer/index.html",
    "viewer/icon.svg",
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: "/*! The notices of the libraries in this file are in licenses.txt. */" },
  metafile: true,
}).catch(() => process.exit(1)); // esbuild has printed the errors.

writeFileSync(join(outdir, "licenses.txt"), licenceNotices(Object.keys(metafile.inputs)));
process.exitCode = warnings.length > 0 ? 1 : 0;
