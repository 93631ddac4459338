/** A canvas that shows light through a camera. It knows nothing of what is drawn, so sheets and volumes share it. */
import { type Object3D, type PerspectiveCamera, type Scene, Vector2, WebGLRenderer } from "three";

import type { Framing } from "./framing";
import { ToneMapper } from "./tone-mapper";

/** Stars are soft, so more pixels than this would cost much and show little. */
const MOST_PIXELS = 3e6;
const MOST_GRAIN = 2;

export class Screen {
  /** Pixels to a CSS pixel. */
  grain = 1;
  /** Whether what was last drawn is out of date. */
  stale = true;
  private readonly renderer: WebGLRenderer;
  private readonly toneMapper = new ToneMapper();
  private readonly size = new Vector2();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
    private readonly camera: PerspectiveCamera,
    private readonly framing: Framing,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.autoClear = this.renderer.sortObjects = false;
    canvas.addEventListener("webglcontextrestored", () => (this.stale = true));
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
      this.renderer.setDrawingBufferSize(width, height, grain);
      this.toneMapper.resize(this.canvas.width, this.canvas.height);
    }
    if (this.framing.update(elapsed, resized)) this.lookThrough(this.framing.centre);
  }

  /** The lights add up and are tone-mapped. The marks are drawn over them as they are. */
  draw(lights: Scene, marks: Object3D): void {
    this.toneMapper.render(this.renderer, lights, this.camera);
    this.renderer.render(marks, this.camera);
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
