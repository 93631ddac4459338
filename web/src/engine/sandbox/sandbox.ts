/** The player's world: its edits, their undoing, and whether a file holds them. */
import { type Halowell, HalowellError, type World } from "halowell";

import { isField } from "../facts";
import { type Drawn, dropWell, emptyField, erase, paint, starMassOf } from "./edits";
import { belongingsOf, Hand } from "./hand";
import { History, type State } from "./history";
import type { Action, Standing, Start } from "./messages";

/** The worker's one live world. Only a world that is made after the last is freed gets the threads. */
export interface Slot {
  held(): World | undefined;
  drawn(): Drawn | undefined;
  /** Frees the world, and then makes the next. */
  replace(make: () => World): World;
}

/** In seconds. Orbits are far quicker in a field than in a universe. */
const LONGEST_STEP = { field: 1 / 30, universe: 1 / 4 };

/** Events are cleared when there are this many, so that a long game does not fill the memory. */
const MOST_EVENTS = 20_000;

export class Sandbox {
  /** Whether the slot holds the player's world, and not the universe that is watched. */
  private isLive = false;
  private readonly history = new History();
  private hand?: Hand;
  private starMass?: number;
  /** Whichever of the two is not in the slot. */
  private watched?: Uint8Array;
  private parked?: State;

  private version = 0;
  private versions = 0;
  /** The versions that a file holds, or that are a start with no edit. */
  private readonly safe = new Set([0]);
  private hasStarted = false;
  private readonly refusals: string[] = [];

  constructor(
    private readonly halowell: Halowell,
    private readonly slot: Slot,
  ) {}

  get standing(): Standing {
    const { well, star } = this.world.info().counts;
    return {
      isField: isField(this.world),
      unsaved: !this.safe.has(this.version),
      isChanged: this.version !== 0,
      canUndo: this.history.past.length > 0,
      canRedo: this.history.future.length > 0,
      wells: well,
      stars: star,
      held: this.hand?.id,
    };
  }

  enter(): void {
    if (this.isLive) return;
    this.watched = this.slot.held()?.save();
    if (this.parked) this.restore(this.parked);
    this.parked = undefined;
    this.isLive = true;
  }

  leave(): void {
    if (!this.isLive) return;
    const { watched } = this;
    if (this.hasStarted) this.parked = this.state();
    if (watched) this.slot.replace(() => this.halowell.restore(watched));
    this.watched = undefined;
    this.isLive = false;
  }

  act(action: Action): void {
    this.attempt(() => this.apply(action));
  }

  run(seconds: number): void {
    const { world, hand } = this;
    if (world.events(MOST_EVENTS).length > 0) world.clearEvents();
    const steps = Math.ceil(seconds / LONGEST_STEP[isField(world) ? "field" : "universe"]);
    this.attempt(() => {
      hand?.guide(seconds);
      if (hand?.isDone) this.letGo();
      for (let step = 0; step < steps; step++) world.step(seconds / steps);
    });
  }

  takeRefusals(): string[] {
    return this.refusals.splice(0);
  }

  save(toFile: boolean): { bytes: Uint8Array<ArrayBuffer>; unsaved: boolean } {
    const { bytes, version } = this.parked ?? this.state();
    if (toFile) this.safe.add(version);
    return { bytes, unsaved: !this.safe.has(version) };
  }

  private get world(): World {
    const world = this.slot.held();
    if (!world) throw new Error("no world has been started");
    return world;
  }

  /** A call that the engine refuses, as for want of memory, has changed nothing, so the world can still be saved. */
  private attempt(call: () => void): void {
    try {
      call();
    } catch (error) {
      if (!(error instanceof HalowellError) || !this.hasStarted) throw error;
      this.refusals.push(`That could not be done: ${error.message}.`);
    }
  }

  private apply(action: Action): void {
    const { past, future } = this.history;
    switch (action.type) {
      case "start":
        this.start(action.from);
        break;
      case "begin":
        this.history.remember(this.state());
        this.version = ++this.versions;
        break;
      case "cancel":
        this.travel(past, []);
        break;
      case "undo":
        this.travel(past, future);
        break;
      case "redo":
        this.travel(future, past);
        break;
      case "drop":
        this.hold(dropWell(this.world, action.at, action.size), []);
        break;
      // The page shows the world as it was a moment ago, and a well may have merged since.
      case "grab":
        if (this.world.has(action.id)) this.hold(action.id, belongingsOf(this.world, action.id));
        break;
      case "remove":
        if (this.world.has(action.id)) this.world.remove(action.id);
        break;
      case "move":
        this.hand?.move(action.to);
        break;
      case "release":
        this.hand?.release(action.velocity);
        break;
      case "paint":
        this.starMass ??= starMassOf(this.halowell, this.world);
        paint(this.world, action, action.count, this.starMass);
        break;
      case "erase":
        erase(this.world, action, this.slot.drawn());
        break;
    }
  }

  /** The world that it replaces can be brought back by undoing, unless nothing had been done to it. */
  private start(from: Start): void {
    // If a saved world cannot be made, there must be another to go back to.
    if (!this.hasStarted && typeof from === "object") this.start(this.watched ? "universe" : "field");
    const before = this.hasStarted ? this.state() : undefined;
    const { halowell, watched } = this;
    const bytes = typeof from === "object" ? from.bytes : from === "universe" ? watched : undefined;
    this.replace(() => (bytes ? halowell.restore(bytes) : emptyField(halowell)), before);
    if (!isField(this.world)) this.world.setEndless(true);
    if (before && before.version !== 0) this.history.remember(before);
    this.version = typeof from === "object" ? ++this.versions : 0;
    if (typeof from === "object" && !from.unsaved) this.safe.add(this.version);
    this.hasStarted = true;
  }

  private travel(from: State[], to: State[]): void {
    const state = from.at(-1);
    if (!state) return;
    const left = this.state();
    this.restore(state, left);
    from.pop();
    to.push(left);
  }

  private restore(state: State, fallback?: State): void {
    this.replace(() => this.halowell.restore(state.bytes), fallback);
    this.version = state.version;
  }

  private replace(make: () => World, fallback?: State): void {
    this.hand = this.starMass = undefined;
    try {
      this.slot.replace(make).index.refresh();
    } catch (error) {
      if (fallback) this.restore(fallback);
      throw error;
    }
  }

  /** A saved well that was still held would never feel gravity again. */
  private state(): State {
    this.letGo();
    return { bytes: this.world.save(), version: this.version };
  }

  private hold(id: bigint, passengers: bigint[]): void {
    this.letGo();
    this.hand = new Hand(this.world, id, passengers);
  }

  private letGo(): void {
    this.hand?.letGo();
    this.hand = undefined;
  }
}
