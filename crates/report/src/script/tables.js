// Searching and sorting a table. Only its first rows are laid out, until the reader asks for all.

const collator = new Intl.Collator(undefined, { numeric: true });

class Table {
  constructor(box) {
    this.element = box.querySelector("table");
    this.search = box.querySelector("input");
    [this.count, this.more] = box.querySelector(".count").children;
    this.most = Number(this.element.dataset.first);
    this.rows = Array.from(this.element.tBodies[0].rows, (row, number) => ({ row, number }));
    this.wanted = () => true;
    this.search?.addEventListener("input", () => this.show());
    this.more.addEventListener("click", () => {
      this.most = Infinity;
      this.show();
    });
    this.element.tHead.addEventListener("click", ({ target }) => this.sortBy(target.closest("th")));
    this.show();
  }

  show() {
    const words = (this.search?.value ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const text = (item) => (item.text ??= Array.from(item.row.cells, (cell) => cell.textContent).join(" ").toLowerCase());
    let found = 0;
    for (const item of this.rows) {
      const matches = this.wanted(item.number) && words.every((word) => text(item).includes(word));
      item.row.toggleAttribute("hidden", !matches || ++found > this.most);
    }
    const all = this.rows.length;
    const matching = found < all ? `${found} of ${all} rows match. ` : "";
    this.count.textContent = matching + (found > this.most ? `The first ${this.most} of ${found} are shown.` : "");
    this.more.hidden = found <= this.most;
  }

  // Cells without a value stay at the bottom in either direction.
  sortBy(heading) {
    const numeric = heading.classList.contains("n");
    const ascending = heading.getAttribute("aria-sort") !== "ascending";
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

    for (const item of this.rows) {
      const text = item.row.cells[heading.cellIndex].textContent;
      item.key = numeric ? parseFloat(text.replace("inf", "Infinity").replace("<", "")) : text;
      item.empty = item.key === "" || Number.isNaN(item.key);
    }
    const order = numeric ? (a, b) => a.key - b.key || 0 : (a, b) => collator.compare(a.key, b.key);
    this.rows.sort((a, b) => a.empty - b.empty || (ascending ? order(a, b) : order(b, a)));
    const body = this.element.tBodies[0];
    body.replaceChildren();
    this.show();
    for (const { row } of this.rows) body.append(row);
  }
}

const tables = Array.from(document.querySelectorAll(".table"), (box) => new Table(box));
