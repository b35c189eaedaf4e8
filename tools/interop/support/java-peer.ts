import { randomBytes } from "node:crypto";
import type { Config } from "./apache.ts";
import { QUICK_START, startJavaProgram, type Program } from "./jvm.ts";

export interface JavaClientOptions {
  nameServers: string;
  group: string;
  /** Bean properties of Java's producer or consumer, such as `{ messageModel: "BROADCASTING" }`. */
  settings?: Config;
}

export interface JavaConsumerOptions extends JavaClientOptions {
  /** Default `*`. */
  tags?: string;
  sql?: string;
  ordered?: boolean;
}

export interface JavaMessageOptions {
  tag?: string;
  keys?: readonly string[];
  /** May hold system properties, such as `DELAY`. */
  properties?: Readonly<Record<string, string>>;
}

export interface JavaSendOptions extends JavaMessageOptions {
  mode?: "SYNC" | "ASYNC";
  /** Picks the queue by Java's hash selector, and sends synchronously. */
  orderKey?: string;
}

/** For a batch, the ids are joined by commas. */
export interface JavaReceipt {
  status: string;
  id: string;
  offsetId: string;
  queue: { topic: string; brokerName: string; queueId: number };
  queueOffset: number;
}

export interface JavaMessage {
  id: string;
  offsetId: string;
  topic: string;
  body: Buffer;
  tag?: string;
  keys: string[];
  properties: Record<string, string>;
  queueId: number;
  queueOffset: number;
  reconsumeTimes: number;
  /** The size of the stored record, so before the body was decompressed. */
  storeSize: number;
}

type Body = string | Buffer;

interface JavaClient extends AsyncDisposable {
  close(): Promise<void>;
}

export interface JavaProducer extends JavaClient {
  send(topic: string, body: Body, options?: JavaSendOptions): Promise<JavaReceipt>;
  sendOneway(topic: string, body: Body, options?: JavaMessageOptions): Promise<void>;
  sendBatch(topic: string, messages: readonly (JavaMessageOptions & { body: Body })[]): Promise<JavaReceipt>;
}

export interface JavaConsumer extends JavaClient {
  /** Every delivery so far. */
  readonly messages: readonly JavaMessage[];
}

/** One JVM that runs any number of a release's producers and consumers, and its mqadmin. See java/peer/Peer.java. */
export class JavaPeer {
  readonly #program: Program;

  private constructor(program: Program) {
    this.#program = program;
  }

  static async start(version: string, jvmFlags: readonly string[] = []): Promise<JavaPeer> {
    return new JavaPeer(
      await startJavaProgram({
        version,
        sources: "interop/java/peer",
        mainClass: "peer.Peer",
        jvmFlags: [...QUICK_START, ...jvmFlags],
      }),
    );
  }

  async producer(options: JavaClientOptions): Promise<JavaProducer> {
    const { channel } = this.#program;
    const handle = newHandle();
    await channel.call("producer", { handle, ...options });
    return {
      ...this.#client(handle),
      send: (topic, body, rest) => channel.call("send", { handle, topic, body: base64(body), mode: "SYNC", ...rest }),
      sendOneway: (topic, body, rest) =>
        channel.call("send", { handle, topic, body: base64(body), mode: "ONEWAY", ...rest }),
      sendBatch: (topic, messages) =>
        channel.call("sendBatch", {
          handle,
          topic,
          messages: messages.map((message) => ({ ...message, body: base64(message.body) })),
        }),
    };
  }

  /** Starts a push consumer at the first offset. Java's listener waits for `handler`, and fails if that throws. */
  async consume(
    topic: string,
    options: JavaConsumerOptions,
    handler?: (message: JavaMessage) => unknown,
  ): Promise<JavaConsumer> {
    const { channel } = this.#program;
    const handle = newHandle();
    const messages: JavaMessage[] = [];
    channel.on(handle, async (json: Omit<JavaMessage, "body"> & { body: string }) => {
      const message = { ...json, body: Buffer.from(json.body, "base64") };
      messages.push(message);
      await handler?.(message);
    });
    await channel.call("consumer", { handle, topic, tags: "*", ...options });
    return { ...this.#client(handle), messages };
  }

  /** Resolves to what the command printed, and rejects if it printed a stack trace. */
  mqadmin(nameServers: string, command: string, ...args: string[]): Promise<string> {
    return this.#program.channel.call("mqadmin", { argv: [command, "-n", nameServers, ...args] });
  }

  /** Kills the JVM, so its clients vanish without saying goodbye. */
  close(): Promise<void> {
    return this.#program.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #client(handle: string): JavaClient {
    const close = () => this.#program.channel.call("close", { handle });
    return { close, [Symbol.asyncDispose]: close };
  }
}

function newHandle(): string {
  return `java-${randomBytes(4).toString("hex")}`;
}

function base64(body: Body): string {
  return Buffer.from(body).toString("base64");
}
