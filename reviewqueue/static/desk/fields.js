// The current field, and putting values into it.

export const form = document.getElementById("edit");
export const rows = [...document.querySelectorAll(".field-row")];
export const isEditable = Boolean(form) && !form.querySelector("fieldset").disabled;
export let current = null;

export const inputOf = (row) => row?.querySelector(".value");

export function activate(row, { focus = true } = {}) {
  if (!row) return;
  row.closest("details")?.toggleAttribute("open", true);
  if (focus) row.focus();
  if (row === current) return;
  current?.classList.remove("current");
  current = row;
  row.classList.add("current");
  document.dispatchEvent(new Event("field-changed"));
}

export function fill(row, text) {
  const input = inputOf(row);
  if (!isEditable || !input) return;
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

export function pick(row, number) {
  const option = row?.querySelector(`[data-option="${number}"]`);
  option?.click();
  return Boolean(option);
}

// The number of the option that the field holds now, or 0.
export function chosenIn(row) {
  const options = [...row.querySelectorAll("[data-option]")];
  const chosen = options.find((option) => option.checked ?? option.value === inputOf(row).value);
  return Number(chosen?.dataset.option ?? 0);
}

function showChosen() {
  for (const option of document.querySelectorAll("button.option")) {
    option.setAttribute("aria-pressed", option.value === inputOf(option.closest(".field-row")).value);
  }
}

// Marks behind a text belong to the text as it was checked. Until the next check they give way to plain text.
function syncEditors() {
  for (const editor of document.querySelectorAll(".editor")) {
    const [behind, { value }] = editor.children;
    if (behind.textContent !== value) behind.textContent = value;
  }
}

form?.addEventListener("focusin", ({ target }) => activate(target.closest(".field-row"), { focus: false }));
form?.addEventListener("click", ({ target }) => {
  const option = target.closest("button.option");
  if (!option) return;
  const row = option.closest(".field-row");
  fill(row, option.value);
  if (option.dataset.also) fill(document.getElementById(option.dataset.also), option.dataset.alsoValue);
  activate(row);
});
form?.addEventListener("input", ({ target, isTrusted }) => {
  // An option that brought a text along, such as a cited line, no longer holds once that text is typed over.
  const bringing = document.querySelector(`[aria-pressed="true"][data-also="${target.closest(".field-row")?.id}"]`);
  if (isTrusted && bringing) inputOf(bringing.closest(".field-row")).value = "";
  showChosen();
  syncEditors();
});
document.addEventListener("htmx:afterSettle", syncEditors);
showChosen();
