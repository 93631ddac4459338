/** Gives each star a place in the frames, which it keeps while others come and go. */
import { type Halowell, type Kind, type Scene, SPRITE_BYTES, type World } from "halowell";

import { OWN_STAR } from "./messages";

const SPRITE_WORDS = SPRITE_BYTES / Uint32Array.BYTES_PER_ELEMENT;
const ROLE_SHIFT = 24;
const NO_PLACE = -1;

/** The page makes new buffers whenever a frame's length changes, so it grows by this many places at a time. */
const GROWTH = 4096;

export class Roster {
  /** The kinds that have places, by number. */
  private readonly drawn: boolean[];
  /** For each row, as of the last frame. */
  ids: BigUint64Array = new BigUint64Array();
  private places = new Int32Array();
  private spareIds?: BigUint64Array;
  private owners?: Int32Array;
  private readonly vacant: number[] = [];
  private count = 0;
  private capacity: number;

  constructor(
    halowell: Halowell,
    private readonly world: World,
  ) {
    const { star, gas, diffuse } = world.info().counts;
    const kinds: Kind[] = ["star", "gas", "diffuse"];
    // A scene draws dark matter where there is nothing else.
    if (star + gas + diffuse === 0) kinds.push("dark");
    this.drawn = halowell.kinds.map((kind) => kinds.includes(kind));
    this.update();
    this.capacity = this.count;
  }

  /** Stars that have gone are hidden, and those that the row `holder` holds are flagged. */
  arrange(scene: Scene, holder: number | undefined): Uint32Array {
    this.update();
    if (this.count > this.capacity) this.capacity = this.count + GROWTH;
    const { places } = this;
    const owners = holder === undefined ? undefined : (this.owners = this.world.read("owners", this.owners));
    const sprites = new Uint32Array(scene.sprites.buffer);
    const stars = new Uint32Array(this.capacity * SPRITE_WORDS);
    for (let row = 0; row < this.ids.length; row++) {
      const place = places[row] ?? NO_PLACE;
      if (place === NO_PLACE) continue;
      const flag = owners && owners[row] === holder ? OWN_STAR << ROLE_SHIFT : 0;
      for (let word = 0; word < SPRITE_WORDS; word++)
        stars[place * SPRITE_WORDS + word] =
          (sprites[row * SPRITE_WORDS + word] ?? 0) | (word === SPRITE_WORDS - 1 ? flag : 0);
    }
    return stars;
  }

  /** Rows keep their order and new ones come last, so one pass along the old and the new ids matches them. */
  private update(): void {
    const ids = this.world.read("ids", this.spareIds);
    const [now, before] = [new Uint32Array(ids.buffer), new Uint32Array(this.ids.buffer)];
    const left: number[] = [];
    let row = 0;
    for (let old = 0; old < this.ids.length; old++) {
      const place = this.places[old] ?? NO_PLACE;
      if (row < ids.length && now[2 * row] === before[2 * old] && now[2 * row + 1] === before[2 * old + 1])
        this.places[row++] = place;
      else if (place !== NO_PLACE) left.push(place);
    }
    if (row < ids.length) this.admit(row, ids.length);
    // A place stays empty for a frame, or its next star would glide from where the last one was.
    for (const place of left) this.vacant.push(place);
    [this.ids, this.spareIds] = [ids, this.ids];
  }

  private admit(first: number, end: number): void {
    const kinds = this.world.read("kinds");
    const places = new Int32Array(end);
    places.set(this.places.subarray(0, first));
    for (let row = first; row < end; row++)
      places[row] = this.drawn[kinds[row] ?? 0] ? (this.vacant.pop() ?? this.count++) : NO_PLACE;
    this.places = places;
  }
}
