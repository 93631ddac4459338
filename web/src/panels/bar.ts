/** The bar at the foot of the page, which shows the chosen mode's clock. */
import type { Clock } from "../mode";
import { button, element, setAttributes } from "./dom";

export class Bar {
  private readonly slider = element("timeline", HTMLInputElement);

  constructor(private readonly clock: () => Clock | undefined) {
    button("play").onclick = () => clock()?.playOrPause();
    button("step").onclick = () => clock()?.step();
    this.slider.oninput = () => clock()?.seek(this.slider.valueAsNumber);
  }

  update(): void {
    const clock = this.clock();
    const timeline = clock?.timeline;
    const label = clock?.ended ? "Play again" : clock?.playing ? "Pause" : "Play";
    setAttributes(button("play"), { hidden: !clock, "aria-label": label, title: label });
    setAttributes(button("step"), { hidden: !clock, disabled: clock?.ended ?? false });
    setAttributes(this.slider, { hidden: !timeline });
    if (!timeline) return;
    const { min, max, step, value, spoken } = timeline;
    setAttributes(this.slider, { min, max, step, "aria-valuetext": spoken });
    if (Math.abs(this.slider.valueAsNumber - value) > step / 2) this.slider.valueAsNumber = value;
  }
}
