import { readColumns } from "../core/columns.js";
import { checkId, checkKeys } from "../errors.js";
import type { Handle } from "../core/handle.js";
import type { Galaxy, GalaxyArrays, Id, IndexOptions, IndexSummary, Point } from "../types/common.js";

/** Whose bodies are whose, as of the last `refresh`. Until the first, each tick of the rules refreshes it. */
export class GalaxyIndex {
  /** @internal */
  constructor(private readonly world: Handle) {}

  refresh(options: IndexOptions = {}): IndexSummary {
    const { core } = this.world;
    const { bodies = [], ...fields } = checkKeys(options, core.records.indexDef.names);
    core.records.indexDef.lend({ ...fields, bodies: core.kindBits("bodies", bodies) }, (def) => {
      core.attempt((error) => core.calls._hw_index_refresh(this.world.pointer, def, error));
      this.world.note((notes) => core.calls._hw_index_notes(notes, this.world.pointer, def));
    });
    return this.summary();
  }

  summary(): IndexSummary {
    const { def, count, bodies, totalMass, knee, dwarfLine, galaxies, dwarfs, satellites, empty } =
      this.catalogue();
    const { reach, cell } = def;
    return { count, reach, cell, bodies, totalMass, knee, dwarfLine, galaxies, dwarfs, satellites, empty };
  }

  /** A row for each site and well, in the order of adding. */
  galaxies(): Galaxy[] {
    const { rows, count } = this.catalogue();
    return this.world.core.records.galaxy.readList(rows, count) as Galaxy[];
  }

  /** The same as a typed array for each field, far more quickly. Give the last result back to reuse its memory. */
  arrays(reuse?: GalaxyArrays): GalaxyArrays {
    const { rows, count } = this.catalogue();
    return readColumns(this.world.core, "galaxy", rows, count, reuse) as GalaxyArrays;
  }

  /** A site's or well's own row. */
  galaxy(wellId: Id): Galaxy {
    const { core } = this.world;
    const id = checkId("id", wellId);
    return core.records.galaxy.read(
      core.attemptForWord((row, error) => core.calls._hw_index_galaxy(this.world.pointer, id, row, error)),
    ) as Galaxy;
  }

  /** The galaxy that holds a body, if any does. */
  owner(bodyId: Id): Galaxy | undefined {
    const { core } = this.world;
    const id = checkId("id", bodyId);
    const found = core.attemptForWord((row, error) =>
      core.calls._hw_index_owner(this.world.pointer, id, row, error),
    );
    return found ? (core.records.galaxy.read(found) as Galaxy) : undefined;
  }

  /** The ids of the counted bodies that are now within reach of a point. */
  near(point: Point): BigUint64Array {
    return this.world.core.findIds(this.world.place(point), (at, ids, error) =>
      this.world.core.calls._hw_index_near(this.world.pointer, at, ids, error),
    );
  }

  /** The catalogue with the columns of the command line's galaxies.csv. No cell needs quoting. */
  csv(): string {
    const { core } = this.world;
    const text = core.attemptForWord((at, error) =>
      core.calls._hw_js_catalogue_csv(this.world.pointer, at, error),
    );
    try {
      return core.text(text);
    } finally {
      core.calls._free(text);
    }
  }

  private catalogue() {
    return this.world.core.records.catalogue.from((at) =>
      this.world.core.calls._hw_index_catalogue(at, this.world.pointer),
    );
  }
}
