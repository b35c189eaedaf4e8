import {
  bool,
  defineBody,
  doubleOrZero,
  falseByDefault,
  int32OrZero,
  int64OrZero,
  list,
  oneOf,
  optional,
  pairs,
  printed,
  table,
  text,
  withDefault,
  type ValueOf,
} from "../json/index.ts";
import { SubscriptionData } from "./membership.ts";
import { MessageQueue } from "./queue.ts";

export const ProcessQueueInfo = defineBody({
  commitOffset: int64OrZero,
  cachedMsgMinOffset: int64OrZero,
  cachedMsgMaxOffset: int64OrZero,
  cachedMsgCount: int32OrZero,
  cachedMsgSizeInMiB: int64OrZero,
  transactionMsgMinOffset: int64OrZero,
  transactionMsgMaxOffset: int64OrZero,
  transactionMsgCount: int32OrZero,
  locked: falseByDefault,
  tryUnlockTimes: int64OrZero,
  lastLockTimestamp: int64OrZero,
  /** Apache's spelling. */
  droped: falseByDefault,
  lastPullTimestamp: int64OrZero,
  lastConsumeTimestamp: int64OrZero,
});
export type ProcessQueueInfo = ValueOf<typeof ProcessQueueInfo>;

export const ConsumeStatus = defineBody({
  pullRT: doubleOrZero,
  pullTPS: doubleOrZero,
  consumeRT: doubleOrZero,
  consumeOKTPS: doubleOrZero,
  consumeFailedTPS: doubleOrZero,
  consumeFailedMsgs: int64OrZero,
});
export type ConsumeStatus = ValueOf<typeof ConsumeStatus>;

export const ConsumerRunningInfo = defineBody({
  properties: table(printed),
  subscriptionSet: list(SubscriptionData),
  mqTable: pairs(MessageQueue, ProcessQueueInfo),
  /** By topic. */
  statusTable: table(ConsumeStatus),
  jstack: optional(text),
});
export type ConsumerRunningInfo = ValueOf<typeof ConsumerRunningInfo>;

export const ConsumeMessageDirectlyResult = defineBody({
  order: falseByDefault,
  autoCommit: withDefault(bool, true),
  consumeResult: optional(
    oneOf("CR_SUCCESS", "CR_LATER", "CR_ROLLBACK", "CR_COMMIT", "CR_THROW_EXCEPTION", "CR_RETURN_NULL"),
  ),
  remark: optional(text),
  spentTimeMills: int64OrZero,
});
export type ConsumeMessageDirectlyResult = ValueOf<typeof ConsumeMessageDirectlyResult>;
