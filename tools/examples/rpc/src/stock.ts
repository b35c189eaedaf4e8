import { defineRequest, field, RemotingClient, RemotingServer, RequestError } from "@rocketmq-ts/remoting";

export const OUT_OF_STOCK = 409;

const reserve = defineRequest({
  code: 10086,
  header: { item: field.text, count: field.int32 },
  reply: { header: { left: field.int32 } },
});
const soldOut = defineRequest({ code: 10087, header: { item: field.text } });

export async function serveStock(stock: Map<string, number>) {
  const server = new RemotingServer();
  server.registerProcessor(reserve, async ({ header: { item, count } }, { connection }) => {
    const left = (stock.get(item) ?? 0) - count;
    if (count < 1 || left < 0) throw new RequestError(OUT_OF_STOCK, `Cannot reserve ${count} of ${item}`);
    stock.set(item, left);
    // A server calls its client on the same connection.
    if (left === 0) await server.invoke(connection, soldOut, { header: { item } });
    return { header: { left } };
  });
  const { address } = await server.listen();
  return { address, close: () => server.close() };
}

export function stockClient(address: string, onSoldOut: (item: string) => void) {
  const client = new RemotingClient();
  client.registerProcessor(soldOut, ({ header }) => onSoldOut(header.item));
  return {
    reserve: async (item: string, count: number) =>
      (await client.invoke(address, reserve, { header: { item, count } })).header.left,
    close: () => client.close(),
  };
}
