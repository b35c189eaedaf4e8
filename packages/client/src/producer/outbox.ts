import {
  compressBody,
  COMPRESSION_THRESHOLD_BYTES,
  compressionFlag,
  createUniqueKeyGenerator,
  encodeProperty,
  goHash,
  groupOfTopic,
  isForbiddenTopic,
  javaHash,
  Property,
  type Compression,
} from "@rocketmq-ts/common";
import { quote } from "@rocketmq-ts/remoting";
import type { Cluster } from "../cluster/cluster.ts";
import { aborted, asRocketMQError, closed, invalid, RocketMQError } from "../errors.ts";
import type { Codec } from "../message/codecs.ts";
import { duration, wholeNumber } from "../support/checks.ts";
import { Courier } from "./courier.ts";
import { checkRoomForBroker, encodeUserProperties } from "./properties.ts";
import { SendBuffer } from "./send-buffer.ts";
import { Send, type Entry, type Manner, type Settle } from "./send.ts";
import { TopicSender, type TopicSenderOptions } from "./topic-sender.ts";
import type { MessageOptions, ProducerOptions } from "./types.ts";

const NO_BODY = Buffer.alloc(0);
/** What a record takes besides its body and properties, and about what a send takes in memory. */
const OVERHEAD_BYTES = 300;
const IDLE_SWEEP_MS = 300_000;
const KEY_HASHES = new Map([
  ["java", javaHash],
  ["go", goHash],
]);

/** A message as its sender gave it. */
export interface Draft {
  readonly value: unknown;
  readonly options: MessageOptions;
  /** Properties of RocketMQ's own, encoded. */
  readonly system?: string | undefined;
}

/** Turns values into sends, and holds each until it has ended. */
export class Outbox {
  readonly buffer: SendBuffer;
  readonly timeoutMs: number;
  readonly #cluster: Cluster;
  readonly #senderOptions: TopicSenderOptions;
  /** Undefined for the sends of an observer itself. */
  readonly #observedGroup: string | undefined;
  readonly #batching: boolean;
  readonly #compression: Compression | false;
  readonly #maxMessageBytes: number;
  readonly #namespaceProperty: string;
  readonly #nextId: () => string;
  /** By the user's name for the topic. */
  readonly #senders = new Map<string, TopicSender>();
  readonly #pinned = new Set<TopicSender>();
  #sweeper: NodeJS.Timeout | undefined;
  #refusing = false;

  constructor(cluster: Cluster, group: string, options: ProducerOptions & { observed?: false }, onRoute: () => void) {
    const { keyHash = "java", compression = "zlib", autoCreateTopic = true } = options;
    const hash = typeof keyHash === "function" ? keyHash : KEY_HASHES.get(keyHash);
    if (!hash) throw invalid('keyHash must be "java", "go" or a function');
    if (![false, "zlib", "lz4", "zstd"].includes(compression)) {
      throw invalid('compression must be "zlib", "lz4", "zstd" or false');
    }
    const maxAttempts = wholeNumber("maxAttempts", options.maxAttempts ?? 3, 1);
    const courier = new Courier({ cluster, group, maxAttempts, autoCreateTopic });
    this.buffer = new SendBuffer(wholeNumber("bufferBytes", options.bufferBytes ?? 8 * 2 ** 20, 1));
    this.timeoutMs = duration("timeoutMs", options.timeoutMs ?? 10_000);
    this.#cluster = cluster;
    this.#observedGroup = options.observed === false ? undefined : cluster.userName(group);
    this.#senderOptions = { cluster, courier, autoCreateTopic, keyHash: hash, onRoute };
    this.#batching = options.batching ?? true;
    this.#compression = compression;
    this.#maxMessageBytes = wholeNumber("maxMessageBytes", options.maxMessageBytes ?? 4 * 2 ** 20, 1);
    this.#namespaceProperty = cluster.namespace ? encodeProperty(Property.INSTANCE_ID, cluster.namespace) : "";
    this.#nextId = createUniqueKeyGenerator({ now: () => cluster.clock.now() });
  }

  /** The masters of every topic in use. */
  get masters(): string[] {
    return [...this.#senders.values()].flatMap(({ route }) => route?.masters ?? []);
  }

  /** Keeps a topic's route fresh for the producer's life. */
  pin(topic: string): TopicSender {
    const sender = this.senderOf(topic);
    this.#pinned.add(sender);
    return sender;
  }

  senderOf(topic: string, wireTopic?: string): TopicSender {
    if (this.#refusing) throw closed("producer");
    let sender = this.#senders.get(topic);
    if (sender) return sender;
    wireTopic ??= this.#cluster.wireName("topic", topic);
    if (isForbiddenTopic(wireTopic)) throw invalid(`Only brokers write to ${quote(topic)}`);
    this.#senders.set(topic, (sender = new TopicSender(wireTopic, this.#senderOptions)));
    this.#sweeper ??= setInterval(() => this.#dropIdle(), IDLE_SWEEP_MS).unref();
    return sender;
  }

  /** Takes the messages as one send. If this throws, nothing was taken; else `settle` is called once. */
  post(sender: TopicSender, codec: Codec<unknown>, drafts: readonly Draft[], manner: Manner, settle: Settle): void {
    if (manner.signal?.aborted) throw aborted(manner.signal);
    const entries = drafts.map((draft) => this.#entryOf(draft));
    const bodies = this.#encode(codec, drafts);
    const epoch = this.buffer.enter();
    if (this.#cluster.observers.watchSends) settle = this.#observe(sender, entries, drafts, manner, settle);
    const send: Send = new Send(entries, manner, (...result) => {
      sender.open--;
      if (!send.ready) sender.onReady(send);
      settle(...result);
      this.buffer.leave(epoch, send.sizeBytes);
    });
    sender.open++;
    send.alone ||= !this.#batching || groupOfTopic(sender.topic) !== undefined;
    if (Array.isArray(bodies) && !this.#compresses(bodies)) this.#fill(send, bodies);
    else {
      this.#count(send, Array.isArray(bodies) ? bodies : []);
      void this.#fillLater(send, bodies).then(() => sender.onReady(send));
    }
    sender.accept(send);
  }

  refuseNew(): void {
    this.#refusing = true;
  }

  /** Fails what is left. */
  stop(): void {
    clearInterval(this.#sweeper);
    for (const sender of this.#senders.values()) sender.stop(closed("producer"));
  }

  #observe(
    sender: TopicSender,
    entries: readonly Entry[],
    drafts: readonly Draft[],
    manner: Manner,
    settle: Settle,
  ): Settle {
    if (this.#observedGroup === undefined) return settle;
    const kind = manner.sysFlag
      ? "transaction"
      : manner.parked
        ? "delayed"
        : manner.orderKey === undefined
          ? "plain"
          : "ordered";
    const messages = entries.map(({ id }, index) => {
      const { tag, keys, properties } = drafts[index]?.options ?? {};
      return { id, tag, keys, properties };
    });
    const watch = this.#cluster.observers.startSend({
      topic: this.#cluster.userName(sender.topic),
      group: this.#observedGroup,
      kind,
      messages,
    });
    // Of two properties with one name the later counts, so a forwarded message gets this send's own context.
    for (const entry of entries) entry.properties += watch.properties;
    return (...result) => {
      watch.end({ error: result[0], receipts: result[1] ?? [], bodyBytes: entries.map(({ body }) => body.length) });
      settle(...result);
    };
  }

  #entryOf({ options, system = "" }: Draft): Entry {
    const id = this.#nextId();
    const properties = `${Property.UNIQ_KEY}\u0001${id}\u0002${this.#namespaceProperty}${system}${encodeUserProperties(options)}`;
    checkRoomForBroker(properties);
    const flag = options.flag === undefined ? 0 : wholeNumber("flag", options.flag, -(2 ** 31), 2 ** 31 - 1);
    return { id, flag, properties, body: NO_BODY };
  }

  #encode(codec: Codec<unknown>, drafts: readonly Draft[]): Buffer[] | Promise<Buffer[]> {
    const encoded = drafts.map(({ value }) => codec.encode(value));
    if (!encoded.some((body) => body instanceof Promise)) return this.#check(encoded as Uint8Array[]);
    const later = Promise.all(encoded.map(async (body) => body)).then((bodies) => this.#check(bodies));
    // The send may be refused before anything waits for this.
    later.catch(() => undefined);
    return later;
  }

  #check(bodies: readonly Uint8Array[]): Buffer[] {
    let sizeBytes = 0;
    for (const body of bodies) {
      if (!(body instanceof Uint8Array)) throw invalid("A codec's encode must give bytes");
      if (body.length === 0) throw invalid("A message's body cannot be empty");
      sizeBytes += body.length;
    }
    if (sizeBytes > this.#maxMessageBytes) {
      const what = bodies.length === 1 ? "body" : "batch";
      const message = `The ${what} takes ${sizeBytes} bytes; the limit is ${this.#maxMessageBytes} (maxMessageBytes)`;
      throw new RocketMQError("TOO_LARGE", message);
    }
    return bodies.map((body) =>
      Buffer.isBuffer(body) ? body : Buffer.from(body.buffer, body.byteOffset, body.length),
    );
  }

  #compresses(bodies: readonly Buffer[]): boolean {
    return (
      this.#compression !== false && bodies.length === 1 && (bodies[0] as Buffer).length >= COMPRESSION_THRESHOLD_BYTES
    );
  }

  async #fillLater(send: Send, encoded: Buffer[] | Promise<Buffer[]>): Promise<void> {
    try {
      let bodies = await encoded;
      if (this.#compression && this.#compresses(bodies)) {
        const [body] = bodies as [Buffer];
        const compressed = await compressBody(body, this.#compression);
        if (compressed.length < body.length) {
          bodies = [compressed];
          send.sysFlag |= compressionFlag(this.#compression);
        }
      }
      if (!send.settled) this.#fill(send, bodies);
    } catch (error) {
      send.fail(asRocketMQError(error));
    }
  }

  #fill(send: Send, bodies: readonly Buffer[]): void {
    send.entries.forEach((entry, index) => (entry.body = bodies[index] ?? NO_BODY));
    send.ready = true;
    this.#count(send, bodies);
  }

  /** The count never shrinks, so what the buffer was told is what it gets back. */
  #count(send: Send, bodies: readonly Buffer[]): void {
    let sizeBytes = 0;
    send.entries.forEach(({ properties }, index) => {
      sizeBytes += OVERHEAD_BYTES + 3 * properties.length + (bodies[index]?.length ?? 0);
    });
    if (sizeBytes <= send.sizeBytes) return;
    this.buffer.add(sizeBytes - send.sizeBytes);
    send.sizeBytes = sizeBytes;
  }

  #dropIdle(): void {
    for (const [topic, sender] of this.#senders) {
      if (!sender.used && sender.open === 0 && !this.#pinned.has(sender)) {
        this.#senders.delete(topic);
        sender.stop(closed("producer"));
      }
      sender.used = false;
    }
  }
}
