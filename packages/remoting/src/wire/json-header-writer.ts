import { languageName } from "./codes.ts";
import type { ExtFields, Header } from "./header.ts";

/** What stands before each of the scalars. */
const LEADS = ['{"code":', ',"flag":', ',"language":"', '","opaque":', ',"version":'];
const FIELDS_LEAD = ',"extFields":';
const FIXED_BYTES = `${LEADS.join("")}${FIELDS_LEAD}}`.length;
/** Past this, `JSON.stringify` is quicker than a loop. */
const MAX_PLAIN_CHARS = 64;
const [QUOTE, COMMA, COLON, BACKSLASH, OPEN, CLOSE] = [0x22, 0x2c, 0x3a, 0x5c, 0x7b, 0x7d];

/**
 * A JSON header, fixed and measured. Most hold only short, plain fields, and copying those into bytes takes half the
 * time of making one text and converting it.
 */
export class JsonHeader {
  readonly length: number;
  readonly #scalars: string[];
  /** Names and values in turn, if none needs escaping. Otherwise the fields and any remark, as JSON. */
  readonly #rest: string[] | string;

  constructor({ code, language, version, opaque, flag, remark, extFields }: Header) {
    this.#scalars = [`${code}`, `${flag}`, languageName(language), `${opaque}`, `${version}`];
    const rest =
      remark === undefined
        ? (plainTexts(extFields) ?? JSON.stringify(extFields))
        : `${JSON.stringify(extFields)},"remark":${JSON.stringify(remark)}`;
    // Each text has two quotes, and a colon, a comma or the closing brace after it.
    const restBytes = typeof rest === "string" ? Buffer.byteLength(rest) : Math.max(1 + sum(rest) + 3 * rest.length, 2);
    this.#rest = rest;
    this.length = FIXED_BYTES + sum(this.#scalars) + restBytes;
  }

  copy(out: Buffer, at: number): void {
    const rest = this.#rest;
    for (let i = 0; i < LEADS.length; i++) {
      at = putAscii(out, putAscii(out, at, LEADS[i] as string), this.#scalars[i] as string);
    }
    at = putAscii(out, at, FIELDS_LEAD);
    out[typeof rest === "string" ? at + out.write(rest, at) : putFields(out, at, rest)] = CLOSE;
  }
}

function plainTexts(fields: ExtFields): string[] | undefined {
  const texts: string[] = [];
  for (const name of Object.keys(fields)) {
    const value: unknown = fields[name];
    if (typeof value !== "string" || !isPlain(value) || !isPlain(name)) return undefined;
    texts.push(name, value);
  }
  return texts;
}

function isPlain(text: string): boolean {
  if (text.length > MAX_PLAIN_CHARS) return false;
  for (let i = 0; i < text.length; i++) {
    const char = text.charCodeAt(i);
    if (char < 0x20 || char > 0x7e || char === QUOTE || char === BACKSLASH) return false;
  }
  return true;
}

function sum(texts: readonly string[]): number {
  let chars = 0;
  for (const text of texts) chars += text.length;
  return chars;
}

function putFields(out: Buffer, at: number, texts: readonly string[]): number {
  out[at++] = OPEN;
  for (let i = 0; i < texts.length; i++) {
    if (i > 0) out[at++] = i % 2 ? COLON : COMMA;
    out[at] = QUOTE;
    at = putAscii(out, at + 1, texts[i] as string);
    out[at++] = QUOTE;
  }
  out[at] = CLOSE;
  return at + 1;
}

function putAscii(out: Buffer, at: number, text: string): number {
  for (let i = 0; i < text.length; i++) out[at++] = text.charCodeAt(i);
  return at;
}
