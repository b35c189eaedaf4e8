import { RemotingError } from "../errors.ts";
import type { LanguageCode } from "./codes.ts";

/** A command's named fields. Every value travels as text. */
export type ExtFields = Record<string, string>;

export interface Header {
  code: number;
  language: LanguageCode;
  version: number;
  opaque: number;
  flag: number;
  remark: string | undefined;
  extFields: ExtFields;
}

export function badFrame(reason: string, cause?: unknown): RemotingError {
  return new RemotingError("BAD_FRAME", `Bad frame: ${reason}`, { cause });
}

/** Plain assignment would lose a field named `__proto__`. */
export function setField(fields: ExtFields, key: string, value: string): void {
  if (key === "__proto__")
    Object.defineProperty(fields, key, { value, enumerable: true, writable: true, configurable: true });
  else fields[key] = value;
}
