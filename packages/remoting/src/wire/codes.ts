/** How a frame's header is written. Chosen per frame, so a reader takes both. */
export const SerializeType = { JSON: 0, ROCKETMQ: 1 } as const;
export type SerializeType = (typeof SerializeType)[keyof typeof SerializeType];

export const RemotingCommandType = {
  REQUEST_COMMAND: "REQUEST_COMMAND",
  RESPONSE_COMMAND: "RESPONSE_COMMAND",
} as const;
export type RemotingCommandType = keyof typeof RemotingCommandType;

/** The sender's language. A JSON header carries the name, a binary one the number. */
export const LanguageCode = {
  JAVA: 0,
  CPP: 1,
  DOTNET: 2,
  PYTHON: 3,
  DELPHI: 4,
  ERLANG: 5,
  RUBY: 6,
  OTHER: 7,
  HTTP: 8,
  GO: 9,
  PHP: 10,
  OMS: 11,
  RUST: 12,
  NODE_JS: 13,
} as const;
export type LanguageCode = (typeof LanguageCode)[keyof typeof LanguageCode];
export type LanguageName = keyof typeof LanguageCode;

const languageNames = Object.keys(LanguageCode) as LanguageName[];
const languages = new Map<unknown, LanguageCode>(
  languageNames.flatMap((name) => [
    [name, LanguageCode[name]] as const,
    [LanguageCode[name], LanguageCode[name]] as const,
  ]),
);

export function languageName(language: LanguageCode): LanguageName {
  return languageNames[language] ?? "OTHER";
}

/** Takes a name or a number. A language that we do not know is `OTHER`. */
export function readLanguage(value: unknown): LanguageCode {
  return languages.get(value) ?? LanguageCode.OTHER;
}

/** The reply codes that the transport itself gives. */
export const RemotingSysResponseCode = {
  SUCCESS: 0,
  SYSTEM_ERROR: 1,
  SYSTEM_BUSY: 2,
  REQUEST_CODE_NOT_SUPPORTED: 3,
  TRANSACTION_FAILED: 4,
} as const;

/** Release 4.9.3: the highest version at which one signing rule works on every Apache release. */
export const DEFAULT_VERSION = 399;

/** The largest frame, length prefix included. */
export const MAX_FRAME_BYTES = 16 * 1024 * 1024;
