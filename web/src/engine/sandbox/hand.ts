/** Holds one well: drags it with its galaxy, and throws it. */
import type { Particle, World } from "halowell";

import type { Place } from "./messages";

/**
 * A hand is far quicker than gravity, so a well that kept all of a flick would cross the world for ever. It glides, slowing
 * by a factor e in GLIDE_SECONDS, and is free once it is under FREE_SPEED, which is about that of an orbit.
 */
const GLIDE_SECONDS = 0.4;
const FREE_SPEED = 10;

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
    return this.glide !== undefined && (this.before.pinned || Math.hypot(...this.glide) <= this.freeSpeed);
  }

  move(to: Place): void {
    this.target = to;
  }

  release(velocity: Place): void {
    this.jump();
    this.glide = velocity;
  }

  /** Before steps that take so many seconds in all, or none. */
  guide(seconds: number): void {
    if (this.glide) this.slow(Math.exp(-seconds / GLIDE_SECONDS));
    else if (seconds === 0) this.jump();
    else if (this.target) this.world.steer(this.id, this.target, seconds);
  }

  letGo(): void {
    this.glide ??= [0, 0];
    this.slow(Math.min(this.freeSpeed / Math.hypot(...this.glide), 1));
    this.world.change([{ id: this.id, ...this.before }]);
  }

  private get freeSpeed(): number {
    return this.before.pinned ? Number.MIN_VALUE : FREE_SPEED * this.world.info().velocityScale;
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
