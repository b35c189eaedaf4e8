// Joins the modules of the package in this folder. Node takes longer to find and link a small module than to run it.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
await build({
  entryPoints: Object.values(exports).flatMap((entry) => entry["@rocketmq-ts/source"] ?? []),
  outbase: "src",
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  format: "esm",
  platform: "node",
  target: "node20.19",
  sourcemap: true,
  sourcesContent: false,
});
