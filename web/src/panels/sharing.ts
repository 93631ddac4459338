import { address } from "../state/settings";
import { showNotice } from "./notices";

export async function copyLink(): Promise<void> {
  const link = new URL(address(), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    showNotice("Link copied");
  } catch {
    // A page that is not on HTTPS has no clipboard, and a browser may refuse it.
    prompt("Copy this link", link);
  }
}
