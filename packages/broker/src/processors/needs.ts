// The permissions that several requests share.
import type { Permission } from "@rocketmq-ts/acl";

type Needs<Header> = (request: { header: Header }) => Permission[];

export const anyAccount = (): Permission[] => [];
export const publishing: Needs<{ topic: string }> = ({ header }) => [{ topic: header.topic, action: "PUB" }];
export const reading: Needs<{ topic: string }> = ({ header }) => [{ topic: header.topic, action: "SUB" }];
export const knowingTopic: Needs<{ topic: string }> = ({ header }) => [{ topic: header.topic, action: "ANY" }];
export const inGroup: Needs<{ consumerGroup: string }> = ({ header }) => [{ group: header.consumerGroup }];
export const consuming: Needs<{ consumerGroup: string; topic: string }> = (request) => [
  ...inGroup(request),
  ...reading(request),
];
