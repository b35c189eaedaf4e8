import { describe } from "vitest";
import { behaviourSuite } from "../e2e/behaviour/suite.ts";
import { VERSIONS } from "./support/fixtures.ts";
import { apacheTarget } from "./support/target.ts";

describe.each(VERSIONS)("our client on Apache %s", (version) => behaviourSuite(apacheTarget(version)));
