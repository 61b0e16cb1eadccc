// The editable record: lighting a field's box, filling it from the page, and keeping what is typed from being lost.

import { light } from "/static/viewer.js";

const form = document.getElementById("record");
const status = document.getElementById("filling");
let target = null; // the field that a selection fills
let isSent = false;

function put(field, value) {
  field.focus();
  field.select();
  // Unlike setting the value, this lets Ctrl+Z bring back what was there.
  if (!document.execCommand(value ? "insertText" : "delete", false, value)) field.value = value;
}

form.addEventListener("focusin", ({ target: field }) => {
  if (!field.matches("textarea")) return;
  light(field.name);
  if (field.readOnly) return;
  target?.classList.remove("target");
  (target = field).classList.add("target");
  status.textContent = `Text that you select fills ${field.labels[0].textContent}.`;
});

document.addEventListener("viewer:selected", async ({ detail: { text } }) => {
  if (!target) return;
  const field = target;
  const reply = await fetch(`/selection?${new URLSearchParams({ field: field.name, text })}`).catch(() => null);
  put(field, reply?.ok ? (await reply.json()).value : text);
});

form.addEventListener("click", ({ target: button }) => {
  if (button.dataset.restores) put(form.elements[button.dataset.restores], button.value);
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea:not([readonly])")) return;
  event.preventDefault();
  form.requestSubmit();
});

// A second press would be refused as a conflict with the first.
form.addEventListener("submit", (event) => (isSent ? event.preventDefault() : (isSent = true)));
addEventListener("pageshow", () => (isSent = false));

const plain = (text) => text.replace(/\s+/g, " ").trim();
const fieldOf = (was) => form.elements[was.name.slice("was.".length)];
const isChanged = (was) => plain(fieldOf(was).value) !== plain(was.value);
const changed = () => [...form.querySelectorAll("[name^='was.']")].filter(isChanged);

addEventListener("beforeunload", (event) => {
  if (!isSent && changed().length) event.preventDefault();
});

// What is typed outlasts a sign-in, and the other forms of this page, which do not save it.
document.addEventListener("submit", ({ target: sent }) => {
  const fields = changed().map((was) => [was.name, was.value, fieldOf(was).value]);
  const version = sent === form ? form.elements.version.value : null;
  sessionStorage.typed = JSON.stringify({ page: location.pathname, version, fields });
});

function bringBack({ page, version, fields }) {
  if (page !== location.pathname || (version && version !== form.elements.version.value)) return;
  for (const [name, before, typed] of fields) {
    const was = form.elements[name];
    if (was?.value !== before || isChanged(was)) continue;
    fieldOf(was).value = typed;
    fieldOf(was).closest("details")?.setAttribute("open", "");
    status.textContent = "What you typed is back, and is not saved yet.";
    status.className = "warn";
  }
}

if (status) bringBack(JSON.parse(sessionStorage.typed ?? "{}"));
delete sessionStorage.typed;
history.replaceState(null, "", location.href); // after a refusal, Back and Reload must not send the form again
