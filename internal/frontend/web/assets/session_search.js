// Finding within a session. The server says which messages match, and this highlights and steps through them.

/** @type {() => {keys: string[], words: string[], current: number, isSearch: boolean}} */
const readFound = () => ({ keys: [], words: [], current: 0, isSearch: false, ...JSON.parse(one("#matches")?.dataset.found ?? "{}") });

let found = readFound();

/** Returns a pattern of the words to highlight. A search's must stand alone, in scripts that have spaces. */
function patternOfFound() {
  const alternatives = found.words.toSorted((a, b) => b.length - a.length).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    if (!found.isSearch) return literal;
    return (/^\w/.test(word) ? "(?<![a-z0-9])" : "") + literal + (/\w$/.test(word) ? "(?![a-z0-9])" : "");
  });
  return new RegExp(alternatives.join("|"), "giu");
}

/** Marks a pattern in an element, also where a match runs over several of the pieces of coloured code.
 * @type {(element: HTMLElement, pattern: RegExp) => void} */
function markIn(element, pattern) {
  const mostMarks = 500;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  /** @type {{node: Text, start: number}[]} */
  const pieces = [];
  let text = "";
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    pieces.push({ node, start: text.length });
    text += node.data;
  }
  // From the end, so that splitting a piece leaves the offsets before it as they are.
  let at = pieces.length - 1;
  for (const match of [...text.matchAll(pattern)].slice(0, mostMarks).reverse()) {
    const end = match.index + match[0].length;
    while (pieces[at].start >= end) at--;
    for (; ; at--) {
      const { node, start } = pieces[at];
      const range = new Range();
      range.setStart(node, Math.max(0, match.index - start));
      range.setEnd(node, Math.min(node.length, end - start));
      range.surroundContents(document.createElement("mark"));
      if (start <= match.index) break;
    }
  }
}

function highlight() {
  if (found.keys.length === 0) return;
  const [keys, pattern] = [new Set(found.keys), patternOfFound()];
  for (const step of all(".step").filter((step) => keys.has(step.dataset.key ?? ""))) {
    const message = all(".message", step)[0];
    message.classList.add("matching");
    if (found.words.length === 0) continue;
    for (const text of all(".subject, .path, .options, .prose, pre:not(.prose pre)", message)) if (!one("mark", text)) markIn(text, pattern);
  }
}
document.addEventListener("content", highlight);
highlight();

function clearHighlights() {
  for (const mark of all(".conversation mark")) mark.replaceWith(...mark.childNodes);
  for (const message of all(".matching")) {
    message.classList.remove("matching");
    message.normalize();
  }
}

/** Scrolls to the first match in the selected message, which may be long, or have it only in its source. */
function revealMatch() {
  const marks = all("#here mark:not(summary mark)");
  if (marks.length > 0 && !marks.some((mark) => mark.checkVisibility())) one("#here .source")?.setAttribute("open", "");
  const mark = marks.find((mark) => mark.checkVisibility());
  if (!mark) return;
  const isFarDown = mark.getBoundingClientRect().bottom > innerHeight - 40;
  mark.scrollIntoView({ block: isFarDown ? "center" : "nearest", inline: "nearest" });
}

/** @type {(step: number) => Promise<void>} */
async function stepMatch(step) {
  const count = found.keys.length;
  if (count === 0) return;
  const from = found.current === 0 && step < 0 ? 1 : found.current;
  found.current = ((from - 1 + step + count) % count) + 1;
  all("#current")[0].textContent = String(found.current);
  const pressed = document.activeElement?.closest(".toolbar") ? /** @type {HTMLElement} */ (document.activeElement) : null;
  await goTo(found.keys[found.current - 1]);
  revealMatch();
  pressed?.focus({ preventScroll: true });
}
onClick("#matches [data-step]", (button) => stepMatch(Number(button.dataset.step)));

/** Takes another page's count of the same matches, and stays at the current one.
 * @type {(page: Document) => void} */
function updateMatches(page) {
  const key = found.keys[found.current - 1];
  one("#matches")?.replaceWith(all("#matches", page)[0]);
  found = readFound();
  found.current = found.keys.indexOf(key) + 1;
  one("#current")?.replaceChildren(String(found.current || "–"));
}

const finder = /** @type {HTMLInputElement | null} */ (one("#find"));

/** Finds the text in the box, from where the reader is. If that has been found already, it steps on.
 * @type {(step: number) => Promise<void>} */
async function findTyped(step) {
  const text = finder?.value ?? "";
  if (text === param("find") && text !== "") return stepMatch(step);
  const page = await fetchPage(changed(location, { find: text, q: "", around: "", from: "", to: "", near: positionOf(topmost("#thread > .step")) }));
  if (!page || text !== finder?.value) return;
  showURL(changed(location, { find: text, q: "", kind: "", role: "", mode: "", sort: "" }));
  finder.placeholder = "Find"; // it had the words of a search, if one led here
  clearHighlights();
  one("#matches")?.replaceWith(all("#matches", page)[0]);
  found = readFound();
  highlight();
  await stepMatch(0);
}

finder?.form?.addEventListener("submit", (event) => event.preventDefault());
finder?.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && findTyped(event.shiftKey ? -1 : 1));
finder?.addEventListener("input", () => finder.value === "" && findTyped(0));
