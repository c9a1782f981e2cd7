// The source beside the fields: marks follow the current field, and a click or a selection fills it.

import { activate, chosenIn, current, fill, form, isEditable, pick } from "./fields.js";

const source = document.querySelector(".source");
const marks = [...document.querySelectorAll(".source mark")].map((mark) => [mark, JSON.parse(mark.dataset.picks)]);
const takesText = () => isEditable && current?.matches(".line");

function place(box, [left, top, right, bottom]) {
  const percent = (share) => `${share * 100}%`;
  const size = { width: percent(right - left), height: percent(bottom - top) };
  Object.assign(box.style, { left: percent(left), top: percent(top), ...size });
}

function paint() {
  const chosen = current ? chosenIn(current) : 0;
  for (const [mark, picks] of marks) {
    mark.classList.toggle("current", current?.id in picks);
    mark.classList.toggle("chosen", chosen > 0 && picks[current.id] === chosen);
  }
  for (const tag of document.querySelectorAll(".tags i")) {
    tag.classList.toggle("current", tag.dataset.row === current?.id);
    tag.classList.toggle("chosen", Number(tag.dataset.number) === chosen);
  }
}

// Only the source's own pane scrolls: on a phone, the page must stay with the field.
function reveal() {
  const pane = source?.querySelector(".scroller");
  const shown = (selector) => [...pane.querySelectorAll(selector)].find((mark) => mark.offsetParent);
  const mark = pane && (shown("mark.chosen") ?? shown("mark.current.doubt") ?? shown("mark.current"));
  if (!mark) return;
  const [inner, outer] = [mark.getBoundingClientRect(), pane.getBoundingClientRect()];
  const isOff = inner.top < outer.top + 40 || inner.bottom > outer.bottom - 40;
  const isAside = inner.left < outer.left || inner.right > outer.right;
  const toCentre = inner.left - outer.left - Math.max(outer.width - inner.width, 0) / 2; // or to its start, if too wide
  pane.scrollBy(isAside ? toCentre : 0, isOff ? inner.top - outer.top - outer.height / 2 : 0);
}

function follow() {
  paint();
  reveal();
}

function clickMark(mark) {
  const picks = JSON.parse(mark.dataset.picks);
  const ids = Object.keys(picks);
  const id = current?.id in picks ? current.id : ids[0];
  const row = document.getElementById(id);
  // A passage that several other fields could take only shows the first of them.
  if (row === current || ids.length === 1) pick(row, picks[id]);
  activate(row);
}

function fillCurrent(text) {
  if (!text.trim()) return;
  fill(current, text.replace(/\s+/g, " ").trim());
  activate(current);
}

function dragOnPicture(picture, start) {
  const band = Object.assign(document.createElement("span"), { className: "band" });
  const edgesTo = (event) => {
    const { left, top, width, height } = picture.getBoundingClientRect();
    const [x1, x2] = [start.clientX, event.clientX].map((x) => (x - left) / width).sort((a, b) => a - b);
    const [y1, y2] = [start.clientY, event.clientY].map((y) => (y - top) / height).sort((a, b) => a - b);
    return [x1, y1, x2, y2];
  };
  const move = (event) => {
    if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < 6) return;
    picture.setPointerCapture(event.pointerId); // the click that follows then picks no box
    picture.append(band);
    place(band, edgesTo(event));
  };
  const end = async (event) => {
    picture.removeEventListener("pointermove", move);
    if (!band.isConnected) return;
    band.remove();
    const answer = await fetch(`${picture.dataset.text}?box=${edgesTo(event)}`);
    fillCurrent((await answer.json()).text);
  };
  picture.addEventListener("pointermove", move);
  document.addEventListener("pointerup", end, { once: true });
}

for (const box of document.querySelectorAll("[data-edges]")) {
  const edges = box.dataset.edges.split(" ").map(Number);
  place(box, edges);
  box.classList.toggle("at-left", edges[0] < 0.35); // no room for its tag on that side
}

document.addEventListener("field-changed", follow);
form?.addEventListener("input", follow);
source?.addEventListener("change", ({ target }) => target.closest(".switch") && reveal());

source?.addEventListener("click", ({ target }) => {
  const [tag, mark] = [target.closest(".tags i"), target.closest("mark")];
  if (tag) pick(current, tag.dataset.number);
  else if (mark && getSelection().isCollapsed) clickMark(mark);
});

source?.addEventListener("pointerdown", (event) => {
  if (!takesText() || event.button || event.pointerType === "touch") return;
  const picture = event.target.closest(".picture");
  if (picture) dragOnPicture(picture, event);
  else if (event.target.closest(".fills")) {
    // After the click that ends it, when the browser has settled what is selected.
    document.addEventListener("pointerup", () => setTimeout(() => fillCurrent(String(getSelection()))), { once: true });
  }
});
