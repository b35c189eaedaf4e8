import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Child } from "./child.ts";
import { compileAgainst, QUICK_START } from "./jvm.ts";
import { TOOLS } from "./paths.ts";

const SOURCES = join(TOOLS, "interop/spring");

/** Downloads the starter and compiles the program, unless both are cached. Gives the class path. */
export async function buildSpringProgram(): Promise<string> {
  const pom = join(SOURCES, "pom.xml");
  const hash = createHash("sha256")
    .update(await readFile(pom))
    .digest("hex");
  const cache = join(
    process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
    "apache-rocketmq",
    `spring-${hash.slice(0, 16)}`,
  );
  if (!existsSync(join(cache, "ready"))) {
    await promisify(execFile)("mvn", [
      "-q",
      "-B",
      "-f",
      pom,
      "dependency:copy-dependencies",
      `-DoutputDirectory=${cache}/lib`,
    ]);
    await writeFile(join(cache, "ready"), "");
  }
  return `${cache}/lib/*:${await compileAgainst(`${cache}/lib/*`, [SOURCES])}`;
}

export function startSpringProgram(
  classPath: string,
  home: string,
  properties: Readonly<Record<string, string>>,
): Child {
  const flags = [
    `-Duser.home=${home}`,
    "-Drocketmq.namesrv.domain=127.0.0.1",
    "-Drocketmq.client.rebalance.waitInterval=2000",
  ];
  const quiet = { "logging.level.root": "OFF", "spring.main.banner-mode": "off" };
  const args = Object.entries({ ...quiet, ...properties }).map(([key, value]) => `--${key}=${value}`);
  return new Child("The Spring Boot program", "java", [
    ...QUICK_START,
    ...flags,
    "-cp",
    classPath,
    "shop.Shop",
    ...args,
  ]);
}
