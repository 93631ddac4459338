import { HW_PRESET_DESKTOP, HW_PRESET_PHONE, type Pointer } from "../modules/binding.js";
import type { Bridge } from "./core/bridge.js";
import { withCosmosDef } from "./world/cosmology.js";
import {
  checkId,
  checkKeys,
  checkLength,
  checkNumber,
  checkPoint,
  checkWhole,
  choose,
  HalowellError,
  refuse,
} from "./errors.js";
import { Handle } from "./core/handle.js";
import type { CosmosOptions } from "./types/physical.js";
import { namesOf } from "./core/records.js";
import type {
  Id,
  Kind,
  Names,
  Preset,
  Units,
  UniverseDefaults,
  UniverseOptions,
  Vector,
  WorldOptions,
} from "./types/common.js";
import { World } from "./world/world.js";

const PRESET_NUMBERS = { desktop: HW_PRESET_DESKTOP, phone: HW_PRESET_PHONE };

export const PRESETS = Object.keys(PRESET_NUMBERS) as readonly Preset[];

/** The loaded engine, which makes worlds. */
export class Halowell {
  readonly names: Names;

  /** @internal */
  constructor(private readonly core: Bridge) {
    const [status, type, activity] = (["standing", "galaxyType", "activity"] as const).map((name) =>
      namesOf(core, name),
    );
    this.names = { kind: core.kinds, status, type, activity } as Names;
  }

  get kinds(): readonly Kind[] {
    return this.core.kinds;
  }

  /** The bytes that the engine has taken. They are used again, but never given back. */
  get memoryBytes(): number {
    return this.core.memory.buffer.byteLength;
  }

  /** An empty world. */
  world(options: WorldOptions): World {
    const { calls, records } = this.core;
    const { dimensions, ...given } = checkKeys(options, [
      ...records.worldDef.namesBut("threads"),
      "dimensions",
    ]);
    const { units, open = false, physical = open || units !== undefined } = given;
    if (open ? given.size !== undefined : dimensions !== undefined)
      throw new HalowellError("bad_usage", "give either a size, or open: true with its dimensions");
    if (open) given.size = checkWhole("dimensions", dimensions ?? 3, 2, 3) === 2 ? [1, 1] : [1, 1, 1];
    if (units !== undefined && !physical)
      throw new HalowellError("bad_usage", "units need a physical world: a field is in cells and drawn mass");
    const fields = { ...given, physical, units: typeof units === "string" ? this.units(units) : units };
    return this.make((threads, world, error) =>
      records.worldDef.lend({ ...fields, threads }, (def) => calls._hw_world_create(def, world, error)),
    );
  }

  /** A preset universe at its big bang. */
  universe(options: UniverseOptions = {}): World {
    const { calls, records } = this.core;
    const keys = [
      "preset",
      ...records.universeDef.namesBut("world"),
      ...records.worldDef.namesBut("threads", "units"),
    ];
    const { preset = "desktop", level, stars, seed, lifetime, endless, ...space } = checkKeys(options, keys);
    const [width = 0, height = 0] = checkPoint(space.size ?? this.defaults(preset).size, "size");
    return this.make((threads, world, error) =>
      records.universeDef.lend({}, (def) => {
        calls._hw_universe_field_defaults(def, choose("preset", preset, PRESET_NUMBERS), width, height);
        records.universeDef.write(def, {
          level,
          stars,
          seed,
          lifetime,
          endless,
          world: { ...space, threads },
        });
        return calls._hw_universe_create(def, world, error);
      }),
    );
  }

  /** A cosmological volume with 2LPT initial conditions, in Mpc/h, 1e10 Msun/h and km/s. */
  cosmos(options: CosmosOptions = {}): World {
    const { core } = this;
    return this.make((threads, world, error) =>
      withCosmosDef(core, options, threads, (def) => core.calls._hw_cosmos_create(def, world, error)),
    );
  }

  /** Linear theory's power spectrum for that volume, at each k and at the scale factor `a`. */
  linearPower(k: ArrayLike<number>, a = 1, options: CosmosOptions = {}): Float64Array {
    const { core } = this;
    const count = checkLength("k", k);
    const values = Float64Array.from(k);
    return withCosmosDef(core, options, 1, (def) =>
      core.lendCopy(values, (waves) =>
        core.lend(values.byteLength, (power) => {
          core.attempt((error) =>
            core.calls._hw_cosmos_linear_power(def, checkNumber("a", a), waves, count, power, error),
          );
          return core.copyOut(power, values);
        }),
      ),
    );
  }

  /** A world that goes on bit for bit as the saved one would. Its index is empty until it is refreshed. */
  restore(bytes: Uint8Array): World {
    const { core } = this;
    if (!ArrayBuffer.isView(bytes)) refuse("the saved world", bytes, "a Uint8Array");
    return this.make((threads, world, error) =>
      core.lendCopy(bytes, (at) => core.calls._hw_world_restore(at, bytes.byteLength, threads, world, error)),
    );
  }

  defaults(preset: Preset): UniverseDefaults {
    const { calls, records } = this.core;
    const { world, level, stars, seed, lifetime } = records.universeDef.from((def) =>
      calls._hw_universe_defaults(def, choose("preset", preset, PRESET_NUMBERS)),
    );
    return { size: world.size as Vector, level, stars, seed, lifetime };
  }

  /** The `meshCap` for a desktop with so many cores and bytes of memory. */
  desktopMeshCap(cores: number, memory: number): number {
    return this.core.calls._hw_js_desktop_mesh_cap(
      checkNumber("cores", cores),
      checkNumber("memory", memory),
    );
  }

  /** A name such as "Velora-17", which depends on the id alone. */
  label(id: Id): string {
    return this.core.records.label.from((at) => this.core.calls._hw_label_of(at, checkId("id", id))).text;
  }

  private units(names: string): Units {
    const { core } = this;
    return core.lendText(names, (text) =>
      core.attemptFor(core.records.units, (units, error) =>
        core.calls._hw_js_parse_units(text, units, error),
      ),
    );
  }

  /** A new world takes the threads that no other has. */
  private make(create: (threads: number, world: Pointer, error: Pointer) => number): World {
    const { core } = this;
    const pointer = core.attemptForWord((world, error) => create(core.idleHelpers + 1, world, error));
    core.idleHelpers = 0;
    return new World(new Handle(core, pointer));
  }
}
