/** Draws the frames through the camera, and only when something has changed. */
import type { Point, Vector } from "halowell";

import type { Frame, Picked, Sheet } from "../engine/messages";
import type { Spot } from "../gestures";
import type { Framing } from "./framing";
import { Lights } from "./lights";
import { Marks } from "./marks";
import { Rig, type Shot } from "./rig";
import { Screen } from "./screen";
import { across, lerp, makeSurroundings } from "./torus";

/** In the camera's distances. */
const HORIZON = 1.7;

/** In CSS pixels. Panels can leave no room at all, and nothing fits in that. */
const LEAST_ROOM = 80;

const TILTS = { overview: 0.42, offAxis: 0.25 };
const UNCOVERING_SECONDS = 0.6;

export class View {
  readonly rig: Rig;
  picked?: Picked;
  private readonly screen: Screen;
  private readonly surroundings = makeSurroundings();
  private readonly lights = new Lights(this.surroundings);
  private readonly marks = new Marks(this.surroundings);
  /** Where on the screen the pick was tapped, which tells which copy of the field it is seen in. */
  private tapped?: Spot;
  private why = { from: 0, to: 0 };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly framing: Framing,
    letGo: () => void,
  ) {
    this.rig = new Rig(canvas, letGo);
    this.screen = new Screen(canvas, this.rig.camera, framing);
  }

  get hasSize(): boolean {
    return this.screen.hasSize;
  }

  /** Most of one copy of the field, whatever the screen's shape. */
  get overview(): Shot {
    const { clientWidth, clientHeight } = this.canvas;
    const pixels = Math.max(0.88 * clientWidth, 0.68 * clientHeight);
    return {
      distance: this.rig.distanceFor(Math.min(...this.surroundings.sides.value), pixels),
      tilt: TILTS.overview,
    };
  }

  /** A shot that a circle of this radius just fits in. With an axis, it is from near that. */
  closeUp(radius: number, axis?: Vector): Shot {
    const distance = this.rig.distanceFor(2.2 * radius, Math.max(this.framing.room, LEAST_ROOM));
    return axis
      ? {
          distance,
          tilt: Math.abs(Math.acos(Math.min(axis[2], 1)) - TILTS.offAxis),
          bearing: Math.atan2(axis[0], -axis[1]),
        }
      : { distance, tilt: TILTS.overview };
  }

  /** In the sheet, to the nearest image. */
  distanceBetween(from: Vector, to: Vector): number {
    const [x, y] = this.imageNear([from[0], from[1]], to);
    return Math.hypot(x - from[0], y - from[1]);
  }

  /** The image of a place that is nearest to a point. */
  imageNear(point: [number, number], place: Point): [number, number] {
    const along = (axis: 0 | 1) =>
      point[axis] + across(point[axis], place[axis], this.surroundings.sides.value[axis]);
    return [along(0), along(1)];
  }

  begin(sheet: Sheet): void {
    this.surroundings.sides.value = sheet.size;
    this.lights.begin(sheet);
    this.marks.receive([], true);
    this.rig.reset(sheet.size, this.overview);
    this.recentre();
  }

  /** Shows another world through the same camera, if it is of the same size. */
  exchange(sheet: Sheet): void {
    const isOther = sheet.size.some((side, axis) => side !== this.surroundings.sides.value[axis]);
    if (isOther) this.begin(sheet);
    else this.lights.begin(sheet);
  }

  receive(frame: Frame, cut: boolean): void {
    this.lights.receive(frame.stars, cut);
    this.marks.receive(frame.marks, cut);
    this.why = { from: this.why.to, to: Number(frame.look.why && frame.picked?.galaxy !== undefined) };
  }

  showScaffold(shown: boolean): void {
    this.lights.scaffold.visible = shown;
    this.invalidate();
  }

  invalidate(): void {
    this.screen.stale = true;
  }

  /** From now on the camera looks through the middle of what the panels leave clear. */
  recentre(): void {
    this.framing.held = false;
    this.tapped = undefined;
  }

  /** After a tap the sky stays where it is, unless a panel comes to cover the pick. */
  holdStill({ x, y, finger }: Spot): void {
    this.framing.held = true;
    this.tapped = { x, y, finger };
    this.uncoverPick();
  }

  showWhole(): void {
    const [width, height] = this.surroundings.sides.value;
    this.recentre();
    this.rig.fly({ ...this.overview, bearing: 0 }, { place: [width / 2, height / 2] });
  }

  /** Returns whether it drew. */
  update(elapsed: number, blend: number): boolean {
    this.screen.fit(elapsed);
    if (this.framing.takeLayoutChange()) this.uncoverPick();
    const moved = this.rig.update(elapsed, this.picked && this.marks.placeOf(this.picked.mark, blend));
    if (!moved && !this.screen.stale) return false;
    this.draw(blend);
    return true;
  }

  /** Of the last frame. */
  picture(): Promise<Blob | null> {
    return this.screen.picture(() => this.draw(1));
  }

  private uncoverPick(): void {
    const { rig, framing, picked, tapped } = this;
    const near = tapped && rig.aimAt(tapped)?.point;
    if (!picked || !near) return;
    const nearest = this.imageNear(near, picked.mark.position);
    const seen = rig.screenOf(nearest);
    if (!framing.covers(seen)) return;
    const { x, y } = framing.nearestClear(seen);
    this.tapped = { x, y, finger: 0 };
    const goal = rig.aimAt(this.tapped)?.point;
    if (!goal) return;
    rig.fly(rig.shot, {
      place: [rig.target.x + nearest[0] - goal[0], rig.target.y + nearest[1] - goal[1]],
      seconds: UNCOVERING_SECONDS,
    });
  }

  private draw(blend: number): void {
    const { camera, target, shot } = this.rig;
    const why = lerp(this.why.from, this.why.to, blend);
    this.surroundings.grain.value = this.screen.grain;
    this.surroundings.focal.value = this.rig.focal * this.screen.grain;
    this.surroundings.target.value = [target.x, target.y];
    this.surroundings.horizon.value = Math.min(
      HORIZON * shot.distance * Math.max(camera.aspect, 1),
      ...this.surroundings.sides.value,
    );
    this.lights.uniforms.why.value = why;
    this.lights.prepare(blend);
    this.marks.prepare(blend, this.picked, why);
    this.screen.draw([this.lights.stars, this.lights.scaffold], [this.marks]);
  }
}
