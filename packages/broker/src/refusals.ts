import { MessageError, ResponseCode } from "@rocketmq-ts/common";
import { RequestError } from "@rocketmq-ts/remoting";
import { StoreError } from "@rocketmq-ts/store";

const refusal = (code: number) => (remark: string) => new RequestError(code, remark);

export const badRequest = refusal(ResponseCode.INVALID_PARAMETER);
export const failure = refusal(ResponseCode.SYSTEM_ERROR);
/** Clients tell this from a refusal by ACL by the word "forbidden", which Apache uses too. */
export const forbidden = (what: string) => new RequestError(ResponseCode.NO_PERMISSION, `${what} is forbidden`);
export const illegalMessage = refusal(ResponseCode.MESSAGE_ILLEGAL);
export const illegalOperation = refusal(ResponseCode.ILLEGAL_OPERATION);
export const unavailable = refusal(ResponseCode.SERVICE_NOT_AVAILABLE);

/** Puts what a codec or the store threw in words for a peer. The store's own words name files, so they stay here. */
export function asRefusal(error: unknown): unknown {
  if (error instanceof MessageError) {
    if (error.code === "BAD_FILTER") return new RequestError(ResponseCode.SUBSCRIPTION_PARSE_FAILED, error.message);
    return (error.code === "BAD_NAME" ? badRequest : illegalMessage)(error.message);
  }
  if (!(error instanceof StoreError)) return error;
  if (error.code === "OVERLOADED") return new RequestError(ResponseCode.SYSTEM_BUSY, `[OVERLOAD] ${error.message}`);
  return error.code === "CORRUPT"
    ? failure("The store is damaged here. The broker's log names the file")
    : unavailable("The store has stopped");
}
