// Tooltips, and the arrows within a chart.

/** A chart is one stop for Tab. */
function prepareCharts() {
  for (const chart of all("[data-roving]")) all("a", chart).forEach((mark, i, marks) => (mark.tabIndex = i === marks.length - 1 ? 0 : -1));
}
document.addEventListener("content", prepareCharts);
prepareCharts();

const tip = all("#tip")[0];

/** @type {(event: Event) => void} */
function point(event) {
  const mark = closest(event, "[data-tip]");
  const node = mark?.dataset.node;
  for (const chord of all(".chord")) chord.classList.toggle("faint", node !== undefined && !chord.dataset.ends?.split(" ").includes(node));
  tip.hidden = !mark;
  if (!mark) return;
  tip.textContent = mark.getAttribute("aria-label");
  const box = mark.getBoundingClientRect();
  const [x, y] = event instanceof PointerEvent ? [event.clientX, event.clientY] : [box.right, box.top];
  tip.style.left = `${Math.max(4, x + 14 + tip.offsetWidth < innerWidth ? x + 14 : x - 14 - tip.offsetWidth)}px`;
  tip.style.top = `${Math.max(4, y - tip.offsetHeight - 8)}px`;
}
document.addEventListener("pointerover", point);
document.addEventListener("focusin", point);

/** @type {(chart: HTMLElement, step: number) => void} */
function moveInChart(chart, step) {
  const marks = all("a", chart);
  marks[marks.findIndex((mark) => mark === document.activeElement) + step]?.focus();
}
