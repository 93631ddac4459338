/** A canvas that shows light through a camera. It knows nothing of what is drawn, so sheets and volumes share it. */
import { type PerspectiveCamera, Vector2 } from "three";

import type { Framing } from "./framing";
import type { Layer } from "./layer";
import { Renderer } from "./renderer";
import { ToneMapper } from "./tone-mapper";

/** Stars are soft, so more pixels than this would cost much and show little. */
const MOST_PIXELS = 3e6;
const MOST_GRAIN = 2;

export class Screen {
  /** Pixels to a CSS pixel. */
  grain = 1;
  /** Whether what was last drawn is out of date. */
  stale = true;
  private renderer: Renderer;
  private readonly toneMapper = new ToneMapper();
  private readonly size = new Vector2();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: PerspectiveCamera,
    private readonly framing: Framing,
  ) {
    this.renderer = new Renderer(canvas);
    // Without this the browser would not give the context back.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(canvas);
      this.stale = true;
    });
  }

  /** A frame that another page embeds has no size while it is hidden, so no shot can be worked out. */
  get hasSize(): boolean {
    return this.canvas.clientWidth > 0 && this.canvas.clientHeight > 0;
  }

  /** Follows the window's size and the panels. */
  fit(elapsed: number): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const grain = Math.min(devicePixelRatio, MOST_GRAIN, Math.sqrt(MOST_PIXELS / (width * height)));
    const resized = this.size.x !== width || this.size.y !== height || this.grain !== grain;
    if (resized) {
      this.size.set(width, height);
      this.grain = grain;
      this.canvas.width = Math.floor(width * grain);
      this.canvas.height = Math.floor(height * grain);
      this.renderer.freeTargets();
      this.toneMapper.resize(this.canvas.width, this.canvas.height);
    }
    if (this.framing.update(elapsed, resized)) this.lookThrough(this.framing.centre);
  }

  /** The lights add up and are tone-mapped. The marks are drawn over them as they are. */
  draw(lights: readonly Layer[], marks: readonly Layer[]): void {
    this.camera.updateMatrixWorld();
    const camera = {
      viewMatrix: { value: this.camera.matrixWorldInverse.elements },
      projectionMatrix: { value: this.camera.projectionMatrix.elements },
    };
    this.toneMapper.render(this.renderer, lights, camera);
    for (const layer of marks) this.renderer.draw(layer, camera);
    this.stale = false;
  }

  /** With the camera's target in the middle, as if there were no panels. A canvas is blank once shown, so it is drawn anew. */
  picture(draw: () => void): Promise<Blob | null> {
    this.lookThrough(this.size.clone().divideScalar(2));
    draw();
    const picture = new Promise<Blob | null>((resolve) => this.canvas.toBlob(resolve));
    this.lookThrough(this.framing.centre);
    return picture;
  }

  private lookThrough(centre: Vector2): void {
    const { width, height } = this.size;
    this.camera.setViewOffset(width, height, width / 2 - centre.x, height / 2 - centre.y, width, height);
    this.stale = true;
  }
}
