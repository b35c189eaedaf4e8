import type { Parts } from "../parts.ts";
import { serveCatalog } from "./catalog.ts";
import { serveHandBacks } from "./hand-backs.ts";
import { serveInspection } from "./inspection.ts";
import { serveLookups } from "./lookups.ts";
import { serveMembership } from "./membership.ts";
import { serveOffsets } from "./offsets.ts";
import { servePulls } from "./pulling.ts";
import { serveRelays } from "./relays.ts";
import { serveProducers } from "./sending.ts";

const SUBJECTS = [
  serveProducers,
  servePulls,
  serveOffsets,
  serveMembership,
  serveHandBacks,
  serveLookups,
  serveCatalog,
  serveInspection,
  serveRelays,
];

export function serveAll(parts: Parts): void {
  for (const serve of SUBJECTS) serve(parts);
}
