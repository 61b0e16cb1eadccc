// The page of the rules: searching the list, choosing a rule from it, and keeping the draft from being lost.

const form = document.getElementById("rules");
const { q: search, text: draft, rule, weight } = form.elements;
const rows = [...document.querySelectorAll("#rule-rows tr")];

function showMatches() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const text = [...row.cells].slice(0, 3).map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("found").textContent = words.length ? `${shown} of ${rows.length} rules match.` : "";
}

if (search) {
  search.addEventListener("input", showMatches);
  showMatches();
}

for (const button of document.querySelectorAll("[data-rule]")) {
  button.addEventListener("click", () => {
    rule.value = button.dataset.rule;
    weight.value = button.dataset.weight;
    weight.focus();
    weight.select();
  });
}

// All is one form, so that the draft goes with every button. Enter presses the button beside the field.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  if (event.target !== rule) event.target.closest("fieldset")?.querySelector("label ~ button")?.click();
});

if (draft.dataset.line) {
  const lines = draft.value.split("\n").slice(0, Number(draft.dataset.line));
  const end = lines.join("\n").length;
  draft.focus({ preventScroll: true });
  draft.setSelectionRange(end - lines.at(-1).length, end);
  draft.scrollTop = (lines.length - 3) * parseFloat(getComputedStyle(draft).lineHeight);
}

let isSending = false;
form.addEventListener("submit", () => (isSending = true));
addEventListener("pageshow", () => (isSending = false));
addEventListener("beforeunload", (event) => {
  if (!isSending && (form.dataset.unsaved || draft.value !== draft.defaultValue)) event.preventDefault();
});
