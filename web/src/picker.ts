/** The pick: tapping, its card, and the camera that follows it or dives in. */
import type { Engine } from "./engine/client";
import type { Aim, Frame, Picked } from "./engine/messages";
import type { Spot } from "./gestures";
import { showBanner, showCard } from "./panels/universe/card";
import { block, button } from "./panels/dom";
import type { Drawer } from "./panels/drawer";
import { markPickedLinks } from "./panels/universe/links";
import { showNotice } from "./panels/notices";
import { closeOpening } from "./panels/universe/opening";
import type { Player } from "./player";
import { pick, quiet } from "./state/universe";
import type { Shot } from "./view/rig";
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
    button("why").onclick = () => {
      this.explain(!player.look.why);
      if (player.look.why) this.approach();
      else if (this.dived) this.dive();
    };
  }

  /** For the pick of the address: the next frame will bring it. */
  expect(id: bigint | undefined): void {
    this.clear();
    pick.record(id);
    this.player.restyle({ pick: id });
    this.linked = id !== undefined;
  }

  async tap(spot: Spot): Promise<void> {
    const aim = this.view.rig.aimAt(spot);
    if (!aim || !(await this.choose(aim))) return;
    if (this.player.ended || this.dived) {
      this.dive();
    } else {
      this.follow(false);
      this.view.holdStill(spot);
    }
  }

  async visit(id: bigint): Promise<void> {
    if (!(await this.choose(id))) return;
    block("card-label").focus();
    if (this.dived && !this.player.look.why) this.dive();
    else this.approach();
  }

  clear(): void {
    if (block("card").contains(document.activeElement)) block("sky").focus({ preventScroll: true });
    if (this.dived) this.surface();
    this.follow(false);
    this.select(undefined);
    this.explain(false);
  }

  follow(following: boolean): void {
    this.view.rig.following = following;
    if (following) this.view.recentre();
    button("follow").ariaPressed = String(following);
  }

  /** Back to the first view, with the card still open. */
  showWhole(): void {
    this.setDived(false);
    this.follow(false);
    this.explain(false);
    this.view.showWhole();
  }

  receive({ look, picked }: Frame): void {
    // A frame that was asked for before the last tap knows nothing of it, and a link's pick may be of a later moment.
    if (look.pick !== this.player.look.pick || this.player.seeking) return;
    const before = this.view.picked;
    if (look.pick !== undefined && !picked) {
      if (this.linked)
        showNotice(`The link's pick, ${String(look.pick)}, is no well of this universe at this moment.`);
      this.clear();
      return;
    }
    this.show(picked);
    if (this.linked) this.approach();
    else if (picked && before && picked.id !== before.id) this.handOver(picked);
    else if (picked && this.dived && !look.why) this.view.rig.keepSwayingRound(this.diveShot(picked));
    this.linked = false;
  }

  /** The chosen well has merged, or the timeline has gone back to before it did. */
  private handOver(picked: Picked): void {
    if (picked.id !== this.player.look.pick && picked.merger && !quiet.value)
      showNotice(`${picked.merger.label} has merged into ${picked.label}`);
    if (!this.view.rig.following) return;
    if (this.dived && !this.player.look.why) this.dive();
    else this.view.rig.fly(this.view.rig.shot);
  }

  private async choose(what: bigint | Aim): Promise<boolean> {
    if (!this.canChoose()) return false;
    const picked = await this.engine.call("pick", what);
    // The answer may be of a universe or a moment that has been left since.
    if (!this.canChoose()) return false;
    if (!picked) {
      if (!this.dived) this.clear();
      return false;
    }
    this.select(picked);
    // A narrow screen has room for the drawer or the card, and the newer one wins.
    if (block("card").offsetParent === null) this.drawer.setOpen(false);
    if (this.player.look.why) this.player.restyle({});
    return true;
  }

  private canChoose(): boolean {
    return this.player.frame !== undefined && !this.player.seeking;
  }

  /** Only the visitor changes the chosen well, so the timeline finds it again on either side of its merger. */
  private select(picked: Picked | undefined): void {
    this.linked = false;
    this.player.look.pick = picked?.id;
    pick.record(picked?.id);
    this.show(picked);
  }

  private show(picked: Picked | undefined): void {
    if (picked) closeOpening();
    this.view.picked = picked;
    this.view.invalidate();
    showCard(picked, this.player.look.why);
    showBanner(picked, this.player.frame?.invitation ?? "");
    markPickedLinks(picked?.id);
  }

  private explain(why: boolean): void {
    if (why === this.player.look.why) return;
    this.player.restyle({ why });
    button("why").ariaPressed = String(why);
    showCard(this.view.picked, why);
    block("card-body").scrollTop = 0;
  }

  /** With "Why?", the circles are the host's, and so they must fit too. */
  private approach(): void {
    const { picked } = this.view;
    if (!picked) return;
    this.follow(true);
    const { reach } = picked.summary;
    this.view.rig.fly(
      this.view.closeUp(this.player.look.why ? reach + this.toHost(picked) : NEIGHBOURHOOD * reach),
    );
  }

  private dive(): void {
    const { picked } = this.view;
    if (!picked) return;
    this.setDived(true);
    this.follow(true);
    this.view.rig.fly(this.diveShot(picked), { sway: true });
  }

  /** A satellite is shown with the host that it is falling into. */
  private diveShot(picked: Picked): Shot {
    const { mark, summary } = picked;
    const radius = Math.max(
      GALAXY_DIVE * mark.galaxyRadius,
      3 * mark.size,
      HOST_DIVE * this.toHost(picked),
      CLOSEST_DIVE * summary.reach,
    );
    return this.view.closeUp(radius, mark.axis);
  }

  private toHost({ mark, host }: Picked): number {
    return host ? this.view.distanceBetween(mark.position, host.position) : 0;
  }

  private surface(): void {
    this.setDived(false);
    this.view.rig.fly(this.view.overview);
  }

  private setDived(dived: boolean): void {
    this.dived = dived;
    button("dive").textContent = dived ? "Back out" : "Dive in";
  }
}
