import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { openTelemetry } from "@rocketmq-ts/client/opentelemetry";
import { startCluster } from "@rocketmq-ts/embedded";
import { expect, onTestFinished, test } from "vitest";

async function start(options = {}) {
  const cluster = await startCluster({ topics: [{ topic: "orders", queues: 1 }] });
  onTestFinished(() => cluster.close());
  const errors = [];
  const mq = await cluster.connect({ onError: (error) => errors.push(error), ...options });
  return { cluster, mq, errors, producer: await mq.producer() };
}

test("one trace runs from a caller, through a send, into the handler", async () => {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  const { cluster, mq, producer } = await start({ observers: [openTelemetry()] });
  const tracer = trace.getTracer("shop");
  const { id } = await tracer.startActiveSpan("checkout", (span) =>
    producer.send("orders", "x", { tag: "paid" }).finally(() => span.end()),
  );
  let carried;
  await mq.consume("orders", { group: "ledger", maxAttempts: 1 }, async ({ properties }) => {
    carried = await properties.traceparent;
    tracer.startSpan("save").end();
    throw new TypeError("no");
  });
  await cluster.settled();

  const spans = Object.fromEntries(exporter.getFinishedSpans().map((span) => [span.name, span]));
  const [send, process] = [spans["send orders"], spans["process orders"]];
  const parents = [send, process, spans.save].map(({ parentSpanContext }) => parentSpanContext.spanId);
  expect(parents).toEqual([spans.checkout, send, process].map((span) => span.spanContext().spanId));
  expect(carried).toBe(`00-${send.spanContext().traceId}-${send.spanContext().spanId}-01`);
  const attributes = {
    "messaging.system": "rocketmq",
    "messaging.destination.name": "orders",
    "messaging.message.id": id,
  };
  expect(send).toMatchObject({ kind: SpanKind.PRODUCER, attributes });
  expect(process).toMatchObject({
    kind: SpanKind.CONSUMER,
    status: { code: SpanStatusCode.ERROR },
    attributes: { ...attributes, "error.type": "TypeError" },
  });
});

test("the channels tell of sends, handlers, assignments and errors", async () => {
  const events = [];
  const record = (event, name) => events.push([name, event]);
  for (const name of ["send:start", "send:end", "process:start", "process:end", "assignment", "error"]) {
    subscribe(`rocketmq:${name}`, record);
    onTestFinished(() => void unsubscribe(`rocketmq:${name}`, record));
  }
  const { cluster, mq, producer } = await start();
  const { id } = await producer.send("orders", "x");
  await mq.consume("orders", { group: "ledger", maxAttempts: 1 }, () => Promise.reject(new Error("no")));
  await cluster.settled();
  const heard = Object.fromEntries(events);
  expect(heard).toMatchObject({
    "rocketmq:send:end": { topic: "orders", messages: [{ id }], receipts: [{ id }], error: undefined },
    "rocketmq:process:end": { group: "ledger", messages: [{ id }], error: { message: "no" } },
    "rocketmq:assignment": { group: "ledger" },
    "rocketmq:error": { code: "HANDLER_FAILED" },
  });
  for (const work of ["send", "process"]) expect(heard[`rocketmq:${work}:start`]).toBe(heard[`rocketmq:${work}:end`]);
});

test("an observer that throws is reported, and costs no message", async () => {
  const fail = () => JSON.parse("");
  const { cluster, mq, producer, errors } = await start({
    observers: [{ onSend: fail, onProcess: () => ({ end: fail }) }],
  });
  const values = [];
  await producer.send("orders", "x");
  await mq.consume("orders", { group: "ledger" }, ({ value }) => void values.push(value));
  await cluster.settled();
  expect([values, errors[0].message]).toEqual([["x"], expect.stringContaining("An observer failed")]);
});
