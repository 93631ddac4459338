/** The drawer. Each mode puts its own sections in it. */
import { block, button } from "./dom";

export class Drawer {
  constructor() {
    button("open-drawer").onclick = () => this.setOpen(!this.isOpen);
  }

  get isOpen(): boolean {
    return !block("drawer").hidden;
  }

  setOpen(open: boolean): void {
    if (!open && block("drawer").contains(document.activeElement)) button("open-drawer").focus();
    block("drawer").hidden = !open;
    button("open-drawer").ariaExpanded = String(open);
  }
}
