/** The pick: tapping, its card, and the camera that follows it or dives in. */
import type { Engine } from "./engine/client";
import type { Frame, Picked, Service } from "./engine/messages";
import { showBanner, showCard } from "./panels/card";
import { block, button } from "./panels/dom";
import type { Drawer } from "./panels/drawer";
import { showNotice } from "./panels/notices";
import type { Player } from "./player";
import { pick } from "./state/universe";
import type { View } from "./view/view";

/** In the reach: the radius that a dive shows at least, and the one that a link opens on. */
const CLOSEST_DIVE = 0.08;
const NEIGHBOURHOOD = 1.5;

/** In a galaxy's radii: what a dive shows, with room for its streams. */
const GALAXY_DIVE = 1.45;

/** The same for a satellite, in its distance from its host. */
const HOST_DIVE = 1.3;

export class Picker {
  private dived = false;
  private linked = false;

  constructor(
    private readonly engine: Engine,
    private readonly player: Player,
    private readonly view: View,
    private readonly drawer: Drawer,
  ) {
    button("close-card").onclick = () => this.clear();
    button("dive").onclick = () => {
      if (this.dived) this.surface();
      else this.dive();
    };
    button("follow").onclick = () => {
      this.follow(!view.rig.following);
      if (view.rig.following) view.rig.fly(view.rig.shot);
    };
    button("why").onclick = () => this.explain(!player.look.why);
  }

  /** For a pick that came in the address: the first frame will bring it. */
  expect(id: bigint | undefined): void {
    if (id === undefined) this.clear();
    this.player.restyle({ pick: id });
    this.linked = id !== undefined;
  }

  async tap(x: number, y: number, fingerPixels: number): Promise<void> {
    const sight = this.view.rig.sightAt(x, y);
    if (!sight) return;
    const { point, slope, cellsPerPixel } = sight;
    if (!(await this.choose({ point, slope, finger: fingerPixels * cellsPerPixel }))) return;
    if (this.player.ended || this.dived) this.dive();
    else this.follow(false);
  }

  async visit(id: bigint): Promise<void> {
    if (!(await this.choose(id))) return;
    block("card-label").focus();
    if (this.dived) this.dive();
    else this.approach();
  }

  clear(): void {
    if (block("card").contains(document.activeElement)) block("sky").focus({ preventScroll: true });
    if (this.dived) this.surface();
    this.follow(false);
    this.show(undefined);
    this.explain(false);
  }

  follow(following: boolean): void {
    this.view.rig.following = following;
    button("follow").ariaPressed = String(following);
  }

  receive({ look, picked }: Frame): void {
    // A frame that was asked for before the last tap knows nothing of it.
    if (look.pick !== this.player.look.pick) return;
    const before = this.view.picked;
    if (look.pick !== undefined && !picked) {
      if (this.linked)
        showNotice(`The link's pick, ${String(look.pick)}, is no well of this universe at this moment.`);
      this.clear();
    } else {
      this.show(picked);
      if (this.linked) this.approach();
      else if (this.view.rig.following && picked?.id !== before?.id) this.view.rig.fly(this.view.rig.shot);
    }
    this.linked = false;
  }

  private async choose(what: Parameters<Service["pick"]>[0]): Promise<boolean> {
    if (!this.canChoose()) return false;
    const picked = await this.engine.call("pick", what);
    // The answer may be of a universe or a moment that has been left since.
    if (!this.canChoose()) return false;
    if (!picked) {
      if (!this.dived) this.clear();
      return false;
    }
    this.show(picked);
    // A narrow screen has room for the drawer or the card, and the newer one wins.
    if (block("card").offsetParent === null) this.drawer.setOpen(false);
    if (this.player.look.why) this.player.restyle({});
    return true;
  }

  private canChoose(): boolean {
    return this.player.frame !== undefined && !this.player.seeking;
  }

  private show(picked: Picked | undefined): void {
    this.player.look.pick = picked?.id;
    pick.record(picked?.id);
    this.view.picked = picked;
    this.view.invalidate();
    showCard(picked, this.player.look.why);
    showBanner(picked, this.player.frame?.invitation ?? "");
  }

  private explain(why: boolean): void {
    if (why === this.player.look.why) return;
    this.player.restyle({ why });
    button("why").ariaPressed = String(why);
    showCard(this.view.picked, why);
    if (why) this.approach();
  }

  private approach(): void {
    const { picked } = this.view;
    if (!picked) return;
    this.setDived(false);
    this.follow(true);
    this.view.rig.fly(this.view.closeUp((this.player.look.why ? 1 : NEIGHBOURHOOD) * picked.summary.reach));
  }

  private dive(): void {
    const { picked } = this.view;
    if (!picked) return;
    this.setDived(true);
    this.follow(true);
    const { mark, host, summary } = picked;
    // A satellite is shown with the host that it is falling into.
    const toHost = host ? this.view.distanceBetween(mark.position, host.position) : 0;
    const radius = Math.max(
      GALAXY_DIVE * mark.galaxyRadius,
      3 * mark.size,
      HOST_DIVE * toHost,
      CLOSEST_DIVE * summary.reach,
    );
    this.view.rig.fly(this.view.closeUp(radius, mark.axis), true);
  }

  surface(): void {
    this.setDived(false);
    this.view.rig.fly(this.view.overview);
  }

  private setDived(dived: boolean): void {
    this.dived = dived;
    button("dive").textContent = dived ? "Back out" : "Dive in";
  }
}
