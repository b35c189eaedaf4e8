/** A setting or a file that stops the start. The message names the key or the file. */
export class NamesrvConfigError extends Error {
  override readonly name = "NamesrvConfigError";
  readonly code = "BAD_CONFIG";
}
