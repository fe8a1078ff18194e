/** A node as one of our beats saw it. */
export interface Sighting {
  id: string;
  beat: string;
  beatIntervalMs: number;
  /** Its heartbeat's connection holds its lock, or is still to be opened. */
  present: boolean;
}

export interface Verdict extends Sighting {
  cause: "killed" | "silent";
}

/** Looks without a change after which a node is dead: when its connection has closed, and when it has not. */
const KILLED_AFTER = 4;
const SILENT_AFTER = 14;
/** After an outage, peers behind a pooler can take 15 s longer than we did to come back. */
const GRACE_AFTER_OUTAGE = 60;

/**
 * Decides which peers are dead by counting our own successful beats, never by a timestamp's age. So a clock that
 * steps, a database that is away or our own pause cannot make anyone look dead.
 */
export class Judge {
  readonly #intervalMs: number;
  #seen = new Map<string, { beat: string; unchanged: number; absent: number }>();
  #grace = 0;

  constructor(intervalMs: number) {
    this.#intervalMs = intervalMs;
  }

  lostConnection(): void {
    this.#seen.clear();
    this.#grace = GRACE_AFTER_OUTAGE;
  }

  look(peers: readonly Sighting[]): Verdict[] {
    const before = this.#seen;
    this.#seen = new Map();
    this.#grace = Math.max(this.#grace - 1, 0);
    return peers.flatMap((peer): Verdict[] => {
      const last = before.get(peer.id);
      const counts =
        last?.beat === peer.beat
          ? { unchanged: last.unchanged + 1, absent: peer.present ? 0 : last.absent + 1 }
          : { unchanged: 0, absent: 0 };
      this.#seen.set(peer.id, { beat: peer.beat, ...counts });
      if (this.#grace > 0) return [];
      const looksPerBeat = Math.max(peer.beatIntervalMs / this.#intervalMs, 1);
      if (counts.absent >= KILLED_AFTER * looksPerBeat) return [{ ...peer, cause: "killed" }];
      return counts.unchanged >= SILENT_AFTER * looksPerBeat ? [{ ...peer, cause: "silent" }] : [];
    });
  }
}
