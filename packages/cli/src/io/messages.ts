import { isUtf8 } from "node:buffer";
import type { Message } from "@rocketmq-ts/client";

/** One line of JSON. A UTF-8 body is the string `body`, and any other is `bodyBase64`. */
export function messageJson(message: Message<unknown>): string {
  const { body } = message;
  const content = isUtf8(body) ? { body: body.toString() } : { bodyBase64: body.toString("base64") };
  return JSON.stringify({ ...message.toJSON(), value: undefined, ...content });
}
