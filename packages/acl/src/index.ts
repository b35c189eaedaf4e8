export type { Permission } from "./permissions.ts";
export { PlainAccessValidator, type Caller, type ValidatorOptions } from "./validator.ts";
