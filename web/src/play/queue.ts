/** The actions that wait for the worker. Those of one gesture are joined, so a slow frame leaves no backlog. */
import type { Action } from "../engine/sandbox/messages";

/** Each segment of a stroke may cost a force evaluation. */
const MOST_POINTS = 8;

export class ActionQueue {
  private readonly actions: Action[] = [];

  get isEmpty(): boolean {
    return this.actions.length === 0;
  }

  add(action: Action): void {
    const last = this.actions.at(-1);
    if (last?.type === "move" && action.type === "move") {
      last.to = action.to;
    } else if (last?.type === action.type && "points" in last && "points" in action) {
      last.points.push(...action.points.slice(1));
      if (last.points.length > MOST_POINTS)
        last.points = last.points.filter((_, i, all) => i % 2 === 0 || i === all.length - 1);
      if (last.type === "paint" && action.type === "paint") last.count += action.count;
    } else {
      this.actions.push(action);
    }
  }

  take(): Action[] {
    return this.actions.splice(0);
  }
}
