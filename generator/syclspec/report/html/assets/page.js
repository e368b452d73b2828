"use strict";
// The page is complete without this script, which adds search, filters and the theme switch.
const form = document.getElementById("filter");
const search = document.getElementById("search");
const boxes = [...form.querySelectorAll("[type=checkbox]")];
const theme = document.getElementById("theme");
const OPEN_UP_TO = 400; // matching rows; opening more would make typing slow

const extensions = [...document.querySelectorAll(".extension")].map((element) => ({
  element,
  matrixRows: document.querySelector(`[data-part="${element.id}"]`),
  causes: element.querySelector(".causes"),
  tables: [...element.querySelectorAll(".rows")],
  openedByFilter: false,
}));
const searchable = new WeakMap();

function holdsAll(element, words) {
  if (!words.length) return true;
  if (!searchable.has(element)) {
    const parts = [...element.querySelectorAll(".words, .remarks, figcaption, .parameter")];
    const texts = [element.dataset.id ?? "", ...parts.map((part) => part.textContent)];
    searchable.set(element, texts.join(" ").toLowerCase());
  }
  return words.every((word) => searchable.get(element).includes(word));
}

function show(element, visible) {
  if (element?.hidden === visible) element.hidden = !visible;
}

function chosenStates() {
  return boxes.filter((box) => box.checked).map((box) => box.value);
}

function applyFilter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const states = chosenStates();
  const filtering = words.length + states.length > 0;
  const counts = { check: 0, requirement: 0, "timed case": 0 };
  for (const extension of extensions) {
    let matches = 0;
    for (const table of extension.tables) {
      let shown = 0;
      for (const row of table.tBodies) {
        const own = row.dataset.states.split(" ");
        const visible =
          (!states.length || states.some((state) => own.includes(state))) && holdsAll(row, words);
        show(row, visible);
        shown += visible;
      }
      show(table, shown > 0);
      counts[table.dataset.noun] += shown;
      matches += shown;
    }
    show(extension.element, matches > 0);
    show(extension.matrixRows, matches > 0);
    show(extension.causes, !filtering);
    const total = counts.check + counts.requirement;
    const wanted = filtering && matches > 0 && (total <= OPEN_UP_TO || total === matches);
    if (wanted !== extension.element.open && (wanted || extension.openedByFilter)) {
      extension.element.open = extension.openedByFilter = wanted;
    }
  }
  for (const figure of document.querySelectorAll("figure")) {
    show(figure, !states.length && holdsAll(figure, words));
    counts["timed case"] += !figure.hidden;
  }
  const found = Object.entries(counts).filter(([, count]) => count);
  const phrases = found.map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`);
  document.getElementById("shown").value = filtering ? phrases.join(", ") || "Nothing matches" : "";
}

// The filter lives in the address, so that Back, a reload and a shared link all keep it.
function saveFilter() {
  const pairs = [["q", search.value], ["only", chosenStates().join(" ")]];
  const address = new URL(location.href);
  address.search = new URLSearchParams(pairs.filter(([, value]) => value));
  history.replaceState(null, "", address);
  applyFilter();
}

function loadFilter() {
  const saved = new URLSearchParams(location.search);
  search.value = saved.get("q") ?? "";
  for (const box of boxes) box.checked = (saved.get("only") ?? "").split(" ").includes(box.value);
  applyFilter();
}

function keepTargetsBelowTheBar() {
  const height = getComputedStyle(form).position === "sticky" ? form.offsetHeight : 0;
  document.documentElement.style.scrollPaddingTop = `${height + 8}px`;
}

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) {
    form.reset();
    saveFilter();
  }
  const extension = target.closest(".extension");
  if (extension) extension.open = true;
  keepTargetsBelowTheBar();
  target.querySelector("summary, a")?.focus({ preventScroll: true });
  target.scrollIntoView();
}

form.hidden = theme.hidden = false;
form.addEventListener("input", saveFilter);
form.addEventListener("submit", (event) => event.preventDefault());
new ResizeObserver(keepTargetsBelowTheBar).observe(form);
theme.addEventListener("click", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
document.addEventListener("click", (event) => {
  // A link to the current fragment fires no hashchange.
  if (location.hash && event.target.closest("a")?.hash === location.hash) revealTarget();
});
addEventListener("hashchange", revealTarget);
addEventListener("popstate", loadFilter);
addEventListener("pageshow", loadFilter);
loadFilter();
revealTarget();
