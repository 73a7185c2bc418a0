/** Makes elements and sentences. A string always becomes a text node, so no text can turn into markup. */

import type { Fault } from "./core.ts";

export type Child = Node | string;
type Attributes = Record<string, string | number | undefined>;

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: Child, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = h("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

export function onSubmit(id: string, act: () => void): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

/** Unlike `disabled`, this keeps the keyboard's focus. */
export function enable(element: Element, isEnabled: boolean): void {
  element.setAttribute("aria-disabled", String(!isEnabled));
}

export function grouped(number: number | string): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function shortened(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most * 0.7)}…${text.slice(-most * 0.25)}`;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The core's words as a sentence, with what stands between backticks as code. */
export function sentence(text: string): Child[] {
  const ended = capital(text) + (/[.?]$/.test(text) ? "" : ".");
  return ended.split("`").map((piece, place) => (place % 2 ? h("code", {}, piece) : piece));
}

export function told({ message, hint }: Fault): Child[] {
  return [h("strong", {}, ...sentence(message)), " ", ...(hint ? sentence(hint) : [])];
}
