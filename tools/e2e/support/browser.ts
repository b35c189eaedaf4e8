import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type BrowserContextOptions } from "playwright-core";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Opens a page in the Chromium on PATH, or at `CHROMIUM`. `problems` collects script errors, blocked loads and outside requests. */
export async function openPage(url: string, options: BrowserContextOptions = {}) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("The console's tests need Chromium on PATH, or its path in CHROMIUM");
  const browser = await chromium.launch({
    executablePath,
    args: [...QUIET, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const problems: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && problems.push(line.text()));
  page.on(
    "request",
    (request) =>
      new URL(request.url()).origin !== new URL(url).origin &&
      !request.url().startsWith("data:") &&
      problems.push(request.url()),
  );
  await page.goto(url);
  return {
    page,
    problems,
    card: (name: string) => page.getByRole("region", { name, exact: true }),
    close: () => browser.close(),
  };
}
