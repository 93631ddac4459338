/** Holds one well: drags it with its galaxy, and throws it. */
import type { Particle, World } from "halowell";

import type { Place } from "./messages";

/**
 * A hand is far quicker than gravity, so a well that kept all of a flick could be neither followed nor caught. It glides,
 * slowing by a factor e in GLIDE_SECONDS, and then flies on freely with a part of the throw, up to a speed at which it
 * crosses the world in CROSSING_SECONDS. It is never slowed below ORBIT_SPEED, which is a peculiar velocity.
 */
const GLIDE_SECONDS = 0.4;
const KEPT_PART = 1 / 6;
const CROSSING_SECONDS = 12;
const ORBIT_SPEED = 10;

/** What a well owns: its stars, its satellites, and the stellar wells in its halo. */
export function belongingsOf(world: World, id: bigint): bigint[] {
  world.index.refresh();
  const rows = world.index.galaxies();
  const row = rows.findIndex((galaxy) => galaxy.id === id);
  const galaxy = rows[row];
  if (!galaxy || galaxy.status === "satellite") return [];
  const owners = world.read("owners");
  return [
    ...new Set([
      ...world.read("ids").filter((other, i) => owners[i] === row && other !== id),
      ...rows.filter(({ host }) => host === row).map((satellite) => satellite.id),
      ...world.within(galaxy.position, galaxy.haloRadius, "stellar_well"),
    ]),
  ];
}

export class Hand {
  private readonly before: Pick<Particle, "pinned" | "kinematic">;
  private target?: Place;
  private glide?: Place;
  private thrownSpeed = 0;

  constructor(
    private readonly world: World,
    readonly id: bigint,
    private readonly passengers: bigint[],
  ) {
    const { pinned = false, kinematic = false } = world.get(id)[0] ?? {};
    this.before = { pinned, kinematic };
    if (pinned) world.change([{ id, pinned: false }]);
    world.carry(id, passengers);
    world.setVelocities(id, [0, 0]);
  }

  /** Whether it has been thrown, and has slowed enough to be let go. */
  get isDone(): boolean {
    return this.glide !== undefined && (this.before.pinned || this.freePart > 0.99);
  }

  move(to: Place): void {
    this.target = to;
  }

  release(velocity: Place): void {
    this.jump();
    this.glide = velocity;
    this.thrownSpeed = Math.hypot(...velocity);
  }

  /** Before steps that take so many seconds in all, or none. */
  guide(seconds: number): void {
    if (this.glide) this.slow(Math.max(Math.exp(-seconds / GLIDE_SECONDS), this.freePart));
    else if (seconds === 0) this.jump();
    else if (this.target) this.world.steer(this.id, this.target, seconds);
  }

  letGo(): void {
    this.slow(this.freePart);
    this.world.change([{ id: this.id, ...this.before }]);
  }

  /** The part of its present speed that it has once it is free. */
  private get freePart(): number {
    return Math.min(this.freeSpeed / Math.hypot(...(this.glide ?? [0])), 1);
  }

  private get freeSpeed(): number {
    if (this.before.pinned) return Number.MIN_VALUE;
    const { size, velocityScale } = this.world.info();
    const kept = Math.min(KEPT_PART * this.thrownSpeed, Math.min(size[0], size[1]) / CROSSING_SECONDS);
    return Math.max(kept, ORBIT_SPEED * velocityScale);
  }

  private slow(factor: number): void {
    const [x, y] = this.glide ?? [0, 0];
    this.world.setVelocities(this.id, (this.glide = [factor * x, factor * y]));
  }

  /** Puts the well at its target without a step. */
  private jump(): void {
    const { world, id, target } = this;
    const position = world.get(id)[0]?.position;
    if (!target || !position) return;
    // The rules may have taken some of the passengers since.
    const movers = this.passengers.filter((passenger) => world.has(passenger));
    world.displace([id, ...movers], [target[0] - position[0], target[1] - position[1]]);
    this.target = undefined;
  }
}
