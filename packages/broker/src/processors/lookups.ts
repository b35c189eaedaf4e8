import { decodeRecord, isForbiddenTopic, Property, requests, ResponseCode } from "@rocketmq-ts/common";
import type { RemotingCommand } from "@rocketmq-ts/remoting";
import type { Parts } from "../parts.ts";
import { failure } from "../refusals.ts";
import { anyAccount, reading } from "./needs.ts";

const MAX_FOUND = 64;
const MAX_FOUND_BYTES = 8 * 2 ** 20;

/** The record at a position, if the caller may read its topic. For a parked message that is the topic it is bound for. */
export async function recordAt(
  { service, store }: Pick<Parts, "service" | "store">,
  request: { command: RemotingCommand },
  position: number,
): Promise<Buffer> {
  const bytes = await store.readAt(position);
  if (!bytes) throw failure(`There is no message at position ${position}`);
  const record = decodeRecord(bytes);
  const bound = isForbiddenTopic(record.topic) ? record.property(Property.REAL_TOPIC) : undefined;
  service.require(request, { topic: bound ?? record.topic, action: "SUB" });
  return bytes;
}

export function serveLookups(parts: Parts): void {
  const { service, store, clock } = parts;

  service.serve(requests.queryMessage, { needs: reading, concurrency: 4 }, async ({ header }) => {
    const { topic, key, maxNum, beginTimestamp: fromTime, endTimestamp: toTime } = header;
    const maxCount = Math.max(Math.min(maxNum, MAX_FOUND), 1);
    const records = await store.findByKey({ topic, key, maxCount, maxBytes: MAX_FOUND_BYTES, fromTime, toTime });
    return {
      code: records.length > 0 ? ResponseCode.SUCCESS : ResponseCode.QUERY_NOT_FOUND,
      remark: records.length > 0 ? undefined : "No message has that key in that time",
      header: { indexLastUpdateTimestamp: Math.floor(clock.now()), indexLastUpdatePhyoffset: store.maxPhysicalOffset },
      body: Buffer.concat(records),
    };
  });

  // The topic is known, and checked, once the record has been read.
  service.serve(requests.viewMessageById, { needs: anyAccount, concurrency: 16 }, async (request) => ({
    body: await recordAt(parts, request, request.header.offset),
  }));
}
