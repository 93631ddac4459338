import { HW_BY_DENSITY, HW_BY_GALAXY, HW_BY_MOTION, type Pointer } from "../../modules/binding.js";
import { type Bridge, WORD_BYTES } from "../core/bridge.js";
import { readColumns } from "../core/columns.js";
import { checkNumber, choose } from "../errors.js";
import type { Handle } from "../core/handle.js";
import { namesOf } from "../core/records.js";
import {
  type Coloring,
  type Mark,
  type MarkArrays,
  type Point,
  type Scene,
  SPRITE_BYTES,
} from "../types/common.js";

const COLORING_NUMBERS = { density: HW_BY_DENSITY, motion: HW_BY_MOTION, galaxy: HW_BY_GALAXY };

export const COLORINGS = Object.keys(COLORING_NUMBERS) as readonly Coloring[];

/** Written out, since that is many times quicker than setting fields by name. */
function marksOf(core: Bridge, arrays: MarkArrays): Mark[] {
  const { id, kind, row, position, bulk, usualSize, size, ring, activity, galaxyRadius, axis } = arrays;
  const activities = namesOf(core, "activity");
  const marks = new Array<unknown>(id.length);
  for (let i = 0, x = 0; i < id.length; i++, x += 3)
    marks[i] = {
      id: id[i],
      kind: core.kinds[kind[i] ?? 0],
      row: row[i],
      position: [position[x], position[x + 1], position[x + 2]],
      bulk: bulk[i],
      usualSize: usualSize[i],
      size: size[i],
      ring: ring[i] !== 0,
      activity: activities[activity[i] ?? 0],
      galaxyRadius: galaxyRadius[i],
      axis: [axis[x], axis[x + 1], axis[x + 2]],
    };
  return marks as Mark[];
}

/** What to draw and what to say. It goes by the last index, and by where everything is now. */
export class Stage {
  /** How far into the life's events the notices have been taken. A restored world's earlier ones are old news. */
  private noticed: number;
  private readonly waiting: string[] = [];

  /** @internal */
  constructor(private readonly world: Handle) {
    this.noticed = world.events().count;
  }

  /** Give the last scene back as `reuse`, and the memory of its sprites and marks is used again. */
  build(coloring: Coloring = "density", reuse?: Scene): Scene {
    const { core } = this.world;
    const number = choose("the colouring", coloring, COLORING_NUMBERS);
    const parts = core.attemptFor(core.records.scene, (scene, error) =>
      core.calls._hw_scene_build(this.world.pointer, number, scene, error),
    );
    const bytes = parts.spriteCount * SPRITE_BYTES;
    const buffer =
      reuse && reuse.sprites.buffer.byteLength >= bytes ? reuse.sprites.buffer : new ArrayBuffer(bytes);
    const markArrays = readColumns(
      core,
      "mark",
      parts.marks,
      parts.markCount,
      reuse?.markArrays,
    ) as MarkArrays;
    let marks: Mark[] | undefined;
    return {
      sprites: core.copyOut(parts.sprites, new Uint8Array(buffer, 0, bytes)),
      markArrays,
      get marks() {
        return (marks ??= marksOf(core, markArrays));
      },
      set marks(list) {
        marks = list;
      },
      streams: core.records.coldStream.readList(parts.streams, parts.streamCount),
    };
  }

  /**
   * The mark that a tap means in the last scene. `finger` is how far off it may be, in the world's units.
   * From a tilted camera, `slope` is how far the line of sight goes in x and y as it rises by 1.
   */
  pick(point: Point, finger: number, slope: Point = [0, 0]): Mark | undefined {
    const { core } = this.world;
    const mark = core.lendCopy(this.world.place(point), (at) =>
      core.lendCopy(this.world.place(slope), (along) =>
        core.calls._hw_scene_pick_along(this.world.pointer, at, along, checkNumber("finger", finger)),
      ),
    );
    return mark ? (core.records.mark.read(mark) as Mark) : undefined;
  }

  /** What to say of a pick, or when there is none. */
  banner(pick?: Mark): string {
    const { calls, records } = this.world.core;
    const words = (mark: Pointer) =>
      records.banner.from((at) => calls._hw_scene_banner(at, this.world.pointer, mark)).words.text;
    return pick ? records.mark.lend(pick, words) : words(0);
  }

  /** "Universe · expanding, 50% of its final size · 262,144 stars" */
  epoch(): string {
    return this.world.core.records.words.from((at) =>
      this.world.core.calls._hw_scene_epoch(at, this.world.pointer),
    ).text;
  }

  /** The notices that are due, each given once. While `quiet`, they wait and are not lost. */
  notices(quiet = false): string[] {
    this.takeNotices();
    return quiet ? [] : this.waiting.splice(0);
  }

  /** @internal */
  clearEvents(): void {
    this.takeNotices();
    this.world.core.calls._hw_world_clear_events(this.world.pointer);
    this.noticed = 0;
  }

  private takeNotices(): void {
    const { core } = this.world;
    core.lend(WORD_BYTES, (cursor) => {
      core.view().setUint32(cursor, this.noticed, true);
      for (let text; (text = core.calls._hw_scene_notice(this.world.pointer, cursor, 0));)
        this.waiting.push(core.text(text));
      this.noticed = core.word(cursor);
    });
  }
}
