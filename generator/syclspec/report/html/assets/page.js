"use strict";
// The page is complete without this script, which adds search, filters and the theme switch.
const form = document.getElementById("filter");
const search = document.getElementById("search");
const theme = document.getElementById("theme");
const OPEN_UP_TO = 400; // matching rows; opening more would make typing slow

const sections = [...document.querySelectorAll(".extension")].map((element) => ({
  element,
  name: element.querySelector("strong").textContent.toLowerCase(),
  matrixRow: document.querySelector(`[data-section="${element.id}"]`),
  tables: [...element.querySelectorAll(".rows")],
  openedByFilter: false,
}));
const searchable = new WeakMap();

function textOf(row) {
  if (!searchable.has(row)) {
    const cells = [...row.querySelectorAll(".words")];
    searchable.set(row, cells.map((cell) => cell.textContent).join(" ").toLowerCase());
  }
  return searchable.get(row);
}

function show(element, visible) {
  if (element.hidden === visible) element.hidden = !visible;
}

function applyFilter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const outcomes = [...form.querySelectorAll(":checked")].map((box) => box.value);
  const filtering = words.length + outcomes.length > 0;
  let total = 0;
  for (const section of sections) {
    let matches = 0;
    for (const table of section.tables) {
      const before = matches;
      for (const row of table.tBodies) {
        const own = row.dataset.outcomes.split(" ");
        const visible =
          (!outcomes.length || outcomes.some((outcome) => own.includes(outcome))) &&
          words.every((word) => section.name.includes(word) || textOf(row).includes(word));
        show(row, visible);
        matches += visible;
      }
      show(table, matches > before);
    }
    total += matches;
    show(section.element, matches > 0);
    show(section.matrixRow, matches > 0);
    const wanted = filtering && matches > 0 && (total <= OPEN_UP_TO || total === matches);
    if (wanted !== section.element.open && (wanted || section.openedByFilter)) {
      section.element.open = section.openedByFilter = wanted;
    }
  }
  document.getElementById("shown").value = filtering ? `Matching rows: ${total}` : "";
}

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const section = target?.closest(".extension");
  if (!section) return;
  if (target.closest("[hidden]")) {
    form.reset();
    applyFilter();
  }
  section.open = true;
  target.querySelector("summary, a").focus({ preventScroll: true });
  target.scrollIntoView();
}

form.hidden = theme.hidden = false;
form.addEventListener("input", applyFilter);
form.addEventListener("submit", (event) => event.preventDefault());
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
  if (event.target.closest("a")?.hash === location.hash) revealTarget();
});
addEventListener("hashchange", revealTarget);
revealTarget();
