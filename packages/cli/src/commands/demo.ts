import type { Command } from "@commander-js/extra-typings";
import { examples } from "../arguments.ts";

export function addDemo(program: Command): void {
  program
    .command("demo [file]", { isDefault: process.argv.length === 2 && process.env.npm_lifecycle_event === "start" })
    .description(
      "Carry each line of a text file through an embedded cluster and a restart, and check that all come back",
    )
    .addHelpText("after", examples("demo", "demo access.log"))
    .action(async (file) => (await import("../demo/demo.ts")).demo(file));
}
