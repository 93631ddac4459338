/** The guide. A word with `data-term` opens it at the entry whose `data-explains` has that term, and shows only that. */
import { button, element } from "./dom";

const dialog = () => element("help", HTMLDialogElement);

function openGuide(term?: string): void {
  for (const entry of dialog().querySelectorAll<HTMLElement>("[data-explains]"))
    entry.classList.toggle("asked", term !== undefined && entry.matches(`[data-explains~="${term}"]`));
  if (!dialog().open) dialog().showModal();
  button("close-help").focus();
}

export function listenForTerms(): void {
  button("open-help").onclick = button("whole-guide").onclick = () => openGuide();
  button("close-help").onclick = () => dialog().close();
  document.addEventListener("click", ({ target }) => {
    if (target === dialog()) dialog().close();
    else if (target instanceof HTMLElement && target.dataset.term) openGuide(target.dataset.term);
  });
}
