/** A quiet tap sends an empty batch this often. */
export const HEARTBEAT_MS = 10_000;

/** The query of `POST /v1/events`, whose body is one batch. */
export type Delivery = {
  /** The tap's clock as it sends, from which the collector learns how far off that clock is. */
  sentAtMs?: number;
  /** Newer batches are waiting, so the silence after this one means nothing. */
  behind?: boolean;
};

/**
 * The body of a 200: every batch up to `sequence` is on disk. A 400, 413 or 422 refuses the batch for good;
 * after anything else the tap keeps it and tries again.
 */
export type Acknowledgement = { sequence: number };
