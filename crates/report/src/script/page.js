
// Tooltips, saving a picture, copying a command, and the links to the sections.

const tip = document.getElementById("tip");

let pointer;

// Shows the tip of what lies under the pointer, which scrolling changes too.
function point(event) {
  pointer = event;
  const { clientX, clientY } = pointer ?? {};
  const words = pointer && document.elementFromPoint(clientX, clientY)?.closest("[data-tip]")?.dataset.tip;
  tip.hidden = !words;
  if (!words) return;
  tip.textContent = words;
  const beside = (at, size, room) => Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14);
  const { clientWidth, clientHeight } = document.documentElement;
  tip.style.translate = `${beside(clientX, tip.offsetWidth, clientWidth)}px ${beside(clientY, tip.offsetHeight, clientHeight)}px`;
}

function save(figure) {
  const svg = figure.querySelector("svg[data-whole]").cloneNode(true);
  const [, , width, height] = svg.dataset.whole.split(" ");
  for (const [name, value] of Object.entries({ viewBox: svg.dataset.whole, width, height })) svg.setAttribute(name, value);
  for (const unseen of svg.querySelectorAll(".readout, [display=none]")) unseen.remove();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  link.download = svg.getAttribute("aria-label").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60) + ".svg";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

async function copy(button) {
  const command = button.previousSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // A page in a frame, or served without TLS, may not use the clipboard.
    button.textContent = "Selected";
  }
}

document.addEventListener("pointermove", point);
document.addEventListener("pointerdown", point);
document.addEventListener("pointercancel", () => point());
document.addEventListener("scroll", () => point(pointer));
document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches(".save")) save(target.closest("figure"));
  if (target.matches(".copy")) copy(target);
  // In a notebook's frame, following the link would load the notebook itself.
  if (target.matches("nav a")) {
    event.preventDefault();
    document.querySelector(target.getAttribute("href")).scrollIntoView();
  }
});
