// Single-key commands, and the undo toast. An element with data-key="x" is pressed by that key.

export const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio])");

export function onKeys(commands) {
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (document.querySelector("[popover]:popover-open") && event.key !== "?") return;
    if (isTyping(target) && event.key !== "Escape") return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    // A command returns false to leave the key to the browser.
    const handled = commands[key] ? commands[key](event) !== false : !event.repeat && press(key);
    if (handled) event.preventDefault();
  });
}

export function press(key) {
  const element = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!element) return false;
  if (isTyping(element)) element.focus();
  else element.click();
  return true;
}

export function whileVisible(seconds, action) {
  const tick = () => document.hidden || action();
  setInterval(tick, seconds * 1000);
  document.addEventListener("visibilitychange", tick);
}

const toast = document.querySelector(".toast");
if (toast) {
  toast.style.setProperty("--left", `${toast.dataset.milliseconds}ms`);
  setTimeout(() => toast.remove(), toast.dataset.milliseconds);
}

// A second click or key press, while the first is on its way, sends nothing.
let sentAt = -Infinity;
window.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - sentAt < 3000) event.preventDefault();
  else sentAt = event.timeStamp;
});
