import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { getMimeType } from "hono/utils/mime";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const inPackage = (name: string, path: string) =>
  join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), path);

/** The page's libraries are served as they are published, so there is no bundle to build. */
const LIBRARIES = {
  preact: inPackage("preact", "dist/preact.mjs"),
  "preact/hooks": inPackage("preact", "hooks/dist/hooks.mjs"),
  "preact/jsx-runtime": inPackage("preact", "jsx-runtime/dist/jsxRuntime.mjs"),
  uplot: inPackage("uplot", "dist/uPlot.esm.js"),
};

/** Adds a route for each of the page's files, so no request ever names a path on disk. */
export async function servePage(app: Hono): Promise<void> {
  const imports = Object.fromEntries(Object.keys(LIBRARIES).map((name) => [name, `./lib/${name}.js`]));
  const importMap = JSON.stringify({ imports });
  const self = ["'self'"];
  const none = ["'none'"];
  const scriptSrc = [...self, `'sha256-${createHash("sha256").update(importMap).digest("base64")}'`];
  const contentSecurityPolicy = {
    defaultSrc: none,
    scriptSrc,
    styleSrc: self,
    imgSrc: self,
    connectSrc: self,
    baseUri: none,
    formAction: none,
    frameAncestors: none,
  };
  app.use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }));

  const page = (await readFile(join(ROOT, "public/index.html"), "utf8")).replace(
    '"importmap">',
    (tag) => tag + importMap,
  );
  app.get("/", (context) => context.html(page));
  const scripts = (await readdir(join(ROOT, "dist/ui"), { recursive: true })).filter((name) => name.endsWith(".js"));
  const files = {
    "/style.css": join(ROOT, "public/style.css"),
    "/icon.svg": join(ROOT, "public/icon.svg"),
    "/lib/uplot.css": inPackage("uplot", "dist/uPlot.min.css"),
    ...Object.fromEntries(Object.entries(LIBRARIES).map(([name, file]) => [`/lib/${name}.js`, file])),
    ...Object.fromEntries(scripts.map((name) => [`/ui/${name.replaceAll("\\", "/")}`, join(ROOT, "dist/ui", name)])),
  };
  for (const [path, file] of Object.entries(files)) {
    app.get(path, async (context) =>
      context.body(await readFile(file, "utf8"), 200, { "content-type": getMimeType(path) ?? "text/plain" }),
    );
  }
}
