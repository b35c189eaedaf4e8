import { readLanguage } from "./codes.ts";
import { badFrame, setField, type ExtFields, type Header } from "./header.ts";

/** As lenient as Apache's servers: numbers may be quoted, null means absent, and unknown keys are ignored. */
export function decodeJsonHeader(text: string, into: Header): void {
  let header: unknown;
  try {
    header = JSON.parse(text);
  } catch {
    // The parser's message quotes the text, which may hold a security token.
    throw badFrame("the header is not JSON");
  }
  if (!isObject(header)) throw badFrame("the header is not a JSON object");
  into.code = int32(header.code, "code");
  into.language = readLanguage(header.language);
  into.version = int32(header.version, "version");
  into.opaque = int32(header.opaque, "opaque");
  into.flag = int32(header.flag, "flag");
  into.remark = scalarText(header.remark, "remark");
  into.extFields = readFields(header.extFields);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function int32(value: unknown, name: string): number {
  const number = typeof value === "string" ? Number(value) : (value ?? 0);
  if (typeof number !== "number" || (number | 0) !== number) throw badFrame(`${name} is not a 32-bit integer`);
  return number;
}

function scalarText(value: unknown, name: string): string | undefined {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (value === undefined || value === null) return undefined;
  throw badFrame(`${name} is not text`);
}

function readFields(fields: unknown): ExtFields {
  if (fields === undefined || fields === null) return {};
  if (!isObject(fields)) throw badFrame("extFields is not an object");
  for (const key in fields) if (typeof fields[key] !== "string") return convertFields(fields);
  return fields as ExtFields;
}

function convertFields(fields: Record<string, unknown>): ExtFields {
  const converted: ExtFields = {};
  for (const [key, value] of Object.entries(fields)) {
    const text = scalarText(value, "a value of extFields");
    if (text !== undefined) setField(converted, key, text);
  }
  return converted;
}
