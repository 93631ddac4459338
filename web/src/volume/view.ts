/** Draws a volume's sprites as light that adds up, and over them the box's edges and the halos' rings. */
import {
  type Vector,
  VOLUME_SPRITE_BYTES,
  type VolumeMark,
  type VolumeScene,
  type VolumeTap,
} from "halowell";
import { MathUtils, Vector2 } from "three";

import type { Spot } from "../gestures";
import type { Framing } from "../view/framing";
import { Layer, Records, SpriteFrames, SQUARE } from "../view/layer";
import { Screen } from "../view/screen";
import lightFragment from "../view/shaders/light.frag?raw";
import { Camera } from "./camera";
import edgesFragment from "./edges.frag?raw";
import edgesVertex from "./edges.vert?raw";
import ringsFragment from "./rings.frag?raw";
import ringsVertex from "./rings.vert?raw";
import space from "./space.glsl?raw";
import spritesVertex from "./sprites.vert?raw";

const SPRITE_WORDS = VOLUME_SPRITE_BYTES / Uint32Array.BYTES_PER_ELEMENT;
const CUBE_RADIUS = Math.sqrt(3) / 2;

/** In CSS pixels: the radius at which a halo shows its satellites, and lets them be picked. */
const RESOLVED = 45;

/** In the camera's distances: how deep matter is shown on either side of the centre, in full and as a slice. */
const HALF_DEPTHS = { full: 0.62, slice: 0.06 };

/** The radius that is framed, in the radii of the region in focus and of a mark. */
const MARGINS = { whole: 0.86, mark: 1.7 };

/** In CSS pixels. Panels can leave no room at all. */
const LEAST_ROOM = 120;

const EXPOSURE = 9;
const DARK_AMONG_BARYONS = 0.3;
const EDGE_OPACITY = 0.22;

/** Both ends of each edge of a cube of side 1 about the origin. */
const EDGES = [0, 1, 2].flatMap((axis) =>
  [0, 1, 2, 3].flatMap((edge) =>
    [0, 1].flatMap((end) => [edge % 2, edge >> 1].toSpliced(axis, 0, end).map((bit) => bit - 0.5)),
  ),
);

export class View {
  readonly camera: Camera;
  readonly screen: Screen;
  private readonly uniforms;
  private readonly sprites: Layer;
  private readonly rings: Layer;
  private readonly edges: Layer;
  private readonly frames: SpriteFrames;
  private readonly ringRecords = new Records(new Float32Array(), 5, "instance");
  private scene?: VolumeScene;
  private marks: readonly VolumeMark[] = [];
  private kinds = 1;
  private sliced = false;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly framing: Framing,
  ) {
    const camera = (this.camera = new Camera(canvas));
    this.screen = new Screen(canvas, camera.lens, framing);
    const uniforms = (this.uniforms = {
      centre: { value: camera.centre },
      period: { value: camera.period },
      halfDepth: { value: 1 },
      focal: { value: 1 },
      grain: { value: 1 },
      blend: { value: 1 },
      unit: { value: 1 },
      exposure: { value: 1 },
      darkLight: { value: 1 },
      isSheet: { value: false },
      picked: { value: [-1, -1] },
      resolved: { value: RESOLVED },
      showsAll: { value: true },
      cameraPosition: { value: camera.lens.position },
      size: { value: [1, 1, 1] },
      edgeOpacity: { value: 0 },
    });
    const shaders = (vertex: string, fragment: string) => ({ vertex: space + vertex, fragment });
    this.sprites = new Layer("POINTS", "add", shaders(spritesVertex, lightFragment), uniforms);
    this.frames = new SpriteFrames(this.sprites, SPRITE_WORDS);
    this.rings = new Layer("TRIANGLES", "over", shaders(ringsVertex, ringsFragment), uniforms);
    this.rings.vertices = SQUARE.length / 2;
    this.rings.instances = 0;
    this.rings.attributes = {
      position: [new Records(Float32Array.from(SQUARE), 2), 2, 0],
      mark: [this.ringRecords, 4, 0],
      hostRadius: [this.ringRecords, 1, 4],
    };
    this.edges = new Layer("LINES", "over", shaders(edgesVertex, edgesFragment), uniforms);
    this.edges.vertices = EDGES.length / 3;
    this.edges.attributes = { position: [new Records(Float32Array.from(EDGES), 3), 3, 0] };
  }

  /** In the world's unit, at the depth of the centre. */
  get lengthPerPixel(): number {
    return ((this.scene?.side ?? 1) * this.camera.distance) / this.camera.focal;
  }

  get hasMarks(): boolean {
    return this.marks.length > 0;
  }

  /** @param kinds how many kinds of matter share the light */
  begin(scene: VolumeScene, kinds: number): void {
    this.frames.receive(new Uint32Array(scene.sprites.buffer));
    this.scene = scene;
    this.kinds = kinds;
    this.uniforms.darkLight.value = kinds > 1 ? DARK_AMONG_BARYONS : 1;
    this.uniforms.isSheet.value = scene.size[2] === 0;
    this.uniforms.size.value = [...scene.size];
    this.edges.visible = scene.periodic;
    this.camera.reset(scene);
    this.showWhole(true);
  }

  receive(scene: VolumeScene, marks: readonly VolumeMark[]): void {
    this.frames.receive(new Uint32Array(scene.sprites.buffer));
    this.scene = scene;
    this.showMarks(marks);
  }

  restyle(sliced: boolean, rings: boolean): void {
    this.sliced = sliced;
    this.uniforms.showsAll.value = rings;
    this.invalidate();
  }

  highlight(place = -1): void {
    const mark = this.marks[place];
    this.uniforms.picked.value = mark ? [place, place + mark.satellites] : [-1, -1];
    this.invalidate();
  }

  showWhole(atOnce = false): void {
    if (this.scene) this.frame(this.scene.focus, MARGINS.whole * this.scene.focusRadius, atOnce);
  }

  /** A satellite is shown with enough of its host to see where it is. */
  visit(place: number): void {
    const mark = this.marks[place];
    const radius = Math.max(mark?.radius ?? 0, (this.marks[mark?.host ?? -1]?.radius ?? 0) / 3);
    if (mark) this.frame(mark.position, MARGINS.mark * radius, false);
  }

  /** Once the card is open: the sky stays where it is, unless the card has covered the mark that was tapped. */
  keepInView(place: number, { x, y }: Spot): void {
    const mark = this.marks[place];
    this.framing.held = !this.framing.covers(new Vector2(x, y));
    if (mark && !this.framing.held) this.camera.fly(mark.position, this.camera.distance, false);
  }

  tapAt({ x, y, finger }: Spot): VolumeTap {
    const { distance, focal } = this.camera;
    const halfDepth = this.uniforms.halfDepth.value;
    return {
      ...this.camera.sightAt(x, y),
      nearest: distance - halfDepth,
      farthest: distance + halfDepth,
      finger: finger / focal,
      resolved: RESOLVED / focal,
    };
  }

  invalidate(): void {
    this.screen.stale = true;
  }

  /** Returns whether it drew. */
  update(elapsed: number, blend: number): boolean {
    this.screen.fit(elapsed);
    if (this.camera.update(elapsed)) this.invalidate();
    if (!this.screen.stale || !this.scene) return false;
    const { uniforms, camera } = this;
    const unit = this.scene.focusRadius / CUBE_RADIUS;
    const halfDepth = HALF_DEPTHS[this.sliced ? "slice" : "full"] * camera.distance;
    uniforms.focal.value = camera.focal;
    uniforms.grain.value = this.screen.grain;
    uniforms.blend.value = blend;
    uniforms.unit.value = unit;
    uniforms.halfDepth.value = halfDepth;
    // A slice has less matter along each line of sight.
    uniforms.exposure.value = (EXPOSURE / Math.sqrt(this.kinds)) * (this.sliced ? 2.5 : 1);
    uniforms.edgeOpacity.value = EDGE_OPACITY * MathUtils.smoothstep(camera.distance, 0.9, 1.8);
    this.screen.draw([this.sprites], [this.edges, this.rings]);
    return true;
  }

  /** Flies to where a sphere of that radius fills the part of the screen that no panel covers. */
  private frame(place: Vector, radius: number, atOnce: boolean): void {
    this.framing.held = false;
    this.camera.fly(
      place,
      (2 * radius * this.camera.focal) / Math.max(this.framing.room, LEAST_ROOM),
      atOnce,
    );
  }

  private showMarks(marks: readonly VolumeMark[]): void {
    this.ringRecords.words = Float32Array.from(
      marks.flatMap(({ position, radius, host }) => [...position, radius, marks[host]?.radius ?? 0]),
    );
    this.rings.instances = marks.length;
    this.marks = marks;
    this.invalidate();
  }
}
