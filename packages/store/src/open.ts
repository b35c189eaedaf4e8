import type { Store, StoreOptions } from "./api.ts";

/** Locks the folder, recovers the log and syncs it. Rejects with `LOCKED`, `FOREIGN`, `NEWER_FORMAT` or `CORRUPT`. */
export declare function openStore(options: StoreOptions): Promise<Store>;
