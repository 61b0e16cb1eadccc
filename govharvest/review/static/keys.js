// Single keys. Whatever has aria-keyshortcuts is pressed, or entered if it is a field.

const OFF = "single keys are off";
const toggle = document.getElementById("single-keys");

// Speech input and some screen readers type single letters, so these can be turned off.
toggle.checked = !localStorage.getItem(OFF);
toggle.addEventListener("change", () => (toggle.checked ? localStorage.removeItem(OFF) : localStorage.setItem(OFF, "yes")));
document.querySelector(".viewer-pages")?.setAttribute("aria-keyshortcuts", "v");

function targetOf(key) {
  const menu = document.querySelector(":popover-open");
  const named = [...document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(key)}"]`)];
  return named.find((each) => (menu ? menu.contains(each) : !each.closest("[popover]") || "always" in each.dataset));
}

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") document.getElementById("main").focus({ preventScroll: true });
    return;
  }
  // A key that is held down must not decide on one publication after another.
  const target = toggle.checked && !event.repeat && targetOf(event.key.toLowerCase());
  if (!target) return;
  event.preventDefault();
  target.matches("a, button") ? target.click() : target.focus();
  target.setSelectionRange?.(target.value.length, target.value.length);
});
