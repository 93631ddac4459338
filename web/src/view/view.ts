/** Draws the frames through the camera, and only when something has changed. */
import type { Vector } from "halowell";
import { Vector2, WebGLRenderer } from "three";

import { wantsStillness } from "../device";
import type { Frame, Picked, Universe } from "../engine/messages";
import { Lights } from "./lights";
import { Marks } from "./marks";
import { Rig, type Shot } from "./rig";
import { ToneMapper } from "./tone-mapper";
import { across, lerp, makeSurroundings } from "./torus";

/** Stars are soft, so more pixels than this would cost much and show little. */
const MOST_PIXELS = 3e6;
const MOST_GRAIN = 2;

/** In the camera's distances. */
const HORIZON = 1.7;

/** In CSS pixels. Panels can leave no room at all, and nothing fits in that. */
const LEAST_ROOM = 80;

const TILTS = { overview: 0.42, offAxis: 0.25 };
const EASING_SECONDS = 0.12;

export class View {
  readonly rig: Rig;
  picked?: Picked;
  private readonly renderer: WebGLRenderer;
  private readonly surroundings = makeSurroundings();
  private readonly lights = new Lights(this.surroundings);
  private readonly marks = new Marks(this.surroundings);
  private readonly toneMapper = new ToneMapper();
  private readonly size = new Vector2();
  private centre?: Vector2;
  private why = { from: 0, to: 0 };
  private stale = true;

  /** @param clear the part of the screen that no panel covers, whose middle the camera looks through */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
    private readonly clear: HTMLElement,
    letGo: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.autoClear = this.renderer.sortObjects = false;
    this.rig = new Rig(canvas, letGo);
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  /** A frame that another page embeds has no size while it is hidden, so no shot can be worked out. */
  get hasSize(): boolean {
    return this.canvas.clientWidth > 0 && this.canvas.clientHeight > 0;
  }

  /** Most of one copy of the field, whatever the screen's shape. */
  get overview(): Shot {
    const { clientWidth, clientHeight } = this.canvas;
    const pixels = Math.max(0.88 * clientWidth, 0.68 * clientHeight);
    return { distance: this.rig.distanceFor(this.surroundings.side.value, pixels), tilt: TILTS.overview };
  }

  /** A shot that a circle of this radius just fits in. With an axis, it is from near that. */
  closeUp(radius: number, axis?: Vector): Shot {
    const { width, height } = this.clear.getBoundingClientRect();
    const distance = this.rig.distanceFor(2.2 * radius, Math.max(Math.min(width, height), LEAST_ROOM));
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
    const side = this.surroundings.side.value;
    return Math.hypot(across(from[0], to[0], side), across(from[1], to[1], side));
  }

  begin(universe: Universe): void {
    this.surroundings.side.value = universe.side;
    this.lights.begin(universe);
    this.marks.receive([], true);
    this.rig.reset(universe.side, this.overview);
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
    this.stale = true;
  }

  update(elapsed: number, blend: number): void {
    this.fitScreen(elapsed);
    const moved = this.rig.update(elapsed, this.picked && this.marks.placeOf(this.picked.mark, blend));
    if (moved || this.stale) this.draw(blend);
  }

  /** The canvas is blank again once it has been shown, so it is drawn for the occasion. */
  picture(blend: number): Promise<Blob | null> {
    this.draw(blend);
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  private fitScreen(elapsed: number): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const grain = Math.min(devicePixelRatio, MOST_GRAIN, Math.sqrt(MOST_PIXELS / (width * height)));
    const resized =
      this.size.x !== width || this.size.y !== height || this.surroundings.grain.value !== grain;
    if (resized) {
      this.size.set(width, height);
      this.renderer.setDrawingBufferSize(width, height, grain);
      this.toneMapper.resize(this.canvas.width, this.canvas.height);
      this.surroundings.grain.value = grain;
      this.surroundings.focal.value = this.rig.focal * grain;
    }
    const box = this.clear.getBoundingClientRect();
    const wanted = new Vector2(box.x + box.width / 2, box.y + box.height / 2);
    if (!resized && this.centre?.equals(wanted)) return;
    const eases = this.centre && !wantsStillness() && this.centre.distanceTo(wanted) > 1;
    const centre = (this.centre =
      this.centre && eases ? this.centre.lerp(wanted, 1 - Math.exp(-elapsed / EASING_SECONDS)) : wanted);
    this.rig.camera.setViewOffset(width, height, width / 2 - centre.x, height / 2 - centre.y, width, height);
    this.invalidate();
  }

  private draw(blend: number): void {
    const { camera, target, shot } = this.rig;
    const why = lerp(this.why.from, this.why.to, blend);
    this.surroundings.target.value = [target.x, target.y];
    this.surroundings.horizon.value = Math.min(
      HORIZON * shot.distance * Math.max(camera.aspect, 1),
      this.surroundings.side.value,
    );
    this.lights.uniforms.why.value = why;
    this.lights.prepare(blend);
    this.marks.prepare(blend, this.picked, why);
    this.toneMapper.render(this.renderer, this.lights, camera);
    this.renderer.render(this.marks, camera);
    this.stale = false;
  }
}
