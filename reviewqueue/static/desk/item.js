// The item page's keys, its claim, and copying a reply that is posted by hand.

import { copy } from "../app.js";
import { activate, current, fill, form, inputOf, isEditable, pick, rows } from "./fields.js";
import { isTyping, onKeys, press, whileVisible } from "./keys.js";
import "./source.js";

const approve = () => document.getElementById("approve")?.click();

function move(step) {
  activate(rows[rows.indexOf(current) + step]);
}

function doubtsAhead() {
  const place = rows.indexOf(current) + 1;
  return [...rows.slice(place), ...rows.slice(0, place)].filter((row) => row.querySelector(".finding.error"));
}

// After a pick the next doubt comes into view, once, so that Enter does not approve it unseen.
const visited = new Set();
document.addEventListener("field-changed", () => visited.add(current));

function pickAndGoOn(digit) {
  const offering = rows.filter((row) => row.querySelector("[data-option]"));
  if (pick(offering.length === 1 ? offering[0] : current, digit)) activate(doubtsAhead().find((row) => !visited.has(row)));
}

function edit() {
  if (!isEditable) return press("e");
  const input = inputOf(current);
  input?.focus();
  if (input?.matches("input")) input.select();
  else input?.setSelectionRange?.(input.value.length, input.value.length);
}

// Arrows keep their own meaning among radio buttons, and in the source's pane.
const arrow = (step) => (event) => !event.target.matches("[type=radio], .scroller") && move(step);

onKeys({
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, ({ repeat }) => repeat || pickAndGoOn(digit)])),
  0: () => current?.matches(".line") && fill(current, ""),
  j: () => move(1),
  k: () => move(-1),
  ArrowDown: arrow(1),
  ArrowUp: arrow(-1),
  n: () => activate(doubtsAhead()[0]),
  e: edit,
  Enter: ({ target, repeat }) => !target.closest("a, button, summary") && (repeat || approve()),
  Escape: ({ target }) => isTyping(target) && (current ? activate(current) : target.blur()),
});

form?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  if (event.repeat && !event.target.matches("textarea")) event.preventDefault();
  else if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    approve();
  }
});

form?.addEventListener("submit", async (event) => {
  const { copyFirst, thenOpen } = event.submitter?.dataset ?? {};
  if (!copyFirst) return;
  event.preventDefault();
  event.submitter.disabled = true;
  try {
    await copy(document.querySelector(copyFirst).value);
    if (thenOpen) window.open(thenOpen, "_blank", "noopener,noreferrer");
  } finally {
    form.submit(); // the next page offers both again
  }
});

whileVisible(30, () => htmx.trigger("#rival", "heartbeat"));

const [doubtful] = doubtsAhead();
activate(doubtful ?? rows[0], { focus: false });
current?.focus({ preventScroll: !doubtful });
