// @ts-check
// Every page works without its script, which adds keys, live updates and loading in place. The files of
// this folder are joined in the order of their names, so this one, which the others use, comes first.
"use strict";

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
const one = (selector, within = document) => within.querySelector(selector);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const closest = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

const isServed = location.protocol !== "file:";
document.documentElement.classList.add("scripted");

/** Handles plain clicks on what a selector matches. One that asks for a new tab is left to the browser.
 * @type {(selector: string, handle: (target: HTMLElement) => unknown) => void} */
function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const target = closest(event, selector);
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    handle(target);
  });
}

/** Returns a URL with some parameters changed. An empty value removes one.
 * @type {(url: URL | Location | string, changes?: Record<string, string | number>) => URL} */
function changed(url, changes = {}) {
  const next = new URL(String(url), location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") next.searchParams.delete(name);
    else next.searchParams.set(name, String(value));
  }
  return next;
}

/** @type {(link: Element) => string} */
const hrefOf = (link) => link.getAttribute("href") ?? "";

/** @type {(name: string) => string} */
const param = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** @type {(url: URL) => void} */
const showURL = (url) => history.replaceState(history.state, "", url);

/** Says something at the foot of the window, or with no content stops saying it.
 * @type {(...content: (string | Node)[]) => void} */
function notify(...content) {
  const notice = all("#notice")[0];
  notice.replaceChildren(...content);
  notice.hidden = content.length === 0;
}

/** Returns a page or a part of one, which the server has escaped, or null after saying why there is none.
 * @type {(url: URL | string) => Promise<Document | null>} */
async function fetchPage(url) {
  try {
    const reply = await fetch(url);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.ok) {
      if (!one("#notice button")) notify();
      return page;
    }
    notify(one(".empty p", page)?.textContent ?? `lore answered ${reply.status}.`);
  } catch {
    notify("lore has stopped. Run lore web again.");
  }
  return null;
}

/** Replaces the elements that have some ids with those of another page.
 * @type {(page: Document, ...ids: string[]) => void} */
function swap(page, ...ids) {
  for (const id of ids) {
    const fresh = page.getElementById(id);
    if (fresh) document.getElementById(id)?.replaceWith(fresh);
  }
  announceContent();
}

/** Lets the other files dress what has just been put into the page. */
const announceContent = () => document.dispatchEvent(new Event("content"));

onClick("[data-copy]", (button) => {
  const text = all(`#${button.dataset.copy}`)[0];
  getSelection()?.selectAllChildren(text);
  navigator.clipboard?.writeText(text.textContent ?? "").then(() => (button.textContent = "Copied"), () => (button.textContent = "Selected"));
});
