
// The graph's search box and slider. They set attributes, not styles, so that a saved SVG shows the same.

function setOrRemove(element, attribute, value) {
  if (value === null) element.removeAttribute(attribute);
  else element.setAttribute(attribute, value);
}

// Gives an attribute another value, or with none its first one again.
function override(element, attribute, value) {
  element.original ??= element.getAttribute(attribute);
  const wanted = value ?? element.original;
  if (wanted !== element.getAttribute(attribute)) element.setAttribute(attribute, wanted);
}

const MOST_NAMED = 60;

class Graph {
  constructor(controls) {
    this.figure = controls.closest("figure");
    [this.search, this.slider] = controls.querySelectorAll("input");
    this.level = controls.querySelector("label span").textContent;
    this.names = Array.from(controls.querySelectorAll("option"), (option) => option.value);
    this.nodes = this.figure.querySelectorAll("[data-node]");
    // A link is drawn once for each width of screen.
    this.links = [];
    for (const element of this.figure.querySelectorAll("[data-link]")) {
      const { link, ends, level, tip } = element.dataset;
      this.links[link] ??= { ends: ends.split(" ").map(Number), level: Number(level), tip, elements: [] };
      this.links[link].elements.push(element);
    }
    this.table = tables.find(({ element }) => element.matches(".links"));
    controls.addEventListener("input", () => this.show());
    this.figure.addEventListener("click", ({ target }) => {
      if (!target.closest("svg[role=img], .found button")) return;
      const name = this.names[target.closest("[data-node]")?.dataset.node] ?? "";
      this.search.value = name === this.search.value ? "" : name;
      this.show();
    });
  }

  // The variables that the search means: one with just that name, or else all that hold the text.
  chosen() {
    const typed = this.search.value;
    const lower = typed.trim().toLowerCase();
    const numbers = [...this.names.keys()];
    const tests = [(name) => name === typed, (name) => name.toLowerCase() === lower, (name) => name.toLowerCase().includes(lower)];
    const found = tests.map((test) => numbers.filter((node) => test(this.names[node])));
    return lower === "" ? null : new Set(found.find((nodes) => nodes.length > 0));
  }

  show() {
    const [chosen, least] = [this.chosen(), this.slider.valueAsNumber];
    const isShown = ({ level, ends }) => level >= least && (!chosen || ends.some((node) => chosen.has(node)));
    const shown = this.links.filter(isShown);
    const near = new Set([...(chosen ?? []), ...shown.flatMap(({ ends }) => ends)]);
    this.links.forEach((link) => {
      for (const element of link.elements) setOrRemove(element, "display", isShown(link) ? null : "none");
    });
    const crowd = this.figure.querySelector("[data-faint]");
    crowd?.setAttribute("stroke-opacity", shown.length > 200 ? crowd.dataset.faint : 1);
    for (const element of this.nodes) {
      const node = Number(element.dataset.node);
      setOrRemove(element, "fill-opacity", near.has(node) ? null : 0.2);
      setOrRemove(element, "stroke-opacity", near.has(node) ? null : 0.2);
      setOrRemove(element, "font-weight", chosen?.has(node) ? "bold" : null);
      const name = element.querySelector("circle + text");
      const isNamed = chosen && near.size <= MOST_NAMED ? near.has(node) : name?.matches(".hub") && near.has(node);
      if (name) setOrRemove(name, "display", isNamed ? null : "none");
    }
    if (crowd) this.closeUp(chosen?.size === 1 && shown.length > 0 && near.size <= MOST_NAMED ? [...near] : []);
    this.describe(chosen, least, shown);
    if (!this.table) return;
    this.table.wanted = (number) => number in this.links && isShown(this.links[number]);
    this.table.show();
  }

  // Among many dots a variable's neighbours hide each other, so they move to a ring around it.
  closeUp(nodes) {
    const { width, height } = this.nodes[0].ownerSVGElement.viewBox.baseVal;
    const place = (rank) => {
      const [angle, reach] = [1 + (2 * Math.PI * rank) / (nodes.length - 1), Math.sign(rank)];
      return [width * (0.5 + 0.26 * reach * Math.cos(angle)), height * (0.5 + 0.44 * reach * Math.sin(angle))].map(Math.round);
    };
    const places = new Map(nodes.map((node, rank) => [node, place(rank).join(" ")]));
    for (const element of this.nodes) {
      const at = places.get(Number(element.dataset.node));
      override(element, "transform", at && `translate(${at})`);
      setOrRemove(element, "display", at || nodes.length === 0 ? null : "none");
    }
    this.links.forEach(({ ends, elements: [element] }) => {
      const [from, to] = ends.map((node) => places.get(node));
      override(element.firstChild, "d", from && to && `M${from} ${to}`);
    });
  }

  describe(chosen, least, shown) {
    const [first] = chosen ?? [];
    const subject = chosen?.size === 1 ? this.names[first] : `the ${chosen?.size} variables that match`;
    const limits = [chosen && `at ${subject}`, least > 0 && `with a ${this.level} of at least ${least}`].filter(Boolean);
    const state = limits.length === 0 ? "" : `Shown: ${shown.length} of ${this.links.length} edges, those ${limits.join(" ")}.`;
    const [sentence, neighbours] = this.figure.querySelector(".found").children;
    sentence.textContent = chosen?.size === 0 ? "No variable has such a name." : state;
    this.figure.querySelector(".state").textContent = state;
    this.figure.querySelector("output").value = least.toFixed(2);

    const button = (node, text, tip) => {
      const element = Object.assign(document.createElement("button"), { type: "button", textContent: text });
      Object.assign(element.dataset, { node, tip });
      return element;
    };
    const toNeighbour = ({ ends, tip }) => button(ends.find((end) => end !== first), tip.split("\n")[0], tip);
    const toMatch = (node) => button(node, this.names[node], this.names[node]);
    neighbours.replaceChildren(...(chosen?.size === 1 ? shown.map(toNeighbour) : [...(chosen ?? [])].slice(0, 40).map(toMatch)));
  }
}

for (const controls of document.querySelectorAll("#graph")) new Graph(controls);
