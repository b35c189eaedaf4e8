export type { Clock, Compression, Credentials, Logger, MessageQueue } from "@rocketmq-ts/common";
export type { Cluster } from "./cluster/cluster.ts";
export type { CloseOptions, ConnectOptions } from "./cluster/options.ts";
export type { Route } from "./cluster/route.ts";
export { allocationStrategies, type AllocationStrategy } from "./consumer/allocation.ts";
export type { Consumer } from "./consumer/consumer.ts";
export type {
  BatchHandler,
  ConsumeBatchOptions,
  ConsumeOptions,
  Handler,
  HandlerContext,
  OffsetStore,
  QueueStatus,
} from "./consumer/types.ts";
export { deadLetter, retryAfter, type Verdict } from "./consumer/verdicts.ts";
export { RocketMQError, SendError, type ErrorCode, type SendOutcome } from "./errors.ts";
export { connect, MQClientInstance } from "./instance.ts";
export { bytes, json, text, type Codec, type StandardSchema } from "./message/codecs.ts";
export type { Message } from "./message/message.ts";
export { topic, type AnyTopic, type InputOf, type Topic, type ValueOf } from "./message/topic.ts";
export type { Observer, ProcessEvent, ProcessResult, SendEvent, SendResult } from "./observing/observer.ts";
export type { Producer } from "./producer/producer.ts";
export {
  CommunicationMode,
  type MessageOptions,
  type ProducerOptions,
  type Receipt,
  type ReplyOptions,
  type RequestOptions,
  type SendCallback,
  type SendOptions,
  type TransactionOptions,
  type TransactionReceipt,
  type TransactionState,
} from "./producer/types.ts";
export type { FilterOption } from "./pull/filter.ts";
export type { StartPoint } from "./pull/group-queues.ts";
export type { QueueChoice, Reader, ReadOptions } from "./reader/reader.ts";
