/** The camera always looks at the origin. To pan or fly, the volume slides under it, and a periodic box wraps. */
import type { Vector, VolumeScene, VolumeTap } from "halowell";
import { MathUtils, PerspectiveCamera, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { wantsStillness } from "../device";
import { across } from "../view/torus";

const FIELD_OF_VIEW = 36;
const FIRST_BEARING = new Vector3(0.42, -0.84, 0.34).normalize();
const OVER_A_SHEET = new Vector3(0, -0.3, 1).normalize();
const DISTANCES = { least: 1e-4, most: 30 };
const FLIGHT_SECONDS = 1.8;
const DRIFT_SPEED = 0.3;

interface Shot {
  centre: Vector3;
  distance: number;
}

export class Camera {
  readonly lens = new PerspectiveCamera(FIELD_OF_VIEW, 1, DISTANCES.least / 10, 10 * DISTANCES.most);
  /** The place in the frame that is at the origin. */
  readonly centre = new Vector3();
  /** The sides that places wrap round, or 0. */
  readonly period = new Vector3();
  private readonly controls: OrbitControls;
  private flight?: { from: Shot; to: Shot; done: number };
  private moved = true;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.lens.up.set(0, 0, 1);
    this.lens.position.copy(FIRST_BEARING);
    this.controls = Object.assign(new OrbitControls(this.lens, canvas), {
      minDistance: DISTANCES.least,
      maxDistance: DISTANCES.most,
      dampingFactor: 0.15,
      rotateSpeed: 0.6,
      keyPanSpeed: 30,
      keyRotateSpeed: 10,
      autoRotateSpeed: DRIFT_SPEED,
    });
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => (this.moved = true));
    const takeOver = () => (this.controls.autoRotate = false);
    this.controls.addEventListener("start", takeOver);
    canvas.addEventListener("keydown", takeOver);
  }

  get distance(): number {
    return this.lens.position.length();
  }

  get isFlying(): boolean {
    return this.flight !== undefined;
  }

  /** CSS pixels that a unit of length spans at a depth of one. */
  get focal(): number {
    return this.canvas.clientHeight / 2 / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
  }

  /** Starts on a new volume, which it circles slowly until it is touched. */
  reset({ size, periodic }: VolumeScene): void {
    this.period.fromArray(periodic ? size : [0, 0, 0]);
    this.lens.position.copy(size[2] > 0 ? FIRST_BEARING : OVER_A_SHEET);
    this.controls.autoRotate = !wantsStillness();
  }

  fly(place: Vector, distance: number, atOnce: boolean): void {
    const centre = new Vector3(...place);
    for (const axis of ["x", "y", "z"] as const)
      if (this.period[axis] > 0)
        centre[axis] = this.centre[axis] + across(this.centre[axis], centre[axis], this.period[axis]);
    this.flight = {
      from: { centre: this.centre.clone(), distance: this.distance },
      to: { centre, distance: Math.max(distance, DISTANCES.least) },
      done: atOnce || wantsStillness() ? 1 : 0,
    };
  }

  zoom(factor: number): void {
    this.flight = undefined;
    this.lens.position.multiplyScalar(factor);
    this.moved = true;
  }

  /** The line of sight through a point of the screen. */
  sightAt(x: number, y: number): VolumeTap {
    const { clientWidth, clientHeight } = this.canvas;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight), this.lens);
    const { origin, direction } = caster.ray;
    return { centre: this.centre.toArray(), eye: origin.toArray(), direction: direction.toArray() };
  }

  /** Returns whether the picture has changed. */
  update(elapsed: number): boolean {
    const { controls, flight, lens } = this;
    if (flight) {
      flight.done = Math.min(flight.done + elapsed / FLIGHT_SECONDS, 1);
      const part = MathUtils.smootherstep(flight.done, 0, 1);
      // On the way in the centre arrives first, and on the way out it leaves last, so that it stays in sight.
      const slid = flight.to.distance < flight.from.distance ? 1 - (1 - part) ** 3 : part ** 3;
      this.centre.lerpVectors(flight.from.centre, flight.to.centre, slid);
      lens.position.setLength(flight.from.distance * (flight.to.distance / flight.from.distance) ** part);
      if (flight.done === 1) this.flight = undefined;
      this.moved = true;
    }
    controls.enableDamping = !wantsStillness();
    controls.update(elapsed);
    this.centre.add(controls.target);
    lens.position.sub(controls.target);
    controls.target.setScalar(0);
    lens.updateMatrixWorld();
    const { moved } = this;
    this.moved = false;
    return moved;
  }
}
