/** Sees that no work is lost: it saves the world as a file, keeps a draft of it, and asks before the page is left. */
import type { SandboxService } from "../engine/sandbox/messages";
import { download } from "../panels/dom";
import { discardDraft, disownDraft, keepDraft } from "./draft";

/** A draft is made this long after the last edit. */
const DRAFT_MILLISECONDS = 1500;

export interface Kept {
  readonly isUnsaved: boolean;
  /** Saving lets go of a well that is held or gliding, so a draft waits for it. */
  readonly isBusy: boolean;
  save(toFile: boolean): Promise<ReturnType<SandboxService["save"]>>;
}

export class Keeping {
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly world: Kept) {
    addEventListener("beforeunload", (event) => {
      if (world.isUnsaved) event.preventDefault();
    });
    document.addEventListener("visibilitychange", () => {
      if (document.hidden && world.isUnsaved) void this.draftNow();
    });
  }

  draftSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.world.isBusy) this.draftSoon();
      else void this.draftNow();
    }, DRAFT_MILLISECONDS);
  }

  async draftNow(): Promise<void> {
    clearTimeout(this.timer);
    const { bytes, unsaved } = await this.world.save(false);
    await (unsaved ? keepDraft(bytes) : disownDraft());
  }

  /** Before another world takes this one's place. */
  async setAside(): Promise<void> {
    await this.draftNow();
    await disownDraft();
  }

  async saveFile(name: string): Promise<void> {
    const { bytes } = await this.world.save(true);
    download(`${name}.halowell`, new Blob([bytes], { type: "application/octet-stream" }));
    await discardDraft();
  }
}
