/** Text goes into the page only through `textContent`, so none of it is ever markup. */

export function element<T extends Element>(id: string, Type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof Type)) throw new Error(`the page has no ${id}`);
  return found;
}

export const block = (id: string) => element(id, HTMLElement);
export const button = (id: string) => element(id, HTMLButtonElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Touches only what differs, so it can be called for every picture. True and false add and remove an attribute. */
export function setAttributes(target: Element, attributes: Record<string, string | number | boolean>): void {
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "boolean") target.toggleAttribute(name, value);
    else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
}

/** Leaves text that has not changed alone, so that a screen reader does not say it again. */
export function write(target: Element | string, text: string): void {
  const node = typeof target === "string" ? block(target) : target;
  if (node.textContent !== text) node.textContent = text;
}

/** Keeps the children that are there already, so that a link outlives a frame under the finger or the focus. */
export function fill<T, Child extends Element>(
  parent: Element,
  items: readonly T[],
  make: () => Child,
  show: (child: Child, item: T) => void,
): void {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  items.forEach((item, i) => show((parent.children[i] ?? parent.appendChild(make())) as Child, item));
}

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const whole = new Intl.NumberFormat("en");
export const rough = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export function counted(count: number, one: string, many: string): string {
  return `${whole.format(count)} ${count === 1 ? one : many}`;
}
