import type { Handle } from "../core/handle.js";
import { namesOf } from "../core/records.js";
import { checkKeys, placeOf, refuse } from "../errors.js";
import type { Halo } from "../types/physical.js";
import type * as types from "../types/volume.js";
import { VOLUME_SPRITE_BYTES } from "../types/volume.js";
import { readSubhalos } from "./measures.js";

function colorsOf(channels: number[]): types.Color[] {
  return Array.from(
    { length: channels.length / 3 },
    (_, i) => channels.slice(3 * i, 3 * i + 3) as types.Color,
  );
}

/** What to draw of physical data: every particle where it really is, and marks for the halos and satellites. */
export class Volume {
  /** @internal */
  constructor(private readonly world: Handle) {}

  /** Sprites are members of marks only if no particle has moved since `findMarks`. */
  build(coloring: types.VolumeColoring = "density"): types.VolumeScene {
    const { core } = this.world;
    const number = placeOf("the colouring", coloring, namesOf(core, "volumeColoring"));
    const { sprites, spriteCount, key, ...frame } = core.attemptFor(core.records.volume, (volume, error) =>
      core.calls._hw_volume_build(this.world.pointer, number, volume, error),
    );
    const ofKinds = colorsOf(key.ofKinds);
    return {
      ...frame,
      sprites: core.copyOut(sprites, new Uint8Array(spriteCount * VOLUME_SPRITE_BYTES)),
      key: {
        ...key,
        ramp: colorsOf(key.ramp),
        ofKinds: Object.fromEntries(core.kinds.map((kind, i) => [kind, ofKinds[i]])),
      },
    } as types.VolumeScene;
  }

  /** Finds the halos, and unless they are turned off the subhalos, with the default settings. */
  findMarks(options: { subhalos?: boolean } = {}): types.VolumeMarks {
    const { core } = this.world;
    const { records } = core;
    const { subhalos: wanted = true } = checkKeys(options, ["subhalos"]);
    if (typeof wanted !== "boolean") refuse("subhalos", wanted, "true or false");
    const { rows, count, halos, subhalos } = core.attemptFor(records.volumeMarks, (marks, error) =>
      core.calls._hw_volume_find_marks(this.world.pointer, Number(wanted), marks, error),
    );
    return {
      marks: records.volumeMark.readList(rows, count) as types.VolumeMark[],
      halos: records.halo.readList(halos.rows, halos.count) as Halo[],
      subhalos: readSubhalos(this.world, subhalos),
    };
  }

  /** The place among the marks of the one that a tap means. */
  pick(tap: types.VolumeTap): number | undefined {
    const { core } = this.world;
    const mark = core.records.volumeTap.lend({ ...tap, farthest: tap.farthest ?? Infinity }, (at) =>
      core.calls._hw_volume_pick(this.world.pointer, at),
    );
    return mark < 0 ? undefined : mark;
  }
}
