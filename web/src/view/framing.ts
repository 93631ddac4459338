/** Which point of the screen the camera looks through, and which points the panels cover. */
import { MathUtils, Vector2 } from "three";

import { wantsStillness } from "../device";

const EASING_SECONDS = 0.12;

/** In CSS pixels: how far from a panel a point must be to be in plain view. */
const MARGIN = 28;

export class Framing {
  readonly centre = new Vector2();
  /** While it is held, the centre does not follow the middle of the clear part, so the sky does not slide. */
  held = false;
  private layout = "";

  /** @param clear the part of the screen that no panel covers */
  constructor(
    private readonly clear: HTMLElement,
    private readonly crosshair: HTMLElement,
  ) {}

  /** The shorter side of the clear part. */
  get room(): number {
    return Math.min(this.clear.offsetWidth, this.clear.offsetHeight);
  }

  /** Returns whether the centre has moved. */
  update(elapsed: number, resized: boolean): boolean {
    if (resized || (!this.crosshair.hidden && this.covers(this.centre))) this.held = false;
    const { x, y, width, height } = this.clear.getBoundingClientRect();
    const wanted = new Vector2(x + width / 2, y + height / 2).round();
    if (!resized && (this.held || this.centre.equals(wanted))) return false;
    if (resized || wantsStillness() || this.centre.distanceTo(wanted) < 1) this.centre.copy(wanted);
    else this.centre.lerp(wanted, 1 - Math.exp(-elapsed / EASING_SECONDS));
    this.crosshair.style.left = `${String(this.centre.x)}px`;
    this.crosshair.style.top = `${String(this.centre.y)}px`;
    return true;
  }

  /** Whether a panel has come, gone or changed its size since this was last asked. */
  takeLayoutChange(): boolean {
    const before = this.layout;
    this.layout = JSON.stringify(this.clear.getBoundingClientRect());
    return this.layout !== before;
  }

  covers({ x, y }: Vector2): boolean {
    return [...document.querySelectorAll("#screen .panel, #banner:not(.silent), #notices p")].some(
      (panel) => {
        const { left, right, top, bottom, width } = panel.getBoundingClientRect();
        const reach = MARGIN / 2;
        return width > 0 && x > left - reach && x < right + reach && y > top - reach && y < bottom + reach;
      },
    );
  }

  /** The nearest point that is well inside the clear part. */
  nearestClear({ x, y }: Vector2): Vector2 {
    const { left, right, top, bottom } = this.clear.getBoundingClientRect();
    const margin = Math.min(2 * MARGIN, this.room / 2);
    return new Vector2(
      MathUtils.clamp(x, left + margin, right - margin),
      MathUtils.clamp(y, top + margin, bottom - margin),
    );
  }
}
