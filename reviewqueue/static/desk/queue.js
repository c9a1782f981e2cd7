// The queue: moving and selecting by key, filters that apply themselves, and a list that stays fresh.

import { onKeys, whileVisible } from "./keys.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const boxes = () => all("[name=item]");
const currentRow = () => document.activeElement.closest(".rows li");

function move(step) {
  const rows = all(".rows li");
  const place = rows.indexOf(currentRow());
  rows[place < 0 ? 0 : place + step]?.querySelector("a").focus();
}

onKeys({
  j: () => move(1),
  k: () => move(-1),
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  x: () => currentRow()?.querySelector("[name=item]")?.click(),
  Escape: ({ target }) => target.blur(),
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.id === "filters") return target.form.requestSubmit();
  if (target.name === "everything") for (const box of boxes()) box.checked = target.checked;
  else if (target.name === "item") document.getElementById("everything").checked = false;
  else return;
  document.getElementById("selected").textContent = boxes().filter((box) => box.checked).length;
});

// Enter on a tick box would press the form's first button.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.type === "checkbox") event.preventDefault();
});

// Empty filters stay out of the URL.
document.addEventListener(
  "formdata",
  ({ target, formData }) => {
    if (target.method === "get") for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  },
  true,
);

// On a phone the tabs scroll sideways.
function showTab() {
  const tabs = document.getElementById("tabs");
  tabs.scrollLeft += tabs.querySelector("[aria-current]").getBoundingClientRect().left - innerWidth / 2;
}
document.addEventListener("htmx:afterSettle", showTab);
showTab();

// The list holds still while something in it is selected, also if that happens as fresh rows are on their way.
const isSelecting = () => Boolean(document.querySelector("#list :checked"));
whileVisible(8, () => isSelecting() || htmx.trigger("#refresh", "refresh"));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id === "refresh" && (isSelecting() || !detail.target.isConnected)) detail.shouldSwap = false;
});
