/** The camera: orbit, pan and zoom, following, and flights. */
import { MathUtils, MOUSE, PerspectiveCamera, Plane, Raycaster, TOUCH, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { wantsStillness } from "../device";
import type { Aim } from "../engine/messages";
import type { Spot } from "../gestures";
import { across, lerp } from "./torus";

const FIELD_OF_VIEW = 42;
const SHEET = new Plane(new Vector3(0, 0, 1));
const NEAREST = 1.2;
const STEEPEST = 1.15;
const FLIGHT_SECONDS = 2.2;

/** After a dive the camera sways this many radians about its shot, once in so many seconds, and never leaves it. */
const SWAY = { bearing: 0.16, tilt: 0.06, seconds: 28, easingSeconds: 1.5 };

/** In CSS pixels. It is under twice the crosshair's finger, so the keys can aim at anything. */
const KEY_STEP = 14;

export interface Shot {
  distance: number;
  /** From straight above, in radians. */
  tilt: number;
  /** Round the vertical. A flight without one keeps its own. */
  bearing?: number;
}

interface Course {
  /** Where the target is to go, if it follows nothing. */
  place?: [number, number];
  seconds?: number;
  /** The camera then sways until it is touched. */
  sway?: boolean;
}

interface Flight extends Course {
  from: Required<Shot>;
  to: Shot;
  /** How far the target was from what it follows. */
  lag?: [number, number];
  done: number;
}

function between(from: Required<Shot>, to: Shot, part: number): Shot {
  return {
    distance: from.distance * (to.distance / from.distance) ** part,
    tilt: lerp(from.tilt, to.tilt, part),
    bearing: from.bearing + part * across(from.bearing, to.bearing ?? from.bearing, 2 * Math.PI),
  };
}

export class Rig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 1e4);
  following = false;
  private readonly controls: OrbitControls;
  private flight?: Flight;
  private sway?: { round: Shot; seconds: number };
  /** The target after the last update. Only a pan moves it from there. */
  private readonly held = new Vector3();
  private sides: [number, number] = [1, 1];
  private moved = true;

  /** @param letGo called when a pan ends the following */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly letGo: () => void,
  ) {
    this.camera.up.set(0, 0, 1);
    this.controls = Object.assign(new OrbitControls(this.camera, canvas), {
      screenSpacePanning: false,
      minDistance: NEAREST,
      maxPolarAngle: STEEPEST,
      dampingFactor: 0.15,
      keyPanSpeed: KEY_STEP,
      keyRotateSpeed: 10,
      mouseButtons: { LEFT: MOUSE.PAN, MIDDLE: MOUSE.DOLLY, RIGHT: MOUSE.ROTATE },
      touches: { ONE: TOUCH.PAN, TWO: TOUCH.DOLLY_ROTATE },
    });
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => (this.moved = true));
    const yieldToVisitor = () => {
      this.sway = undefined;
      if (!this.following) this.flight &&= { ...this.flight, place: undefined };
    };
    this.controls.addEventListener("start", yieldToVisitor);
    canvas.addEventListener("keydown", ({ key }) => {
      if (key !== " ") yieldToVisitor();
    });
  }

  get target(): Vector3 {
    return this.controls.target;
  }

  get shot(): Required<Shot> {
    return {
      distance: this.controls.getDistance(),
      tilt: this.controls.getPolarAngle(),
      bearing: this.controls.getAzimuthalAngle(),
    };
  }

  /** The distance at which so many cells span so many CSS pixels. */
  distanceFor(cells: number, pixels: number): number {
    return (cells * this.focal) / pixels;
  }

  /** CSS pixels that a cell spans at a depth of one. */
  get focal(): number {
    return this.canvas.clientHeight / 2 / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
  }

  /** @param widest the shot that shows the whole world */
  reset(sides: [number, number], shot: Shot, widest = shot): void {
    this.sides = sides;
    this.flight = this.sway = undefined;
    this.controls.maxDistance = 2 * widest.distance;
    this.target.set(sides[0] / 2, sides[1] / 2, 0);
    this.take(shot);
  }

  fly(to: Shot, course: Course = {}): void {
    this.flight = { ...course, from: this.shot, to, done: wantsStillness() ? 1 : 0 };
    this.sway = course.sway && !wantsStillness() ? { round: to, seconds: 0 } : undefined;
  }

  /** A galaxy grows and takes its shape while it is watched, so the shot to sway about changes. */
  keepSwayingRound(shot: Shot): void {
    if (this.sway) this.sway.round = shot;
  }

  zoom(factor: number): void {
    this.flight = undefined;
    this.take({ ...this.shot, distance: this.shot.distance * factor });
  }

  /** The line of sight through a point of the screen: where it meets the sheet, and how it slopes. */
  aimAt({ x, y, finger }: Spot): Aim | undefined {
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight),
      this.camera,
    );
    const hit = caster.ray.intersectPlane(SHEET, new Vector3());
    if (!hit) return undefined;
    const { direction } = caster.ray;
    return {
      point: [hit.x, hit.y],
      slope: [direction.x / direction.z, direction.y / direction.z],
      finger: (finger * hit.distanceTo(this.camera.position)) / this.focal,
    };
  }

  /** Where a point of the sheet is on the screen. */
  screenOf([x, y]: [number, number]): Vector2 {
    const seen = new Vector3(x, y, 0).project(this.camera);
    return new Vector2(
      ((1 + seen.x) * this.canvas.clientWidth) / 2,
      ((1 - seen.y) * this.canvas.clientHeight) / 2,
    );
  }

  /** Returns whether the camera has moved. */
  update(elapsed: number, pick: [number, number] | undefined): boolean {
    this.controls.enableDamping = !wantsStillness();
    this.controls.zoomToCursor = !this.following;
    const { flight, target } = this;

    this.controls.update(elapsed);
    if (this.following && !flight && this.held.distanceTo(target) > this.shot.distance / this.focal)
      this.letGo();

    let left = 0;
    if (flight) {
      flight.done = Math.min(flight.done + elapsed / (flight.seconds ?? FLIGHT_SECONDS), 1);
      const part = MathUtils.smootherstep(flight.done, 0, 1);
      // The target arrives first, or a dive would lose sight of it.
      left = (1 - part) ** 3;
      this.take(between(flight.from, flight.to, part));
      if (flight.done === 1) this.flight = undefined;
    } else if (this.sway) {
      const { distance, tilt, bearing = 0 } = this.sway.round;
      const phase = (2 * Math.PI * (this.sway.seconds += elapsed)) / SWAY.seconds;
      const swayed = {
        distance,
        tilt: tilt + SWAY.tilt * (1 - Math.cos(phase)),
        bearing: bearing + SWAY.bearing * Math.sin(phase),
      };
      this.take(between(this.shot, swayed, 1 - Math.exp(-elapsed / SWAY.easingSeconds)));
    }
    const goal = this.following ? pick : flight?.place;
    if (goal) {
      const way: [number, number] = [
        across(target.x, goal[0], this.sides[0]),
        across(target.y, goal[1], this.sides[1]),
      ];
      const lag = flight ? (flight.lag ??= way) : way;
      this.slide(way[0] - left * lag[0], way[1] - left * lag[1]);
    }
    const [width, height] = this.sides;
    this.slide(-width * Math.floor(target.x / width), -height * Math.floor(target.y / height));
    this.held.copy(target);
    this.camera.updateMatrixWorld();
    const { moved } = this;
    this.moved = false;
    return moved;
  }

  private slide(x: number, y: number): void {
    const way = new Vector3(x, y, 0);
    this.target.add(way);
    this.camera.position.add(way);
    if (way.length() < 1e-6) return;
    // Otherwise the controls would notice the move only at the next picture, and have it drawn again.
    this.controls.update(0);
    this.moved = true;
  }

  private take({ distance, tilt, bearing = 0 }: Shot): void {
    const way = new Vector3(
      Math.sin(tilt) * Math.sin(bearing),
      -Math.sin(tilt) * Math.cos(bearing),
      Math.cos(tilt),
    );
    this.camera.position.copy(this.target).addScaledVector(way, distance);
    this.controls.update(0);
    this.moved = true;
  }
}
