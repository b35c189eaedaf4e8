import { expect, onTestFinished, test } from "vitest";
import { OUT_OF_STOCK, serveStock, stockClient } from "./src/stock.ts";

test("stock is reserved until it is sold out", async () => {
  const server = await serveStock(new Map([["tea", 3]]));
  const soldOut = [];
  const client = stockClient(server.address, (item) => soldOut.push(item));
  onTestFinished(() => client.close().then(server.close));
  expect([await client.reserve("tea", 2), await client.reserve("tea", 1), soldOut]).toEqual([1, 0, ["tea"]]);
  await expect(client.reserve("tea", 1)).rejects.toMatchObject({ responseCode: OUT_OF_STOCK });
});
