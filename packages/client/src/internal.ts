// For the other packages of rocketmq-ts. Anything here may change in any release.
export { withAdvice } from "./cluster/failures.ts";
export { asRocketMQError, hasCode, invalid } from "./errors.ts";
export { ReceivedMessage } from "./message/message.ts";
export { codecOf, nameOf } from "./message/topic.ts";
export { checkStartPoint, GroupQueues } from "./pull/group-queues.ts";
export { TOOLS_GROUP } from "./reader/reader.ts";
export { wholeNumber } from "./support/checks.ts";
