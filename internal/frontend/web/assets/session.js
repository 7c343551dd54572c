// Reading a session: messages and their bodies that load in place, jumps, and following the agent.

const usualWindow = 120;

/** Returns the messages of the page's own thread, without those of subagents within it. */
const steps = () => all("#thread > .step");

/** @type {(step: HTMLElement | undefined) => number} */
const positionOf = (step) => Number(step?.dataset.position ?? 0);

/** @type {(key: string, within?: ParentNode) => HTMLElement | null} */
const stepWith = (key, within = document) => one(`.step[data-key="${CSS.escape(key)}"]`, within);

/** Whether the page holds other messages than it was sent with. */
let hasMoved = false;

/** Returns the page's URL, such that it would open again with what is in the window. */
function urlOfPlace() {
  const shown = steps();
  if (!hasMoved || shown.length === 0) return changed(location);
  const top = positionOf(topmost("#thread > .step") ?? shown.at(-1));
  const last = one("#thread > .later") ? positionOf(shown.at(-1)) + 1 : Infinity;
  return changed(location, { from: Math.max(positionOf(shown[0]), top - usualWindow), to: Math.min(last, top + 2 * usualWindow) });
}

/** @type {WeakMap<HTMLElement, Promise<unknown>>} */
const loading = new WeakMap();

/** Opens a call or a subagent, whose content is fetched the first time.
 * @type {(details: HTMLDetailsElement) => Promise<unknown>} */
async function unfold(details) {
  details.open = true;
  const url = details.dataset.fetch;
  if (url && !loading.has(details)) {
    loading.set(details, fetchPage(url).then((part) => {
      if (!part) return loading.delete(details);
      details.lastElementChild?.replaceChildren(...part.body.childNodes);
      return announceContent();
    }));
  }
  return loading.get(details);
}
document.addEventListener("toggle", ({ target }) => target instanceof HTMLDetailsElement && target.open && unfold(target), true);

/** Replaces "earlier messages" or "later messages" with some of them, and moves nothing that is in the window.
 * @type {(gap: HTMLElement) => Promise<unknown>} */
async function fillGap(gap) {
  if (!loading.has(gap)) loading.set(gap, fetchPage(changed(hrefOf(all("a", gap)[0]), { part: "thread" })).then((part) => {
    if (!part || !gap.isConnected) return loading.delete(gap);
    const isEarlier = gap.matches(".earlier");
    one(isEarlier ? "body > .later" : "body > .earlier", part)?.remove();
    const hadFocus = gap.contains(document.activeElement);
    const stays = isEarlier ? all(":scope > .step", gap.parentElement ?? document).find((step) => step.offsetParent) : undefined;
    const top = stays?.getBoundingClientRect().top ?? 0;
    const added = all("body > .step", part);
    gap.replaceWith(...part.body.childNodes);
    if (stays) scrollBy(0, stays.getBoundingClientRect().top - top);
    const nearest = (isEarlier ? added.reverse() : added).find((step) => step.offsetParent);
    if (hadFocus && nearest) one(".message", nearest)?.focus({ preventScroll: true });
    hasMoved = true;
    return announceContent();
  }));
  return loading.get(gap);
}
onClick(".gap a", (link) => fillGap(/** @type {HTMLElement} */ (link.parentElement)));

const nearingTheEnd = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) if (isIntersecting && target instanceof HTMLElement) fillGap(target);
}, { rootMargin: "0px 0px 600px 0px" });

function watchForTheEnd() {
  nearingTheEnd.disconnect();
  for (const gap of all("#thread > .later:has(a)")) nearingTheEnd.observe(gap);
}
document.addEventListener("content", watchForTheEnd);
watchForTheEnd();

/** Replaces the thread with that of another URL of the session, and reports whether it could.
 * @type {(url: URL) => Promise<boolean>} */
async function openWindow(url) {
  const page = await fetchPage(changed(url, { find: "", q: "" })); // the matches are known
  if (!page) return false;
  hasMoved = true;
  swap(page, "thread", "others");
  updateOutline(page);
  return true;
}

/** Selects a message, wherever in the session it is.
 * @type {(key: string) => Promise<void>} */
async function goTo(key) {
  const url = changed(location, { around: key, from: "", to: "", near: "", subagent: "" });
  // A subagent's message opens its own thread, since that is what the URL will say. A file has all threads at once.
  const isAtHand = !isServed || stepWith(key)?.matches("#thread > .step");
  if (!isAtHand && !(await openWindow(url))) return;
  const message = one(".message", stepWith(key) ?? one("#here")?.parentElement ?? document);
  if (!message) return;
  for (const before of all("#here")) {
    before.classList.remove("selected");
    before.removeAttribute("id");
  }
  message.id = "here";
  message.classList.add("selected");
  for (let around = message.closest("details"); around; around = around.parentElement?.closest("details") ?? null) around.open = true;
  if (isServed) {
    url.hash = "here";
    hasMoved = true;
    showURL(url);
  } else {
    history.replaceState(null, "", `#${key}`);
  }
  const details = one(":scope > details:not(.source)", message);
  if (details instanceof HTMLDetailsElement) await unfold(details);
  message.scrollIntoView();
  message.focus({ preventScroll: true });
}

onClick(isServed ? "#thread > .step > .message > .stamp" : ".stamp", (stamp) => {
  const scroll = scrollY;
  goTo(stamp.closest(".step")?.getAttribute("data-key") ?? "").then(() => scrollTo(0, scroll));
});

/** Moves the focus to the next message of a kind, or to the one before, and reads on where it must.
 * @type {(step: number, selector: string) => Promise<void>} */
async function moveInThread(step, selector) {
  const focused = document.activeElement?.closest(".message");
  const box = focused?.getBoundingClientRect();
  const from = box && box.bottom > topEdge() && box.top < innerHeight ? focused : null;
  const start = from ?? topmost(".conversation .message");
  const direction = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  while (start) {
    const onward = all(`.conversation ${selector}`).filter((message) => message.checkVisibility() &&
      (message === start ? !from : start.compareDocumentPosition(message) & direction));
    const next = onward.at(step > 0 ? 0 : -1);
    if (next) {
      next.focus({ preventScroll: true });
      return next.scrollIntoView({ block: selector === ".message" && next.offsetHeight < innerHeight / 2 ? "nearest" : "start" });
    }
    const gap = one(`#thread > ${step > 0 ? ".later" : ".earlier"}:has(a)`);
    if (gap) await fillGap(gap);
    if (!gap || gap.isConnected) return;
  }
}

onClick("#reasoning", (button) => {
  const stays = topmost("#thread > .step:not(.aside)");
  const top = stays?.getBoundingClientRect().top ?? 0;
  const isShown = all(".conversation")[0].classList.toggle("with-asides");
  if (stays && scrollY > 0) scrollBy(0, stays.getBoundingClientRect().top - top);
  button.textContent = isShown ? "Hide reasoning" : "Show reasoning";
  showURL(changed(location, { full: isShown ? 1 : "" }));
});

onClick("[data-unfold]", async (button) => {
  const isOpening = button.textContent === "Unfold all";
  const place = { ...notePlace(), open: [] };
  if (isServed) {
    hasMoved = true;
    if (!(await openWindow(changed(urlOfPlace(), { unfold: isOpening ? 1 : "" })))) return;
    showURL(changed(location, { unfold: isOpening ? 1 : "" }));
  } else {
    for (const details of all(".message > details:not(.source)")) details.toggleAttribute("open", isOpening);
  }
  button.textContent = isOpening ? "Fold all" : "Unfold all";
  await restorePlace({ ...place, offset: Math.max(place.offset, topEdge()) });
});

const scrollToEnd = () => scrollTo(0, document.documentElement.scrollHeight);
const isAtEnd = () => scrollY + innerHeight > document.documentElement.scrollHeight - 120;
addEventListener("scroll", () => isAtEnd() && one("#notice button") && notify());

/** Adds what the agent has done since, and redraws the calls that have their results now. */
async function followSession() {
  const shown = steps();
  const [first, last] = [positionOf(shown[0]), positionOf(shown.at(-1))];
  const waiting = shown.find((step) => step.dataset.version?.includes("no result") && positionOf(step) > last - usualWindow);
  const from = Math.max(first, Math.min(last - 20, waiting ? positionOf(waiting) : last));
  const hasEnd = !one("#thread > .later");
  const page = await fetchPage(changed(location, { from, to: hasEnd ? last + 4 * usualWindow : last + 1, q: "" }));
  if (!page || shown.at(-1) !== steps().at(-1)) { // the reader went elsewhere meanwhile
    isBehind ||= page !== null;
    return;
  }
  const [place, wasAtEnd] = [notePlace(), hasEnd && isAtEnd()];
  const added = mergeSteps(all("#thread > .step", page), shown.filter((step) => positionOf(step) >= from));
  for (const old of all("#thread > :is(.later, .none)")) old.remove();
  all("#thread")[0].append(...all("#thread > :is(.later, .none)", page));
  all("#page")[0].dataset.events = one("#page", page)?.dataset.events;
  document.title = page.title;
  hasMoved ||= added > 0;
  updateOutline(page);
  if (param("find")) updateMatches(page);
  swap(page, "heading", "facts", "others", "warnings");
  await restorePlace(place);
  if (added > 0 && wasAtEnd) {
    scrollToEnd();
  } else if (added > 0) {
    const button = Object.assign(document.createElement("button"), { textContent: "New messages ↓", onclick: scrollToEnd });
    notify(button);
  }
}

/** Makes the last messages of the page into those that the server has now, and returns how many are new.
 * One that is unchanged is left as it is, with whatever the reader has opened or selected in it.
 * @type {(fresh: HTMLElement[], old: HTMLElement[]) => number} */
function mergeSteps(fresh, old) {
  const byKey = new Map(old.map((step) => [step.dataset.key, step]));
  let previous = old.length > 0 ? old[0].previousElementSibling : all("#thread")[0].lastElementChild;
  const added = fresh.filter((step) => !byKey.has(step.dataset.key)).length;
  for (const step of fresh) {
    const known = byKey.get(step.dataset.key);
    const kept = known && known.dataset.version === step.dataset.version ? known : step;
    if (kept === known) byKey.delete(step.dataset.key);
    kept.dataset.position = step.dataset.position;
    if (!kept.isConnected || kept.ownerDocument !== document) {
      if (previous) previous.after(kept);
      else all("#thread")[0].prepend(kept);
    }
    previous = kept;
  }
  for (const outdated of byKey.values()) outdated.remove();
  return added;
}
