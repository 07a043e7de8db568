const MILLISECONDS = 550;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** A change that takes a moment, unless the reader has asked for less motion. */
export class Tween {
  private began = 0;
  private apply?: (share: number) => void;

  start(apply: (share: number) => void, instant = false): void {
    this.apply = apply;
    this.began = instant || reducedMotion.matches ? -Infinity : performance.now();
  }

  get running(): boolean {
    return Boolean(this.apply) && this.began > -Infinity;
  }

  stop(): void {
    this.apply = undefined;
  }

  /** Returns whether there is more to come. */
  advance(): boolean {
    const share = Math.min((performance.now() - this.began) / MILLISECONDS, 1);
    this.apply?.(1 - (1 - share) ** 3);
    if (share === 1) this.stop();
    return Boolean(this.apply);
  }
}
