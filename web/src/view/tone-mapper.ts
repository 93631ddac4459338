/**
 * Sums light in a high dynamic range, adds bloom, and tone-maps it onto the screen. The bloom is a pyramid: the bright
 * light is blurred down through pictures of half the size, and the levels are added on the way back up.
 */
import blur from "./shaders/blur.frag?raw";
import vertex from "./shaders/fill.vert?raw";
import toneMap from "./shaders/tone-map.frag?raw";
import { Layer, Records, SQUARE, type Target, type Uniforms } from "./layer";
import type { Renderer } from "./renderer";

/** Light under the threshold has no bloom. Each level counts for `falloff` of the one that is twice as sharp. */
const BLOOM = { levels: 8, threshold: 0.6, falloff: 0.87, strength: 0.09 };

/** In the pixels of the picture that is read: how far from the middle the blur's four samples lie. */
const SPREAD = { down: 1, up: 0.75 };

const BLUR = { vertex, fragment: blur };
const CORNERS = new Records(Float32Array.from(SQUARE), 2);

function pass(blending: Layer["blending"], shaders: Layer["shaders"]): Layer {
  const layer = new Layer("TRIANGLES", blending, shaders, {});
  layer.attributes = { corner: [CORNERS, 2, 0] };
  layer.vertices = CORNERS.count;
  return layer;
}

export class ToneMapper {
  /** The light, and then each level of the bloom. */
  private pyramid: Target[] = [];
  private readonly down = pass("replace", BLUR);
  private readonly up = pass("add", BLUR);
  private readonly screen = pass("replace", { vertex, fragment: toneMap });

  resize(width: number, height: number): void {
    this.pyramid = Array.from({ length: BLOOM.levels + 1 }, (_, level) => ({
      width: Math.max(Math.round(width / 2 ** level), 1),
      height: Math.max(Math.round(height / 2 ** level), 1),
    }));
  }

  render(renderer: Renderer, lights: readonly Layer[], camera: Uniforms): void {
    const { pyramid } = this;
    const [light, bloom] = pyramid;
    if (!light || !bloom) return;
    const blurInto = (to: number, from: number, layer: Layer, gain: number) => {
      renderer.drawInto(pyramid[to]);
      renderer.draw(layer, {
        source: { value: pyramid[from] ?? light },
        spread: { value: to > from ? SPREAD.down : SPREAD.up },
        threshold: { value: from === 0 ? BLOOM.threshold : 0 },
        gain: { value: gain },
      });
    };
    renderer.drawInto(light, true);
    for (const layer of lights) renderer.draw(layer, camera);
    for (let level = 1; level <= BLOOM.levels; level++) blurInto(level, level - 1, this.down, 1);
    for (let level = BLOOM.levels - 1; level > 1; level--) blurInto(level, level + 1, this.up, BLOOM.falloff);
    // The sharpest level would only thicken the stars, so it is replaced by the sum of the others.
    blurInto(1, 2, this.down, BLOOM.strength);
    renderer.drawInto(undefined);
    renderer.draw(this.screen, { sharp: { value: light }, bloom: { value: bloom } });
  }
}
