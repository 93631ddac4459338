/** One world at a time: a universe at one moment of its fixed timeline, or the player's own. */
import type { Halowell, LifeEvent, Mark, Scene, UniverseOptions, World, WorldInfo } from "halowell";

import { censusOf, describe, flaggedAt, heirOf, marksToShow, sheetOf } from "./facts";
import type { Aim, Frame, Look, Machine, Picked, Service, ShownMark, Universe, Wish } from "./messages";
import { Roster } from "./roster";
import { addHandles } from "./sandbox/marks";
import type { Action, PlayFrame, SandboxService } from "./sandbox/messages";
import { Sandbox } from "./sandbox/sandbox";

/** A long seek reports this often, so that the page can show its progress or change its mind. */
const SEEK_MILLISECONDS = 100;
const ROUNDING = 1e-9;

export class Session implements Service, SandboxService {
  private options: UniverseOptions = {};
  private current?: { world: World; roster: Roster; notices: string[] };
  private scene?: Scene;
  private marks: ShownMark[] = [];

  private readonly sandbox: Sandbox;
  /** The world of the last frame of play. */
  private played?: World;

  constructor(private readonly halowell: Halowell) {
    this.sandbox = new Sandbox(halowell, {
      held: () => this.current?.world,
      drawn: () => this.scene && { sprites: this.scene.sprites, ids: this.running.roster.ids },
      replace: (make) => this.replace(make),
    });
  }

  begin(wish: Wish, machine: Machine): Universe {
    this.sandbox.leave();
    const { level, stars, seed, lifetime } = this.halowell.defaults(wish.preset);
    const cap =
      wish.preset === "desktop"
        ? { meshCap: this.halowell.desktopMeshCap(machine.cores, machine.memory) }
        : {};
    this.options = { ...wish, ...cap };
    const world = this.restart();
    const { block, a, threads } = world.info();
    return {
      ...sheetOf(this.halowell, world),
      recipe: { level, stars, seed, ...wish, block },
      start: a,
      lifetime,
      threads,
    };
  }

  /** The timeline gives the same bits every time, so going back is living it again. */
  seek(a: number): number | undefined {
    this.sandbox.leave();
    const back = this.world.info().a > a + ROUNDING;
    const world = back ? this.restart() : this.world;
    const deadline = performance.now() + SEEK_MILLISECONDS;
    while (world.info().a < a - ROUNDING) {
      if (performance.now() > deadline) return world.info().a;
      world.advance();
    }
    return undefined;
  }

  frame(steps: number, look: Look): Frame {
    const { world, roster, notices } = this.running;
    for (let step = 0; step < steps; step++) world.advance();
    world.index.refresh();
    const scene = (this.scene = world.stage.build(look.coloring, this.scene));
    const chosen = look.pick === undefined ? undefined : heirOf(world, look.pick);
    const picked = chosen && this.pick(chosen.heir, chosen.merger);
    notices.push(...world.stage.notices());
    const holder =
      look.why && picked?.galaxy ? (picked.host ? picked.galaxy.host : picked.mark.row) : undefined;
    const { a, steps: taken } = world.info();
    return {
      a,
      steps: taken,
      epoch: world.stage.epoch(),
      invitation: world.stage.banner(),
      stars: roster.arrange(scene, holder),
      marks: (this.marks = marksToShow(world, scene.marks, look, picked)),
      notices,
      look,
      picked,
      census: look.census ? censusOf(this.halowell, world) : undefined,
    };
  }

  inspect(bytes: Uint8Array): WorldInfo {
    return this.replace(() => this.halowell.restore(bytes)).info();
  }

  act(actions: Action[]): void {
    this.sandbox.enter();
    for (const action of actions) this.sandbox.act(action);
  }

  play(seconds: number, look: Look): PlayFrame {
    const { sandbox, halowell } = this;
    sandbox.enter();
    sandbox.run(seconds);
    const frame = this.frame(0, look);
    const { world } = this;
    const { standing } = sandbox;
    const marks = this.scene?.marks ?? [];
    const held = marks.find(({ id }) => id === standing.held);
    const sheet = world === this.played ? undefined : sheetOf(halowell, world);
    this.played = world;
    return {
      frame: {
        ...frame,
        marks: (this.marks = addHandles(frame.marks, marks, standing, world.index.summary().reach)),
        invitation: "",
      },
      standing,
      holding: held && `${halowell.label(held.id)}: ${world.stage.banner(held)}`,
      sheet,
      refusals: sandbox.takeRefusals(),
    };
  }

  save(toFile: boolean): ReturnType<SandboxService["save"]> {
    return this.sandbox.save(toFile);
  }

  pick(what: bigint | Aim, merger?: LifeEvent): Picked | undefined {
    const { world, scene } = this;
    if (!scene) return undefined;
    const mark = typeof what === "bigint" ? scene.marks.find(({ id }) => id === what) : this.markAt(what);
    return mark && describe(this.halowell, world, mark, merger);
  }

  name(aim: Aim): string | undefined {
    const mark = this.scene && this.markAt(aim);
    return mark && this.halowell.label(mark.id);
  }

  private markAt(aim: Aim): Mark | undefined {
    const flagged = flaggedAt(this.world, this.marks, aim);
    // The engine takes only its own marks back, which have no flag.
    if (flagged) return this.scene?.marks.find(({ id }) => id === flagged.id);
    return this.world.stage.pick(aim.point, aim.finger, aim.slope);
  }

  private get running() {
    if (!this.current) throw new Error("no universe has begun");
    return this.current;
  }

  private get world(): World {
    return this.running.world;
  }

  private restart(): World {
    return this.replace(() => this.halowell.universe(this.options));
  }

  private replace(make: () => World): World {
    this.current?.world.free();
    this.current = this.scene = undefined;
    const world = make();
    this.current = { world, roster: new Roster(this.halowell, world), notices: [] };
    return world;
  }
}
