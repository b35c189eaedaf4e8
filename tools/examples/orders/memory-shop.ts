import type { Shop, Status } from "./src/service.ts";

/** A shop in memory. An order's id says how it misbehaves. */
export function memoryShop() {
  const statuses = new Map<string, Status>();
  const notices: Record<string, Status[]> = {};
  const reservations: string[] = [];
  const shop: Shop = {
    statusOf: async (id) => statuses.get(id),
    async insert({ id }) {
      if (id !== "never-saved") statuses.set(id, "placed");
      if (id.endsWith("saved")) throw new Error("The database connection was lost");
    },
    async settle(id, status) {
      if (statuses.get(id) === "placed") statuses.set(id, status);
      return statuses.get(id);
    },
    async reserveStock({ id }) {
      reservations.push(id);
      if (id === "poison") throw new Error("The warehouse cannot read this order");
      return id === "discontinued" ? id : "reserved";
    },
    notify: async (id, status) => void (notices[id] ??= []).push(status),
  };
  return { shop, statuses, notices, attempts: (id) => reservations.filter((each) => each === id).length };
}
