// A page that follows the history. The server says only that something changed, and the page asks again.

/** @type {EventSource | null} */
let events = null;
let isBehind = false;
let isUpdating = false;

/** Listens only while the page is seen, since a browser has just six connections for all of lore's tabs. */
function listen() {
  events?.close();
  const url = one("#page")?.dataset.events;
  events = url && !document.hidden ? new EventSource(url) : null;
  events?.addEventListener("message", catchUp);
}
document.addEventListener("visibilitychange", listen);
addEventListener("pageshow", listen);
addEventListener("pagehide", () => events?.close());

/** Updates the page until it is current. It rests in between, so that a busy agent does not keep the server busy. */
async function catchUp() {
  isBehind = true;
  if (isUpdating) return;
  isUpdating = true;
  try {
    while (isBehind) {
      const start = performance.now();
      isBehind = false;
      if (one("#thread")) await followSession();
      else if (isInUse()) isBehind = true;
      else await updateList();
      await new Promise((resume) => setTimeout(resume, Math.max(500, 8 * (performance.now() - start))));
    }
  } finally {
    isUpdating = false;
  }
}

/** Reports whether redrawing would take something from under the reader's hand. */
function isInUse() {
  const isChoosing = CSS.supports("selector(:open)") && one("#page select:open") !== null;
  return isChoosing || getSelection()?.isCollapsed === false;
}

async function updateList() {
  const url = location.href;
  const page = await fetchPage(url);
  if (!page || url !== location.href) return;
  /** @type {(row: HTMLElement) => string} */
  const textOf = (row) => row.textContent ?? "";
  const before = new Map(all("[data-list] > *").map((row) => [textOf(row), row.classList.contains("new")]));
  for (const row of all("[data-list] > *", page)) row.classList.toggle("new", before.get(textOf(row)) ?? true);
  const place = notePlace();
  swap(page, one("#results") ? "results" : "page", "warnings"); // a filter that is being typed stays
  await restorePlace(place);
}
