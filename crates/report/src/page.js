"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

// Cells without a value stay at the bottom in either direction.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const numeric = heading.classList.contains("n");
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const rows = Array.from(body.rows, (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    const number = parseFloat(text.replace("inf", "Infinity").replace("<", ""));
    return { row, text, number, empty: numeric ? Number.isNaN(number) : text === "" };
  });
  const order = (a, b) => (numeric ? a.number - b.number || 0 : collator.compare(a.text, b.text));
  rows.sort((a, b) => a.empty - b.empty || (ascending ? order(a, b) : order(b, a)));
  body.append(...rows.map(({ row }) => row));
}

function save(button) {
  const svg = new XMLSerializer().serializeToString(button.closest("figure").querySelector("svg"));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  link.download = button.dataset.name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60) + ".svg";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest("th")) sortBy(target.closest("th"));
  if (target.matches(".save")) save(target);
  // In a notebook's frame, following the link would load the notebook itself.
  if (target.matches("nav a")) {
    event.preventDefault();
    document.querySelector(target.getAttribute("href")).scrollIntoView();
  }
});
