/**
 * Gives the tool the presses that it wants, from a mouse, a finger or the Enter key. It listens before the camera and the
 * picker do, and what it lets through works as it does when watching.
 */

import type { Action, Place } from "../engine/sandbox/messages";
import { crosshairSpot, type Spot, spotOf } from "../gestures";
import { block } from "../panels/dom";
import type { Watch } from "../watch";
import { brushRadius, Gesture, type Touch } from "./gesture";
import type { Toolbar } from "./toolbar";

/** A finger waits this long before it edits, in case it is the first of a pinch. */
const PINCH_SECONDS = 0.12;

/** In CSS pixels: the radius of the ring that every well has in play. */
const RING = 8;

const now = () => performance.now() / 1000;

export class Handling {
  /** While it is not, every press goes to the camera. */
  isOn = false;
  private readonly sky = block("sky");
  private readonly crosshair = block("crosshair");
  /** `pointer` is its latest event, or nothing for the key. */
  private press?: { gesture: Gesture; pointer: PointerEvent | undefined; beginsAt: number };
  private mouse?: Spot;
  private replayed?: PointerEvent;

  constructor(
    private readonly watch: Watch,
    private readonly toolbar: Toolbar,
    private readonly act: (action: Action) => void,
  ) {
    const skies = block("skies");
    skies.addEventListener("pointerdown", (event) => this.onPointerDown(event), true);
    skies.addEventListener("pointermove", (event) => this.onPointerMove(event), true);
    skies.addEventListener("pointerleave", () => (this.mouse = undefined));
    skies.addEventListener("pointerup", (event) => {
      if (event.pointerId === this.press?.pointer?.pointerId) this.release(event.timeStamp / 1000);
    });
    skies.addEventListener("pointercancel", (event) => {
      if (event.pointerId === this.press?.pointer?.pointerId) this.cancel();
    });
    skies.addEventListener("keydown", (event) => this.onKeyDown(event), true);
    addEventListener("keyup", ({ key, timeStamp }) => {
      if (key !== "Enter" || this.press?.pointer) return;
      // The arrows may have moved the camera since the last picture.
      this.follow(timeStamp / 1000);
      this.release(timeStamp / 1000);
    });
    this.sky.addEventListener("blur", () => this.release());
  }

  get isPressed(): boolean {
    return this.press !== undefined;
  }

  /** The camera may move under a pointer that is still, as the arrows make it. */
  tick(elapsed: number): void {
    const { press } = this;
    if (press) {
      if (now() >= press.beginsAt) press.gesture.begin();
      this.follow(now());
      press.gesture.dwell(elapsed);
    }
    this.showCursor();
  }

  /** Without a time, nothing is thrown. */
  release(time = Infinity): void {
    const { press, spot } = this;
    this.press = undefined;
    if (press?.gesture.end(time) && spot) void this.watch.picker.tap(spot);
  }

  /** Takes back the edit that is under way. */
  cancel(): void {
    this.press?.gesture.cancel();
    this.press = undefined;
  }

  /** Where the tool is aimed. */
  private get spot(): Spot | undefined {
    if (this.press?.pointer) return spotOf(this.press.pointer);
    return this.press || !this.crosshair.hidden ? crosshairSpot(this.crosshair) : this.mouse;
  }

  private onPointerDown(event: PointerEvent): void {
    if (!this.isOn || event === this.replayed) return;
    const first = this.press?.pointer;
    if (first?.pointerType === "touch" && event.pointerType === "touch") {
      // Two fingers are the camera's, so it is told of the first as well.
      this.cancel();
      this.sky.dispatchEvent((this.replayed = new PointerEvent("pointerdown", first)));
    } else if (this.press) {
      event.stopPropagation();
    } else if (event.isPrimary && event.button === 0 && !event.shiftKey && this.take(spotOf(event), event)) {
      event.stopPropagation();
      this.sky.setPointerCapture(event.pointerId);
      this.crosshair.hidden = true;
    }
  }

  private onPointerMove(event: PointerEvent): void {
    this.mouse = event.pointerType === "touch" ? undefined : spotOf(event);
    if (event.pointerId !== this.press?.pointer?.pointerId) return;
    this.press.pointer = event;
    this.follow(event.timeStamp / 1000);
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (!this.isOn || event.key !== "Enter") return;
    this.crosshair.hidden = false;
    if (!this.press && !event.repeat && !this.take(crosshairSpot(this.crosshair), undefined)) return;
    event.stopPropagation();
  }

  /** Returns whether the tool has a use for a press here. */
  private take(spot: Spot, pointer: PointerEvent | undefined): boolean {
    const { tool, size } = this.toolbar;
    const touch = this.touchAt(spot, pointer ? pointer.timeStamp / 1000 : now());
    const well = touch && this.wellAt(touch, spot);
    if (!touch || (tool === "move" && !well)) return false;
    // A camera that followed the dragged well would run away with it, and a notice would slide the sky under the hand.
    this.watch.picker.follow(false);
    this.watch.view.holdStill(spot);
    const gesture = new Gesture(tool, size, touch, well, this.act);
    const waits = pointer?.pointerType === "touch";
    this.press = { gesture, pointer, beginsAt: waits ? now() + PINCH_SECONDS : 0 };
    if (!waits) gesture.begin();
    return true;
  }

  private follow(time: number): void {
    const { press, spot } = this;
    const touch = spot && this.touchAt(spot, time);
    if (!press || !touch) return;
    // The camera wraps round the world, and a stroke must not.
    press.gesture.moveTo({ ...touch, at: this.watch.view.imageNear(press.gesture.last.at, touch.at) });
  }

  private touchAt({ x, y }: Spot, time: number): Touch | undefined {
    const aim = this.watch.view.rig.aimAt({ x, y, finger: 1 });
    return aim && { at: aim.point, cellsPerPixel: aim.finger, time };
  }

  /**
   * The nearest ring, or for Move the galaxy, that is under the pointer. It goes by the frame on the screen, because the
   * worker's answer would come after the camera had taken the press.
   */
  private wellAt({ at, cellsPerPixel }: Touch, { finger }: Spot): { id: bigint; at: Place } | undefined {
    const { tool } = this.toolbar;
    if (tool === "paint") return undefined;
    let best: { id: bigint; at: Place; score: number } | undefined;
    for (const mark of this.watch.player.frame?.marks ?? []) {
      const place = this.watch.view.imageNear(at, mark.position);
      const distance = Math.hypot(place[0] - at[0], place[1] - at[1]);
      const ring = mark.flag ? Math.max(mark.size, RING * cellsPerPixel, finger * cellsPerPixel) : 0;
      const shape = tool === "move" && mark.galaxyRadius > 0 ? mark.galaxyRadius + finger * cellsPerPixel : 0;
      const score = distance < ring ? distance / ring : distance < shape ? 1 + distance / shape : Infinity;
      if (score < (best?.score ?? Infinity)) best = { id: mark.id, at: place, score };
    }
    return best;
  }

  private showCursor(): void {
    const spot = this.isOn ? this.spot : undefined;
    const { tool, size } = this.toolbar;
    const touch = spot && !this.press ? this.touchAt(spot, 0) : undefined;
    const onWell = spot && touch && this.wellAt(touch, spot);
    const brush = block("brush");
    brush.hidden = !spot || onWell !== undefined || (tool !== "paint" && tool !== "erase");
    if (spot && !brush.hidden) {
      const [left, top, width] = [spot.x, spot.y, 2 * brushRadius(size)].map(
        (pixels) => `${pixels.toFixed()}px`,
      );
      Object.assign(brush.style, { left, top, width, height: width });
    }
    const onWellCursor = tool === "erase" ? "pointer" : "move";
    const usual = tool === "move" ? (this.press ? "move" : "") : "crosshair";
    this.sky.style.cursor = !this.isOn ? "" : onWell ? onWellCursor : usual;
    document.body.toggleAttribute("data-handling", this.isPressed);
  }
}
