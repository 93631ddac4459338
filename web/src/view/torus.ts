/** The shortest way from one coordinate to another round a side. */
export function across(from: number, to: number, side: number): number {
  return to - from - side * Math.round((to - from) / side);
}

export function lerp(from: number, to: number, part: number): number {
  return from + (to - from) * part;
}

/** What every layer needs to draw the copies of the field that lie round the camera's target. */
export function makeSurroundings() {
  return {
    sides: { value: [1, 1] as [number, number] },
    target: { value: [0, 0] },
    /** Everything fades to nothing this far from the target, so no edge is ever seen. */
    horizon: { value: 1 },
    /** Pixels that a cell spans at a depth of one. */
    focal: { value: 1 },
    /** Pixels to a CSS pixel. */
    grain: { value: 1 },
  };
}

export type Surroundings = ReturnType<typeof makeSurroundings>;

/** One copy of the field reaches half a side every way, and four reach a whole side. */
export function copiesFor({ horizon, sides }: Surroundings): number {
  return horizon.value > Math.min(...sides.value) / 2 ? 4 : 1;
}
