import { readFile } from "node:fs/promises";
import { connect } from "@rocketmq-ts/client";
import type { Channel } from "../../interop/support/channel.ts";
import type { Timing } from "../row.ts";
import { Bodies } from "./bodies.ts";
import { runWindow, type Load } from "./window.ts";

const DRAIN_LIMIT_MS = 180_000;

/** Connects our client, and adds its operations to the channel. Its twin is java/Messaging.java. */
export async function serve(
  channel: Channel,
  { nameServers, textFile, bodyBytes }: { nameServers: string; textFile: string; bodyBytes: number },
): Promise<void> {
  const bodies = new Bodies(await readFile(textFile), bodyBytes);
  const mq = await connect({ nameServers });
  const producer = await mq.producer({ group: "bench" });
  let consuming: Promise<{ close(): Promise<void> }> | undefined;

  function drain({ topic, count }: { topic: string; count: number }): Promise<Timing> {
    const seen = new Uint8Array(count);
    let missing = count;
    let startMs: number | undefined;
    return new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`${missing} of ${count} messages never arrived`)), DRAIN_LIMIT_MS).unref();
      consuming = mq.consume(topic, { group: `readers-${topic}` }, ({ body }) => {
        startMs ??= performance.now();
        const index = bodies.indexOf(body);
        if (index < 0 || index >= count) return reject(new Error("A message arrived with a body that was never sent"));
        if (seen[index]) return;
        seen[index] = 1;
        if (--missing === 0) resolve({ seconds: (performance.now() - startMs) / 1000 });
      });
      consuming.catch(reject);
    });
  }

  channel.on("send", (work: Load & { topic: string }) =>
    runWindow(work, (index) => producer.send(work.topic, bodies.make(index))),
  );
  channel.on("drain", drain);
  channel.on("closeConsumer", async () => (await consuming)?.close());
}
