/// <reference lib="esnext.disposable" preserve="true" />
import { HW_STAR, type Pointer } from "../../modules/binding.js";
import type { Bridge } from "../core/bridge.js";
import { splitCosmology } from "./cosmology.js";
import { addCrowd, type Crowd, paint } from "./crowd.js";
import { checkId, checkIds, checkLength, checkList, checkNumber, checkWhole, refuse } from "../errors.js";
import { GalaxyIndex } from "./galaxy-index.js";
import type {
  Brush,
  Ids,
  Kinds,
  Neighbour,
  PathOptions,
  RuleChanges,
  Rules,
  Vectors,
} from "../types/game.js";
import type { Handle } from "../core/handle.js";
import { findHalos, findMassFunction, findSubhalos, measurePower } from "./measures.js";
import { carry, displace, findPath, getVelocities, push, steer } from "./motion.js";
import type * as physical from "../types/physical.js";
import { namesOf } from "../core/records.js";
import { findInRectangle, findNearest, findWithin } from "./search.js";
import { Stage } from "./stage.js";
import { Volume } from "./volume.js";
import type { Id, LifeEvent, Particle, ParticleFields, Point, WorldInfo } from "../types/common.js";

/** Whole arrays, in the order of adding. */
export interface Arrays {
  ids: BigUint64Array;
  /** Places in `Halowell.kinds`. */
  kinds: Uint8Array;
  /** x and y, and z in a volume, for each particle. */
  positions: Float32Array;
  velocities: Float32Array;
  masses: Float64Array;
  /** Rows of the catalogue, or -1. */
  owners: Int32Array;
  userData: BigUint64Array;
}

const ARRAY_TYPES = {
  ids: BigUint64Array,
  kinds: Uint8Array,
  positions: Float32Array,
  velocities: Float32Array,
  masses: Float64Array,
  owners: Int32Array,
  userData: BigUint64Array,
};

function batchOf(particles: Iterable<ParticleFields>): ParticleFields[] {
  const batch = checkList<ParticleFields | null | undefined>("the batch", particles);
  return batch.map((particle) => particle ?? refuse("a particle", particle, "an object with an id"));
}

/** A world of particles. Call `free` when it is no longer needed, or declare it with `using`. */
export class World {
  readonly index: GalaxyIndex;
  readonly stage: Stage;
  readonly volume: Volume;
  private readonly core: Bridge;
  private hasMoved = false;

  /** @internal */
  constructor(private readonly handle: Handle) {
    this.core = handle.core;
    this.index = new GalaxyIndex(handle);
    this.stage = new Stage(handle);
    this.volume = new Volume(handle);
  }

  free(): void {
    this.handle.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  info(): WorldInfo {
    const { def, dimensions, counts, count, steps, time, a, cosmology } = this.handle.describe();
    const { physical, open, units, law, accuracy, block, maxSubsteps, threads } = def;
    const { omegaMatter, omegaLambda, hubble, omegaRadiation, omegaNeutrinos, onePlusW0, wa } = cosmology;
    return {
      ...{
        size: open ? [Infinity, Infinity, dimensions === 3 ? Infinity : 0] : def.size,
        physical,
        open,
        units,
        law,
        accuracy,
        block,
        maxSubsteps,
        threads,
        dimensions,
        count,
        steps,
        time,
        a,
      },
      endless: Boolean(this.core.calls._hw_universe_is_endless(this.self)),
      velocityScale: this.core.calls._hw_world_velocity_scale(this.self),
      counts: Object.fromEntries(this.core.kinds.map((kind, i) => [kind, counts[i]])),
      cosmology: omegaMatter
        ? { omegaMatter, omegaLambda, hubble, omegaRadiation, omegaNeutrinos, w0: onePlusW0 - 1, wa }
        : undefined,
    } as WorldInfo;
  }

  /** A batch is added whole or not at all, and so it is for `change` and `remove`. */
  add(batch: Iterable<ParticleFields>): void {
    const { core } = this;
    const particles = batchOf(batch);
    this.withRoomFor(particles.length, (at) => {
      particles.forEach(({ id }, i) => {
        checkId("id", id);
        core.calls._hw_particle_defaults(at + i * core.records.particle.size, HW_STAR);
      });
      this.overwrite(at, particles);
      core.attempt((error) => core.calls._hw_world_add(this.self, at, particles.length, error));
    });
  }

  /** Far quicker than `add` for many. It returns the first of their ids. */
  addArrays(crowd: Crowd): bigint {
    return addCrowd(this.handle, crowd);
  }

  /** Scatters new particles along a stroke on a sheet, and returns the first of their ids. */
  paint(brush: Brush): bigint {
    return paint(this.handle, brush);
  }

  change(batch: Iterable<ParticleFields>): void {
    const particles = batchOf(batch);
    this.withParticles(checkIds(particles.map(({ id }) => id)), (at) => {
      this.overwrite(at, particles);
      this.core.attempt((error) => this.core.calls._hw_world_set(this.self, at, particles.length, error));
    });
  }

  remove(ids: Ids): void {
    const { core } = this;
    const list = checkIds(ids);
    core.lendCopy(list, (at) =>
      core.attempt((error) => core.calls._hw_world_remove(this.self, at, list.length, error)),
    );
  }

  /** Keeps `count` particles: every site and well, and a random sample of the bodies with the same total mass. */
  thin(count: number, seed: Id = 1): void {
    const kept = BigInt(checkWhole("count", count, 0, Number.MAX_SAFE_INTEGER));
    this.core.attempt((error) =>
      this.core.calls._hw_world_thin(this.self, kept, checkId("seed", seed), error),
    );
  }

  get(ids: Ids): Particle[] {
    const list = checkIds(ids);
    return this.withParticles(
      list,
      (at) => this.core.records.particle.readList(at, list.length) as Particle[],
    );
  }

  has(id: Id): boolean {
    return Boolean(this.core.calls._hw_world_contains(this.self, checkId("id", id)));
  }

  /** In cells a second, in a universe too: x and y, and z in a volume, for each. */
  getVelocities(ids: Ids): Float64Array {
    return getVelocities(this.handle, ids);
  }

  /** In cells a second. A kinematic particle keeps the velocity, and gives up its target. */
  setVelocities(ids: Ids, velocities: Vectors): void {
    push(this.handle, "_hw_world_set_velocities", ids, "the velocities", velocities);
  }

  /** In cells a second, whatever the mass. Pinned and kinematic particles do not yield. */
  addVelocities(ids: Ids, changes: Vectors): void {
    push(this.handle, "_hw_world_add_velocities", ids, "the changes", changes);
  }

  /** In mass times cells a second. Pinned and kinematic particles do not yield. */
  applyImpulses(ids: Ids, impulses: Vectors): void {
    push(this.handle, "_hw_world_apply_impulses", ids, "the impulses", impulses);
  }

  /**
   * Makes particles kinematic, and sends them straight to their targets, where they stop. They arrive in `seconds`,
   * or by the end of the next step. Change `kinematic` to false to let one go at the speed of its last step.
   */
  steer(ids: Ids, targets: Vectors, seconds = 0): void {
    steer(this.handle, ids, targets, seconds);
  }

  /** Makes the carrier kinematic. Until it is let go, its passengers get every change in its velocity. */
  carry(carrier: Id, passengers: Ids): void {
    carry(this.handle, carrier, passengers);
  }

  /** Moves particles by one offset at once, and leaves their velocities as they are. */
  displace(ids: Ids, offset: Point): void {
    displace(this.handle, ids, offset);
  }

  /** The ids of the particles that are at most `radius` from the centre, in rising order. */
  within(centre: Point, radius: number, kinds?: Kinds): BigUint64Array {
    return findWithin(this.handle, centre, radius, kinds);
  }

  /** The same between two corners, which may lie past the world's sides. */
  withinRectangle(low: Point, high: Point, kinds?: Kinds): BigUint64Array {
    return findInRectangle(this.handle, low, high, kinds);
  }

  /** At most `count` particles, the nearest first. */
  nearest(point: Point, kinds?: Kinds, count = 1): Neighbour[] {
    return findNearest(this.handle, point, kinds, count);
  }

  /** Where a thrown body would be after each interval if all else stood still. The points do not wrap. */
  path(options: PathOptions): Float64Array {
    return findPath(this.handle, options);
  }

  /** A universe starts with every rate 1, and any other world with every rate 0. */
  rules(): Rules {
    return this.core.records.rulesDef.from((at) => this.core.calls._hw_world_rules(at, this.self));
  }

  /** It needs a sheet that is measured in cells. */
  setRules(changes: RuleChanges): void {
    const { core } = this;
    core.records.rulesDef.lend(changes === false ? {} : this.rules(), (at) => {
      if (changes === true) core.calls._hw_rules_defaults(at);
      else if (changes !== false) core.records.rulesDef.write(at, changes);
      core.attempt((error) => core.calls._hw_world_set_rules(this.self, at, error));
    });
  }

  /** Whether a universe goes on moving after a = 1. */
  setEndless(endless: boolean): void {
    if (typeof endless !== "boolean") refuse("endless", endless, "true or false");
    this.core.attempt((error) => this.core.calls._hw_universe_set_endless(this.self, Number(endless), error));
  }

  /** Give the last result back as `reuse`, and its memory is used again if there is room. */
  read<Name extends keyof Arrays>(name: Name, reuse?: Arrays[Name]): Arrays[Name] {
    const { core } = this;
    if (!Object.hasOwn(ARRAY_TYPES, name))
      refuse("the array's name", name, `one of ${Object.keys(ARRAY_TYPES).join(", ")}`);
    const { count, dimensions } = this.handle.describe();
    const Type = ARRAY_TYPES[name];
    const length = Type === Float32Array ? count * dimensions : count;
    const into = (
      reuse instanceof Type && reuse.length >= length ? reuse.subarray(0, length) : new Type(length)
    ) as Arrays[Name];
    return core.lend(into.byteLength, (at) => {
      core.records.arrays.lend({ capacity: count, [name]: at }, (arrays) =>
        core.attempt((error) => core.calls._hw_world_read(this.self, arrays, error)),
      );
      return core.copyOut(at, into);
    });
  }

  /** One step, with close passes sub-stepped. In a universe `dt` is seconds of play. */
  step(dt: number): void {
    this.move((error) => this.core.calls._hw_world_step(this.self, checkNumber("dt", dt), error));
  }

  /** Where space does not expand: runs for that long, in steps that the engine picks. */
  run(time: number): void {
    this.move((error) => this.core.calls._hw_world_run(this.self, checkNumber("time", time), error));
  }

  /**
   * One step of the timeline that `halowell run` follows, in a universe or under a cosmology.
   * It goes no further than the scale factor `until`, and does nothing once the world is there.
   */
  advance(until = 1): void {
    const { calls } = this.core;
    const { physical } = this.handle.describe().def;
    checkNumber("until", until);
    this.move((error) =>
      physical
        ? calls._hw_cosmos_advance(this.self, until, error)
        : calls._hw_universe_advance_to(this.self, until, error),
    );
  }

  /**
   * Sets your own particles expanding, with their positions as comoving and their velocities as peculiar.
   * It needs a volume with units, whose density agrees with `omegaMatter`.
   */
  expand(options: physical.ExpansionOptions): void {
    const { core } = this;
    const [cosmology, { a }] = splitCosmology(core, options, ["a"]);
    core.records.cosmology.lend(cosmology, (at) =>
      core.attempt((error) => core.calls._hw_cosmos_begin(this.self, at, checkNumber("a", a), error)),
    );
  }

  /** Under the exact law. It costs up to one force evaluation. */
  energy(): physical.Energy {
    const { core } = this;
    return core.attemptFor(core.records.energy, (at, error) =>
      core.calls._hw_world_energy(this.self, at, error),
    ) as physical.Energy;
  }

  /** Friends-of-friends halos. */
  halos(options: physical.HalosOptions = {}): physical.Halos {
    return findHalos(this.handle, options);
  }

  /** The self-bound subhalos of those halos. */
  subhalos(options: physical.SubhalosOptions = {}): physical.Subhalos {
    return findSubhalos(this.handle, options);
  }

  /** The power spectrum of the mass. */
  power(options: physical.PowerOptions = {}): physical.Power {
    return measurePower(this.handle, options);
  }

  massFunction(options: physical.MassFunctionOptions = {}): physical.MassFunction {
    return findMassFunction(this.handle, options);
  }

  /** What each particle feels, with G = 1: x and y, and z in a volume, in the order of adding. */
  accelerations(): Float64Array {
    const { core } = this;
    const { count, dimensions } = this.handle.describe();
    const found = new Float64Array(count * dimensions);
    return core.lend(found.byteLength, (at) => {
      core.attempt((error) => core.calls._hw_world_accelerations(this.self, at, BigInt(count), error));
      return core.copyOut(at, found);
    });
  }

  /** Under the exact law: the potential at each particle, with G = 1 and without its own term. */
  potentials(): Float64Array {
    const { core } = this;
    const { count } = this.handle.describe();
    const found = new Float64Array(count);
    return core.lend(found.byteLength, (at) => {
      core.attempt((error) => core.calls._hw_world_potentials(this.self, at, BigInt(count), error));
      return core.copyOut(at, found);
    });
  }

  /** What a body would feel at each point, with G = 1. Both hold x and y, and z in a volume, for each. */
  accelerationAt(points: ArrayLike<number>): Float64Array {
    const { core } = this;
    const { dimensions } = this.handle;
    if (checkLength("points", points) % dimensions !== 0)
      refuse("the count of coordinates", points.length, `a multiple of ${String(dimensions)}`);
    const values = Float64Array.from(points);
    return core.lendCopy(values, (at) =>
      core.lend(values.byteLength, (into) => {
        core.attempt((error) =>
          core.calls._hw_world_acceleration_at(this.self, at, values.length / dimensions, into, error),
        );
        return core.copyOut(into, values);
      }),
    );
  }

  /** The ids of every pulling well within so many blocks of a point, and perhaps of some further off. */
  wellsNear(point: Point, blocks = 3): BigUint64Array {
    checkWhole("blocks", blocks, 0, 2 ** 31 - 1);
    return this.core.findIds(this.handle.place(point), (at, ids, error) =>
      this.core.calls._hw_world_wells_near(this.self, at, blocks, ids, error),
    );
  }

  /** What the rules have done so far, in order, less the first `skip` events. */
  events(skip = 0): LifeEvent[] {
    const { records } = this.core;
    const { rows, count } = this.handle.events();
    const first = Math.min(checkWhole("skip", skip, 0, Number.MAX_SAFE_INTEGER), count);
    const names = namesOf(this.core, "eventKind");
    const events = records.event.readList(rows + first * records.event.size, count - first);
    return events.map((event) => ({ ...event, kind: names[event.kind] }) as LifeEvent);
  }

  /** Empties the list of events, which in a long game would grow without end. */
  clearEvents(): void {
    this.stage.clearEvents();
  }

  /** Bytes that `Halowell.restore`, or the C library, makes the same world from. */
  save(): Uint8Array<ArrayBuffer> {
    const { core } = this;
    const save = (at: Pointer, room: number) =>
      core.attemptForWord((size, error) => core.calls._hw_world_save(this.self, at, room, size, error));
    const size = save(0, 0);
    return core.lend(size, (at) => core.copyOut(at, new Uint8Array(save(at, size))));
  }

  private get self(): Pointer {
    return this.handle.pointer;
  }

  private move(step: (error: Pointer) => number): void {
    if (!this.hasMoved) this.handle.note((notes) => this.core.calls._hw_motion_notes(notes, this.self));
    this.hasMoved = true;
    this.core.attempt(step);
  }

  private withRoomFor<T>(count: number, use: (particles: Pointer) => T): T {
    return this.core.lend(count * this.core.records.particle.size, use);
  }

  private withParticles<T>(ids: BigUint64Array, use: (particles: Pointer) => T): T {
    const { core } = this;
    return this.withRoomFor(ids.length, (at) => {
      core.lendCopy(ids, (list) =>
        core.attempt((error) => core.calls._hw_world_get(this.self, list, ids.length, at, error)),
      );
      return use(at);
    });
  }

  private overwrite(at: Pointer, particles: readonly ParticleFields[]): void {
    const type = this.core.records.particle;
    const view = this.core.view();
    particles.forEach((particle, i) => type.write(at + i * type.size, particle, view));
  }
}
