// Filters that apply as they change, search as you type, and lists that grow in place.

const query = /** @type {HTMLInputElement | null} */ (one("#query"));

/** @type {(form: HTMLFormElement) => URL} */
function urlOf(form) {
  const url = new URL(form.getAttribute("action") ?? location.pathname, location.href);
  new FormData(form).forEach((value, name) => value && url.searchParams.set(name, String(value)));
  for (const select of all("[data-assumed]", form)) url.searchParams.delete(select.getAttribute("name") ?? "");
  return url;
}

document.addEventListener("change", (event) => {
  const select = /** @type {HTMLSelectElement | null} */ (closest(event, "select"));
  if (!select?.form) return;
  delete select.dataset.assumed;
  if (select.form.hasAttribute("data-live")) {
    search(urlOf(select.form));
  } else {
    sessionStorage.setItem("focus", `select[name="${select.name}"]`);
    location.assign(urlOf(select.form));
  }
});

// After Back, a browser would show what was chosen on leaving, above the figures of the choice before.
addEventListener("pageshow", () => {
  for (const form of document.forms) if (form.matches(".filters, .range")) form.reset();
  one(".period")?.removeAttribute("open");
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement | null} */ (closest(event, ".range"));
  if (!form) return;
  event.preventDefault();
  const [since, until] = /** @type {HTMLInputElement[]} */ (all("[type=date]", form));
  if (since.value && until.value && since.value > until.value) [since.value, until.value] = [until.value, since.value];
  sessionStorage.setItem("focus", "#period");
  location.assign(changed(urlOf(form), since.value || until.value ? {} : { since: "all" }));
});

document.addEventListener("click", (event) => {
  if (closest(event, ".period a")) sessionStorage.setItem("focus", "#period");
  else if (!closest(event, ".period")) one(".period")?.removeAttribute("open");
});

let typing = 0;
let searching = Promise.resolve();

/** @type {(url: URL) => Promise<void>} */
function search(url) {
  clearTimeout(typing);
  typing = 0;
  showURL(url);
  searching = fetchPage(url).then((page) => {
    if (!page || location.search !== url.search) return;
    document.title = page.title;
    swap(page, "results", "scope", "warnings");
  });
  return searching;
}

if (query?.form?.hasAttribute("data-live")) {
  const form = query.form;
  query.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(() => search(urlOf(form)), 120);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await (typing ? search(urlOf(form)) : searching);
    rowLinks()[0]?.click();
  });
}

/** Returns the first link of each row of the page's lists.
 * @type {() => HTMLElement[]} */
const rowLinks = () => all("[data-list] > *").flatMap((row) => one("a", row) ?? []);

onClick("[data-more]", async (more) => {
  const page = await fetchPage(hrefOf(more));
  if (!page) return;
  const [place, shown] = [notePlace(), new Set(rowLinks().map(hrefOf))];
  showURL(changed(hrefOf(more)));
  swap(page, one("#results") ? "results" : "page");
  await restorePlace(place);
  rowLinks().find((link) => !shown.has(hrefOf(link)))?.focus({ preventScroll: true });
});

/** @type {(step: number) => void} */
function moveInList(step) {
  const links = rowLinks();
  const row = document.activeElement?.closest("[data-list] > *");
  const at = row ? links.findIndex((link) => row.contains(link)) : -1;
  if (at < 0) links.find((link) => link.getBoundingClientRect().top > topEdge())?.focus();
  else (at + step < 0 ? query : links[at + step])?.focus();
}
