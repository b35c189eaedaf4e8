import { deadLetter, json, topic, type MQClientInstance } from "@rocketmq-ts/client";
import { z } from "zod";

const Order = z.object({ id: z.string(), total: z.number().positive() });
export type Order = z.infer<typeof Order>;
export type Status = "placed" | "paid" | "cancelled";

export const placed = topic("orders-placed", json(Order));
export const deadlines = topic("orders-deadlines", json(Order));
export const changes = topic("orders-changes", json<{ id: string; status: Status }>());

/** Delay level 16 is 30 minutes. Unlike `delayMs`, a level works on 4.x too. */
const PAYMENT_WINDOW = { delayLevel: 16 };

/** The service's database and its neighbours. */
export interface Shop {
  statusOf(id: string): Promise<Status | undefined>;
  insert(order: Order): Promise<void>;
  /** Moves an order on from `placed`, and gives its status afterwards. */
  settle(id: string, status: Status): Promise<Status | undefined>;
  reserveStock(order: Order): Promise<"reserved" | "discontinued">;
  notify(id: string, status: Status): Promise<void>;
}

export async function startOrderService(mq: MQClientInstance, shop: Shop) {
  // An order's message is delivered exactly if its row was written, even when this process dies in between.
  const producer = await mq.producer({
    group: "orders",
    transactions: {
      topics: [placed],
      check: async ({ value }) => ((await shop.statusOf(value.id)) ? "commit" : "rollback"),
    },
  });
  const announce = (id: string, status: Status) => producer.send(changes, { id, status }, { orderKey: id, keys: [id] });
  const settle = async (id: string, status: Status) => {
    if ((await shop.settle(id, status)) === status) await announce(id, status);
  };

  // A failure is retried with growing delays, and dead-lettered after 17 attempts.
  await mq.consume(placed, { group: "stock" }, async ({ value: order }) => {
    if ((await shop.reserveStock(order)) === "discontinued") return deadLetter("The product is discontinued");
    return producer.send(deadlines, order, PAYMENT_WINDOW);
  });
  await mq.consume(deadlines, { group: "expiry" }, ({ value }) => settle(value.id, "cancelled"));
  await mq.consume(changes, { group: "notices", ordered: true }, ({ value }) => shop.notify(value.id, value.status));

  return {
    async place(order: Order): Promise<void> {
      await producer.transaction(placed, order, () => shop.insert(order), { keys: [order.id] });
      await announce(order.id, "placed");
    },
    pay: (id: string): Promise<void> => settle(id, "paid"),
    /** Finishes what is under way. After that, nothing keeps the process alive. */
    stop: (): Promise<void> => mq.close(),
  };
}
