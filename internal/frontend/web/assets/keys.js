// The keyboard. The page lists the keys, in layout.html.

/** @type {(step: number) => unknown} */
const move = (step) => (one("#thread") ? moveInThread(step, ".message") : moveInList(step));

/** @type {(box: HTMLElement | null) => void} */
function typeIn(box) {
  box?.focus();
  if (box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement) box.select();
}

/** @type {Record<string, () => unknown>} */
const shortcuts = {
  j: () => move(1),
  k: () => move(-1),
  J: () => moveInThread(1, ".message.user"),
  K: () => moveInThread(-1, ".message.user"),
  n: () => stepMatch(1),
  N: () => stepMatch(-1),
  f: () => typeIn(one("#find")),
  o: () => enterOutline(),
  "/": () => (query || one("#search-all")?.offsetParent ? typeIn(query ?? one("#search-all [name=q]")) : one('.bar nav a[href^="/search"]')?.click()),
  "?": () => one("#keys")?.togglePopover(),
};

/** Returns what a key does where it was pressed, if anything.
 * @type {(event: KeyboardEvent) => (() => unknown) | undefined} */
function actionOf(event) {
  const isTyping = closest(event, "input:not([type=checkbox], [type=radio]), select, textarea");
  const chart = closest(event, "[data-roving]");
  const down = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const onward = down ?? { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (chart && onward) return () => moveInChart(chart, onward);
  if (closest(event, "#landmarks")) {
    const step = down ?? { j: 1, k: -1 }[event.key];
    if (step) return () => moveInOutline(step);
  }
  if (down && (closest(event, "[data-list] a") || closest(event, "input#query"))) return () => moveInList(down);
  if (event.key === "Enter" && event.target instanceof HTMLElement && event.target.matches(".message.folded")) {
    const summary = one("summary", event.target);
    return () => summary?.click();
  }
  if (event.key === "Enter" && !event.shiftKey && closest(event, "textarea")) return () => query?.form?.requestSubmit();
  return isTyping ? undefined : shortcuts[event.key];
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape") {
    tip.hidden = true;
    if (closest(event, ".period")) one("#period")?.focus();
    else if (!one(":popover-open") && !closest(event, "input, textarea")) one("[data-close]")?.click();
    one(".period")?.removeAttribute("open");
    if (closest(event, "[type=search], textarea")) {
      event.preventDefault(); // which would clear it
      closest(event, "input, textarea")?.blur();
    }
    return;
  }
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
