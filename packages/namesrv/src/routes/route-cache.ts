import { TopicRouteData } from "@rocketmq-ts/common";
import type { RouteInfoManager } from "./route-info-manager.ts";

interface Encoded {
  readonly orderTopicConf: string | undefined;
  readonly body: Buffer;
}

/** Encoded routes, kept until any route changes. Only topics that exist get an entry. */
export class RouteCache {
  readonly #routes: Pick<RouteInfoManager, "revision" | "route">;
  readonly #dialect = new Map<string, Encoded>();
  readonly #standard = new Map<string, Encoded>();
  #revision = 0;

  constructor(routes: Pick<RouteInfoManager, "revision" | "route">) {
    this.#routes = routes;
  }

  get(topic: string, standardJson: boolean, orderTopicConf: string | undefined): Buffer | undefined {
    if (this.#revision !== this.#routes.revision) {
      this.#revision = this.#routes.revision;
      this.#dialect.clear();
      this.#standard.clear();
    }
    const cache = standardJson ? this.#standard : this.#dialect;
    const cached = cache.get(topic);
    if (cached && cached.orderTopicConf === orderTopicConf) return cached.body;
    const route = this.#routes.route(topic);
    if (!route) return undefined;
    const body = TopicRouteData.encode({ ...route, orderTopicConf }, { standardJson });
    cache.set(topic, { orderTopicConf, body });
    return body;
  }
}
