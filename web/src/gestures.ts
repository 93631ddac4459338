/** Taps, hovering and keys. Drags, pinches, the wheel and the arrows go straight to the camera. */

/** A point of the screen, and how far off it may be, in CSS pixels. */
export interface Spot {
  x: number;
  y: number;
  finger: number;
}

export interface Gestures {
  tap(spot: Spot): void;
  /** Where the mouse rests or the crosshair is, if either is over the sky. */
  hover(spot: Spot | undefined): void;
  zoom(factor: number): void;
  playOrPause(): void;
}

/** In CSS pixels: how far off a tap may be, and how far it may slip before it is a drag. */
const FINGER = { touch: 18, mouse: 8 };
export const SLIP = 7;
const ZOOM = 1.25;

export const spotOf = ({ x, y, pointerType }: PointerEvent): Spot => ({
  x,
  y,
  finger: pointerType === "touch" ? FINGER.touch : FINGER.mouse,
});

/** It follows the crosshair. */
export const crosshairSpot = (crosshair: HTMLElement): Spot => ({
  get x() {
    return crosshair.offsetLeft;
  },
  get y() {
    return crosshair.offsetTop;
  },
  finger: FINGER.mouse,
});

/** The crosshair is shown while the keys are what aims. */
export function listen(canvas: HTMLCanvasElement, crosshair: HTMLElement, gestures: Gestures): void {
  const aimed = crosshairSpot(crosshair);
  const aimByKeys = (byKeys: boolean) => {
    crosshair.hidden = !byKeys;
    gestures.hover(byKeys ? aimed : undefined);
  };

  let down: PointerEvent | undefined;
  canvas.addEventListener("pointerdown", (event) => {
    down = event.isPrimary && event.button === 0 ? event : undefined;
    aimByKeys(false);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (down && Math.hypot(event.x - down.x, event.y - down.y) > SLIP) down = undefined;
    if (event.buttons === 0) gestures.hover(spotOf(event));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (down) gestures.tap(spotOf(event));
    down = undefined;
  });
  canvas.addEventListener("pointerleave", () => aimByKeys(!crosshair.hidden));

  canvas.addEventListener("focus", () => aimByKeys(canvas.matches(":focus-visible")));
  canvas.addEventListener("blur", () => aimByKeys(false));
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^(Arrow.*|Enter|[-+=])$/.test(event.key)) aimByKeys(true);
    if (event.key === "+" || event.key === "=") gestures.zoom(1 / ZOOM);
    else if (event.key === "-") gestures.zoom(ZOOM);
    else if (event.key === "Enter") gestures.tap(aimed);
    else if (event.key === " ") gestures.playOrPause();
  });
}
