// Choosing lines of a file, without the file moving.

/** @type {(url: URL) => Promise<void>} */
async function chooseLines(url) {
  const page = await fetchPage(url);
  if (!page) return;
  const scroll = scrollY;
  url.hash = url.searchParams.has("lines") ? "chosen" : "";
  showURL(url);
  swap(page, "page", "scope");
  scrollTo(0, scroll);
  one("#chosen")?.scrollIntoView({ block: "nearest" }); // if what is told would cover it
  one(".told")?.focus({ preventScroll: true });
}

onClick(".blame [name=lines]", (number) => chooseLines(changed(location, { lines: number.getAttribute("value") ?? "" })));
onClick(".blame .margin a", (margin) => chooseLines(changed(hrefOf(margin))));
onClick(".told [data-close]", async (close) => {
  const line = one("#chosen")?.parentElement?.id;
  await chooseLines(changed(hrefOf(close)));
  one(`.passage:has(#${line}) .margin a`)?.focus({ preventScroll: true });
});
