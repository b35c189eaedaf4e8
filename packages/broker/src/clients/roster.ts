import type { Connection } from "@rocketmq-ts/remoting";
import { failure } from "../refusals.ts";

const SILENCE_MS = 120_000;
/** Pairs of a connection and a group. */
const MAX_MEMBERSHIPS = 200_000;

export interface Client {
  readonly connection: Connection;
  readonly clientId: string;
  readonly language: string | undefined;
  readonly version: number;
}

export interface Member<Data> extends Client {
  readonly data: Data;
  readonly heardMs: number;
}

/** Who is in which group. Membership belongs to a connection, and ends with it or after two minutes of silence. */
export class Roster<Data> {
  readonly #groups = new Map<string, Map<Connection, Member<Data>>>();
  readonly #groupsOf = new Map<Connection, Set<string>>();
  readonly #onLeft: (group: string) => void;
  #size = 0;

  constructor(onLeft: (group: string) => void = () => undefined) {
    this.#onLeft = onLeft;
  }

  get groups(): string[] {
    return [...this.#groups.keys()];
  }

  members(group: string): Member<Data>[] {
    return [...(this.#groups.get(group)?.values() ?? [])];
  }

  get(group: string, connection: Connection): Member<Data> | undefined {
    return this.#groups.get(group)?.get(connection);
  }

  /** The client's newest connection. */
  find(clientId: string, group?: string): Member<Data> | undefined {
    const members = (group === undefined ? this.groups : [group]).flatMap((each) => this.members(each));
    return members.filter((member) => member.clientId === clientId).sort((a, b) => b.heardMs - a.heardMs)[0];
  }

  /** Gives what it was before. */
  join(group: string, client: Client, data: Data, nowMs: number): Member<Data> | undefined {
    const { connection } = client;
    const before = this.get(group, connection);
    if (connection.closed) return before;
    if (!before && this.#size >= MAX_MEMBERSHIPS)
      throw failure(`The broker has its limit of ${MAX_MEMBERSHIPS} group members`);
    if (!before) this.#size++;
    const members = this.#groups.get(group) ?? new Map<Connection, Member<Data>>();
    this.#groups.set(group, members.set(connection, { ...client, data, heardMs: nowMs }));
    this.#groupsOf.set(connection, (this.#groupsOf.get(connection) ?? new Set<string>()).add(group));
    return before;
  }

  leave(group: string, connection: Connection): void {
    const members = this.#groups.get(group);
    if (!members?.delete(connection)) return;
    this.#size--;
    if (members.size === 0) this.#groups.delete(group);
    const groups = this.#groupsOf.get(connection);
    groups?.delete(group);
    if (groups?.size === 0) this.#groupsOf.delete(connection);
    this.#onLeft(group);
  }

  disconnect(connection: Connection): void {
    for (const group of this.#groupsOf.get(connection) ?? []) this.leave(group, connection);
  }

  expire(nowMs: number): void {
    for (const [group, members] of this.#groups) {
      for (const { connection, heardMs } of members.values())
        if (nowMs - heardMs > SILENCE_MS) this.leave(group, connection);
    }
  }
}
