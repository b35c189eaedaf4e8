import { expect, test } from "vitest";
import { History } from "./history.ts";

const at = (id, offset, more = {}) => ({ id, body: id, queue: "q", offset, storedMs: 10, ...more });

test.each([
  ["lost", (history) => history.deliver(at("a", 0))],
  ["invented", (history) => ["a", "b", "z"].forEach((id, offset) => history.deliver(at(id, offset)))],
  ["corrupted", (history) => [at("a", 0), at("b", 1, { body: "c" })].forEach((each) => history.deliver(each))],
  ["corrupted", (history) => [at("a", 0), at("b", 0)].forEach((each) => history.deliver(each))],
  ["reordered", (history) => [at("a", 1), at("b", 0)].forEach((each) => history.deliver(each))],
  ["early", (history) => [at("a", 0), at("b", 1, { storedMs: 9 })].forEach((each) => history.deliver(each))],
  ["rolled back", (history) => ["a", "b", "half"].forEach((id, offset) => history.deliver(at(id, offset)))],
  [
    "went back",
    (history) => ([at("a", 0), at("b", 1)].forEach((each) => history.deliver(each)), history.sawOffset("q", 0)),
  ],
])("the checker finds what is %s", (kind, misbehave) => {
  const history = new History();
  for (const id of ["a", "b"]) history.send({ id, body: id, key: "k", dueMs: 10 }).outcome = "acknowledged";
  history.send({ id: "unanswered", body: "" });
  history.send({ id: "half", body: "half", transactional: true }).outcome = "acknowledged";
  for (const decision of ["rollback", "commit"]) history.decide("half", decision).outcome = "acknowledged";
  history.committed("q", 1);
  misbehave(history);
  expect(history.check({ leastAcknowledged: 3 }).faults).toEqual([expect.stringMatching(`^${kind}:`)]);
});

test("a run with too little traffic fails", () => {
  expect(new History().check({ leastAcknowledged: 1 }).faults).toEqual([expect.stringMatching("^idle:")]);
});
