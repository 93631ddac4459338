/** Everything that the package exports but `load`, which differs between Node and browsers. */
export type { LoadOptions } from "./core/loading.js";
export { type Failure, HalowellError } from "./errors.js";
export type { GalaxyIndex } from "./world/galaxy-index.js";
export { type Halowell, PRESETS } from "./halowell.js";
export { COLORINGS, type Stage } from "./world/stage.js";
export type * from "./types/physical.js";
export * from "./types/common.js";
export * from "./types/volume.js";
export type { Volume } from "./world/volume.js";
export type { Crowd } from "./world/crowd.js";
export type * from "./types/game.js";
export type { Arrays, World } from "./world/world.js";
