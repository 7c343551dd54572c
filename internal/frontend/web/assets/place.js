// Keeping the reader's place while a page changes, and after Back.

/** A place is what stands at the top of the window and how far down, what is unfolded, and what has the focus.
 * @typedef {{top: string, offset: number, scroll: number, open: string[], focus: string}} Place */

/** Returns where the content begins, below the bars that stay. */
const topEdge = () => Math.max(0, ...all(".bar, .toolbar").map((bar) => bar.getBoundingClientRect().bottom));

/** Returns the first of some elements that reaches into the window.
 * @type {(selector: string) => HTMLElement | undefined} */
function topmost(selector) {
  const edge = topEdge();
  return all(selector).find((element) => element.getBoundingClientRect().bottom > edge + 4);
}

/** Returns a selector that finds an element again once it has been drawn anew, or "".
 * @type {(element: Element | null | undefined) => string} */
function selectorOf(element) {
  if (!element || element === document.body) return "";
  /** @type {(name: string) => string} */
  const having = (name) => `[${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]`;
  if (element.hasAttribute("data-key")) return having("data-key");
  if (element.id && element.id !== "here") return having("id");
  const owner = selectorOf(element.parentElement?.closest("[data-key], [id]:not(#here)"));
  const own = ["href", "name", "class"].find((name) => element.hasAttribute(name));
  if (element.matches(".message")) return `${owner} > .message`; // whose classes change
  return `${owner} ${element.localName}${own ? having(own) : ""}`;
}

/** @type {() => Place} */
function notePlace() {
  const top = scrollY > 0 ? topmost("#thread > .step, #page [data-list] > * a") : undefined;
  return {
    top: selectorOf(top),
    offset: top?.getBoundingClientRect().top ?? 0,
    scroll: scrollY,
    open: all("#page details[open]").map(selectorOf),
    focus: selectorOf(document.activeElement),
  };
}

/** @type {(place: Place) => Promise<void>} */
async function restorePlace(place) {
  const scrollBack = () => {
    const top = place.top ? one(place.top) : null;
    if (top?.offsetParent) scrollBy(0, top.getBoundingClientRect().top - place.offset);
    else scrollTo(0, place.scroll);
  };
  scrollBack();
  for (const selector of place.open) { // in turn, since one may lie within the one before
    const details = one(selector);
    if (!(details instanceof HTMLDetailsElement) || details.open) continue;
    await unfold(details);
    scrollBack();
  }
  if (place.focus) one(place.focus)?.focus({ preventScroll: true });
}

function rememberPlace() {
  history.scrollRestoration = "manual";
  history.replaceState({ place: notePlace() }, "", urlOfPlace());
}

if (isServed) {
  let scrolling = 0;
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = window.setTimeout(rememberPlace, 200);
  });
  document.addEventListener("click", (event) => {
    closest(event, "main a[href]")?.focus({ preventScroll: true }); // not every browser does
    rememberPlace();
  }, true);
  document.addEventListener("change", rememberPlace, true);

  // Once all of the script has run, and the browser has done its own scrolling.
  const place = history.state?.place;
  addEventListener("load", async () => {
    const chosen = sessionStorage.getItem("focus");
    sessionStorage.removeItem("focus");
    if (place) await restorePlace(place);
    else if (chosen) one(chosen)?.focus({ preventScroll: true });
    else if (query?.value === "" && !one("[data-list] > *")) query.focus(); // above results it would swallow the keys
    if (!place) one("#here")?.scrollIntoView(); // a link may have come without its fragment
    if (!place) revealMatch();
    query?.setSelectionRange(query.value.length, query.value.length);
  });
}
