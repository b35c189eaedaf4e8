import type { Caller, Permission, PlainAccessValidator } from "@rocketmq-ts/acl";
import type { Logger } from "@rocketmq-ts/common";
import type {
  ProcessorLimits,
  RemotingCommand,
  RemotingServer,
  Request,
  RequestDefinition,
  RequestProcessor,
  RequestSpec,
} from "@rocketmq-ts/remoting";
import { StoreError } from "@rocketmq-ts/store";
import { asRefusal } from "./refusals.ts";

export interface Rules<S extends RequestSpec> extends ProcessorLimits {
  /** What the caller must have, from the same parsed fields that the processor gets. Every caller must be known. */
  readonly needs: "admin" | "config" | ((request: Request<S>) => Permission[]);
}

/** The one way in which the broker serves a request, so that none can be served without its permission. */
export class Service {
  readonly #server: RemotingServer;
  readonly #logger: Logger;
  readonly #callers: WeakMap<RemotingCommand, Caller> | undefined;
  #lastDamage = "";

  constructor(server: RemotingServer, validator: PlainAccessValidator | undefined, logger: Logger) {
    this.#server = server;
    this.#logger = logger;
    if (!validator) return;
    const callers = (this.#callers = new WeakMap<RemotingCommand, Caller>());
    // In a hook, so that a stranger's body is never parsed.
    server.registerRPCHook({
      doBeforeRequest(_address, request, { direction, connection }) {
        if (direction === "incoming") callers.set(request, validator.authenticate(request, connection.remoteHost));
      },
    });
  }

  serve<S extends RequestSpec>(
    definition: RequestDefinition<S>,
    { needs, ...limits }: Rules<S>,
    processor: RequestProcessor<S>,
  ): void {
    const guarded: RequestProcessor<S> = (request, context) => {
      try {
        if (this.#callers) this.require(request, ...(typeof needs === "string" ? [needs] : needs(request)));
        const result = processor(request, context);
        return result instanceof Promise ? result.catch(this.#refuse) : result;
      } catch (error) {
        return this.#refuse(error);
      }
    };
    this.#server.registerProcessor(definition, guarded, limits);
  }

  /** For a permission that depends on what the request turns out to reach. */
  require({ command }: { command: RemotingCommand }, ...permissions: Permission[]): void {
    if (!this.#callers) return;
    const caller = this.#callers.get(command);
    if (!caller) throw new Error("A request reached its processor without a caller");
    for (const permission of permissions) caller.require(permission);
  }

  readonly #refuse = (error: unknown): never => {
    if (error instanceof StoreError && error.code === "CORRUPT" && error.message !== this.#lastDamage) {
      this.#logger.error({ err: error }, (this.#lastDamage = error.message));
    }
    throw asRefusal(error);
  };
}
