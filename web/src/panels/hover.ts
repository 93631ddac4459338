/** The name of what a tap would pick, beside the mouse or the crosshair. */
import type { Spot } from "../gestures";
import { block, write } from "./dom";

export class Hover {
  private spot?: Spot;
  private asking = false;
  private stale = false;

  constructor(private readonly nameAt: (spot: Spot) => Promise<string | undefined>) {}

  moveTo(spot: Spot | undefined): void {
    this.spot = spot;
    if (spot) this.invalidate();
    else this.show(undefined);
  }

  /** The sky has moved under it. */
  invalidate(): void {
    this.stale = true;
  }

  /** One question at a time, so that a busy worker gets no queue of them. */
  async update(): Promise<void> {
    if (!this.spot || !this.stale || this.asking) return;
    this.stale = false;
    this.asking = true;
    this.show(await this.nameAt(this.spot));
    this.asking = false;
  }

  private show(name: string | undefined): void {
    const label = block("hover");
    label.hidden = !name || !this.spot;
    if (!name || !this.spot) return;
    write(label, name);
    const half = label.offsetWidth / 2;
    label.style.left = `${String(Math.min(Math.max(this.spot.x, half), innerWidth - half))}px`;
    label.style.top = `${String(this.spot.y)}px`;
  }
}
