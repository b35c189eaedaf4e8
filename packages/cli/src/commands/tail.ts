import { Option, type Command } from "@commander-js/extra-typings";
import { examples, startPoint, wholeNumber } from "../arguments.ts";
import { clientCommand, withClient } from "../connection.ts";
import { messageData } from "../io/messages.ts";
import { stopSignal } from "../io/signals.ts";
import { print, warn } from "../io/terminal.ts";

export function addTail(program: Command): void {
  clientCommand(program, "tail <topic>", "Print a topic's messages, one a line. It moves no group's offsets")
    .option("--from <start>", "first, last, a time, or how long ago (default: last)", startPoint)
    .option("--count <n>", "stop after this many", wholeNumber(1))
    .option("--no-follow", "stop at the present end, and do not wait for more")
    .option("--tag <tags>", "only these tags, such as 'a || b'")
    .addOption(new Option("--sql <condition>", "only messages whose properties meet this").conflicts("tag"))
    .option("--json", "print each whole message as JSON")
    .addHelpText(
      "after",
      examples(
        "tail orders",
        "tail orders --from first --no-follow --json",
        "tail orders --from 10m --sql 'amount > 100'",
      ),
    )
    .action(async (topic, flags) => {
      const { follow, from = follow ? "last" : "first", count = Infinity, sql } = flags;
      const options = { from, follow, filter: sql === undefined ? flags.tag : { sql }, signal: stopSignal() };
      await withClient(flags, async (mq) => {
        const reader = await mq.read(topic, options);
        for (let printed = 0; printed < count;) {
          const next = await reader.next().catch(skipUndecodable);
          if (next?.done) break;
          if (!next) continue;
          await print(flags.json ? JSON.stringify(messageData(next.value)) : next.value.value);
          printed++;
        }
      });
    });
}

function skipUndecodable(error: unknown): undefined {
  if ((error as { code?: unknown }).code !== "DECODE_FAILED") throw error;
  warn((error as Error).message);
  process.exitCode = 1;
  return undefined;
}
