// Bundles the editor's libraries into vendor/, which is checked in. Run it as `npm run bundle`.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const web = fileURLToPath(new URL(".", import.meta.url));

/** @returns {Record<string, string>} the text of each file of vendor/ that is made here */
export function bundle() {
  const contents = readFileSync(path.join(web, "vendor/codemirror.d.ts"), "utf8");
  const { outputFiles, metafile } = buildSync({
    stdin: { contents, loader: "ts", resolveDir: web },
    absWorkingDir: web,
    banner: { js: "// CodeMirror 6 and fflate, under the licences in LICENSES.txt beside this file." },
    bundle: true,
    format: "esm",
    metafile: true,
    minify: true,
    target: "es2022",
    write: false,
  });
  const folders = Object.keys(metafile.inputs).flatMap((input) => input.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const licences = [...new Set(folders)].sort().map((name) => {
    const folder = path.join(web, name);
    const about = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file)) ?? "LICENSE";
    return `${about.name} ${about.version}\n\n${readFileSync(path.join(folder, licence), "utf8").trim()}\n`;
  });
  return { "codemirror.js": outputFiles[0].text, "LICENSES.txt": licences.join("\n\n") };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(bundle())) writeFileSync(path.join(web, "vendor", name), text);
}
