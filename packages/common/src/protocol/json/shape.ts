import { BodyError } from "./error.ts";
import type { Json } from "./parser.ts";

export interface WriteOptions {
  /** Quote integer keys. By default they are bare, as Apache writes them. */
  readonly standardJson?: boolean;
}

/**
 * How one kind of value is read from parsed JSON and written as text. Both ways check it and throw `BodyError`.
 * `Input` is `Value` with the fields that have defaults made optional.
 */
export interface Shape<Value, Input = Value> {
  /** Absent and null both arrive as null. */
  read(json: Json): Value;
  /** Gives undefined for a value that is left out. */
  write(value: Input, options: WriteOptions): string | undefined;
}

export type ValueOf<S> = S extends Shape<infer Value, never> ? Value : never;
export type InputOf<S> = S extends { write(value: infer Input, options: WriteOptions): unknown } ? Input : never;

export function mismatch(expected: string, found: unknown): BodyError {
  return new BodyError(found === null || found === undefined ? "is missing" : `must be ${expected}`);
}

/** May be absent, and then reads as undefined. */
export function optional<V, I>(shape: Shape<V, I>): Shape<V | undefined, I | undefined> {
  return {
    read: (json) => (json === null ? undefined : shape.read(json)),
    write: (value, options) => (value === undefined ? undefined : shape.write(value, options)),
  };
}

/** May be left out by the writer or by the peer. This value is then written, or read. */
export function withDefault<V extends string | number | bigint | boolean>(
  shape: Shape<V | undefined, V>,
  fallback: NoInfer<V>,
): Shape<V, V | undefined> {
  return {
    read: (json) => (json === null ? fallback : (shape.read(json) ?? fallback)),
    write: (value, options) => shape.write(value ?? fallback, options),
  };
}
