import { startBroker, type Broker, type BrokerOptions } from "@rocketmq-ts/broker";

/** One broker of an embedded cluster. It keeps its address and its data while it is stopped. */
export class EmbeddedBroker {
  readonly name: string;
  #options: BrokerOptions;
  #address = "";
  #running: Broker | undefined;
  #changing: Promise<unknown> = Promise.resolve();
  #retired = false;

  /** @internal */
  constructor(name: string, options: BrokerOptions) {
    this.name = name;
    this.#options = { ...options, brokerName: name };
  }

  get address(): string {
    return this.#address;
  }

  get dataDir(): string {
    return this.#options.storePathRootDir;
  }

  /** Undefined while it is stopped. */
  get running(): Broker | undefined {
    return this.#running;
  }

  start(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#retired) throw new Error("This cluster is closed");
      this.#running ??= await startBroker(this.#options);
      this.#address = this.#running.address;
      this.#options = { ...this.#options, listenPort: this.#running.port };
    });
  }

  stop(): Promise<void> {
    return this.#inTurn(async () => {
      const broker = this.#running;
      this.#running = undefined;
      await broker?.close();
    });
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** @internal */
  retire(): Promise<void> {
    this.#retired = true;
    return this.stop();
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const changing = this.#changing.then(change);
    this.#changing = changing.catch(() => undefined);
    return changing;
  }
}
