/** Lets a polling loop sleep until its next poll, or until there is a reason to look sooner. */
export class Alarm {
  #rung = false;
  #wake: (() => void) | undefined;

  /** Ends the current wait, or else the next one. */
  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  async wait(maxMs: number): Promise<void> {
    if (!this.#rung) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, maxMs);
      });
      clearTimeout(timer);
    }
    this.#rung = false;
  }
}
