// A session's outline: jumping by it, and marking where the reader is.

const landmarks = () => all("#landmarks a").filter((link) => link.offsetParent);

function leaveOutline() {
  if (one("#side:popover-open")) one("#side")?.hidePopover();
}

onClick("[data-goto]", (link) => {
  leaveOutline();
  goTo(link.dataset.goto ?? "");
});

onClick("[data-end]", async (link) => {
  const isEnd = link.dataset.end === "end";
  leaveOutline();
  if (one(isEnd ? "#thread > .later" : "#thread > .earlier")) await openWindow(changed(hrefOf(link), { unfold: param("unfold") }));
  all("#thread > .step > .message").filter((message) => message.offsetParent).at(isEnd ? -1 : 0)?.focus({ preventScroll: true });
  if (isEnd) scrollToEnd();
  else scrollTo(0, 0);
});

function enterOutline() {
  if (one(".outline-button")?.offsetParent) one("#side")?.showPopover();
  (landmarks().find((link) => link.ariaCurrent) ?? landmarks()[0])?.focus();
}

/** @type {(step: number) => void} */
function moveInOutline(step) {
  const links = landmarks();
  links[links.findIndex((link) => link === document.activeElement) + step]?.focus();
}

/** Takes another page's outline, and keeps which kinds are shown and how far it is scrolled.
 * @type {(page: Document) => void} */
function updateOutline(page) {
  const [scroll, unticked] = [all("#landmarks")[0].scrollTop, all("#outline input:not(:checked)")];
  for (const { id } of unticked) page.getElementById(id)?.removeAttribute("checked");
  swap(page, "outline");
  all("#landmarks")[0].scrollTop = scroll;
  markLandmark();
}

function markLandmark() {
  const list = one("#landmarks");
  if (!list) return;
  const lineOfSight = topEdge() + 60;
  const top = positionOf(steps().findLast((step) => step.offsetParent && step.getBoundingClientRect().top < lineOfSight) ?? steps()[0]);
  const current = landmarks().findLast((link) => link.dataset.position && positionOf(link) <= top);
  if (current?.ariaCurrent) return;
  for (const link of all("[aria-current]", list)) link.ariaCurrent = null;
  if (!current) return;
  current.ariaCurrent = "true";
  const below = current.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (below < 0 || below > list.clientHeight - current.offsetHeight) list.scrollTop += below - list.clientHeight / 3;
}

let isMarking = false;
addEventListener("scroll", () => {
  if (isMarking) return;
  isMarking = true;
  requestAnimationFrame(() => {
    isMarking = false;
    markLandmark();
  });
});
addEventListener("load", markLandmark);
one("#side")?.addEventListener("toggle", markLandmark);
