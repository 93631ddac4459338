/** One volume in the worker, and its timeline. It only ever stands on a whole step, so a link gives the same box. */
import type { Halowell, VolumeMarks, VolumeTap, World } from "halowell";

import type { Frame, Recipe, Source, Wish } from "./messages";

/** A link rounds its moment by less than this, and steps are three times as long. */
const MOMENT_TOLERANCE = 0.01;

const HURRY_MILLISECONDS = 400;
const STEPS_PER_CHECKPOINT = 12;

/** Beyond the first, which is always kept. */
const CHECKPOINT_BYTES = 48e6;

interface Checkpoint {
  bytes: Uint8Array;
  /** The scale factor one step earlier. */
  before: number;
}

const reaches = (a: number, moment: number) => a >= moment * (1 - MOMENT_TOLERANCE);

/** A snapshot goes on if it is a whole box with all that its cosmology needs. The engine is the judge of that. */
function setRunning(world: World): boolean {
  const { cosmology, a } = world.info();
  // A snapshot's neutrino masses cannot be passed on, so it would expand wrongly.
  if (!cosmology || cosmology.omegaNeutrinos > 0 || reaches(a, 1)) return false;
  try {
    world.expand({ ...cosmology, a });
    return true;
  } catch {
    return false;
  }
}

export class Session {
  private made?: World;
  private before = 0;
  private catalogue?: VolumeMarks;
  private readonly checkpoints: Checkpoint[] = [];

  constructor(private readonly halowell: Halowell) {}

  private get world(): World {
    if (!this.made) throw new Error("there is no volume yet");
    return this.made;
  }

  begin(recipe: Recipe): Source {
    this.made = this.halowell.cosmos(recipe);
    return { info: this.made.info(), runs: true };
  }

  open(bytes: Uint8Array): Source {
    this.made = this.halowell.restore(bytes);
    return { runs: setRunning(this.made), info: this.made.info() };
  }

  frame({ coloring, toward, hurry = false }: Wish): Frame {
    const wentBack = toward !== undefined && this.rewind(toward);
    const steps = toward === undefined ? 0 : this.advance(toward, hurry);
    const { volume } = this.world;
    if (toward === undefined) this.catalogue ??= volume.findMarks();
    else if (coloring === "halo" && !this.catalogue) volume.findMarks({ subhalos: false });
    const { a } = this.world.info();
    return {
      scene: volume.build(coloring),
      coloring,
      a,
      arrived: reaches(a, toward ?? a),
      follows: !wentBack && steps <= 1,
      catalogue: this.catalogue,
      memoryBytes: this.halowell.memoryBytes,
    };
  }

  pick(tap: VolumeTap): number | undefined {
    return this.world.volume.pick(tap);
  }

  /** Returns whether the moment had been passed. */
  private rewind(moment: number): boolean {
    const checkpoint = this.checkpoints.findLast(({ before }) => !reaches(before, moment));
    if (!reaches(this.before, moment) || !checkpoint) return false;
    this.world.free();
    this.made = this.halowell.restore(checkpoint.bytes);
    this.before = checkpoint.before;
    this.catalogue = undefined;
    return true;
  }

  /** Returns the count of steps. */
  private advance(moment: number, hurry: boolean): number {
    const deadline = performance.now() + (hurry ? HURRY_MILLISECONDS : 0);
    for (let steps = 0; ; steps++) {
      const info = this.world.info();
      if (reaches(info.a, moment) || (steps > 0 && performance.now() >= deadline)) return steps;
      this.keepCheckpoint(info.steps);
      this.world.advance();
      this.before = info.a;
      this.catalogue = undefined;
    }
  }

  private keepCheckpoint(steps: number): void {
    const { checkpoints, before } = this;
    const last = checkpoints.at(-1);
    const isDue =
      !last ||
      (steps % STEPS_PER_CHECKPOINT === 0 &&
        before > last.before &&
        checkpoints.length * last.bytes.length <= CHECKPOINT_BYTES);
    if (isDue) checkpoints.push({ bytes: this.world.save(), before });
  }
}
