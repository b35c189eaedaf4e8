export {
  DataVersion,
  GroupList,
  KVConfigSerializeWrapper,
  KVTable,
  sameDataVersion,
  SubscriptionGroupConfig,
  SubscriptionGroupWrapper,
  TopicConfig,
  TopicConfigSerializeWrapper,
  TopicList,
} from "./bodies/config.ts";
export {
  CheckClientRequestBody,
  ClientConnection,
  type ConsumeFromWhere,
  ConsumerConnection,
  ConsumerData,
  type ConsumeType,
  GetConsumerListByGroupResponseBody,
  HeartbeatData,
  type MessageModel,
  ProducerConnection,
  ProducerData,
  SubscriptionData,
} from "./bodies/membership.ts";
export { ConsumerOffsetSerializeWrapper, GetConsumerStatusBody, ResetOffsetBody } from "./bodies/offsets.ts";
export { compareQueues, LockBatchRequestBody, LockBatchResponseBody, MessageQueue, queueKey } from "./bodies/queue.ts";
export { MAX_REGISTRATION_BYTES, RegisterBrokerBody, type RegisterBrokerOptions } from "./bodies/registration.ts";
export {
  BrokerData,
  BrokerMemberGroup,
  ClusterInfo,
  GetBrokerMemberGroupResponseBody,
  MASTER_ID,
  QueueData,
  TopicRouteData,
} from "./bodies/route.ts";
export {
  ConsumeMessageDirectlyResult,
  ConsumerRunningInfo,
  ConsumeStatus,
  ProcessQueueInfo,
} from "./bodies/running-info.ts";
export {
  BrokerStatsData,
  BrokerStatsItem,
  ConsumeStats,
  OffsetWrapper,
  TopicOffset,
  TopicStatsTable,
} from "./bodies/stats.ts";
export { PullSysFlag, RequestCode, ResponseCode } from "./codes.ts";
export { BodyError } from "./json/error.ts";
export type { Body, InputOf, ValueOf, WriteOptions } from "./json/index.ts";
export { type Json, type JsonObject, MAX_JSON_DEPTH, MAX_REFERENCE_EXPANSION, parseJson } from "./json/parser.ts";
export * as requests from "./requests/index.ts";
export { wantsStandardJson } from "./requests/name-server.ts";
export { computeSignature, createSigner, type Credentials, verifySignature } from "./signature.ts";
export { type Ability, supports, versionDescription, versionName, versionOf } from "./versions.ts";
