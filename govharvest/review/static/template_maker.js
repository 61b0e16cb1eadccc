// Text that is selected in the viewer becomes the mark of the chosen field.

import { light } from "/static/viewer.js";

const rows = [...document.querySelectorAll("[data-mark]")];
const part = (row, name) => row.querySelector(`[name="${name}"]`);
const tell = (sentence) => (document.getElementById("taking").textContent = sentence);
const nameOf = (row) => row.querySelector("label").textContent;

function choose(row) {
  part(row, "taker").checked = true;
  tell(`Text that you select on the sample goes to ${nameOf(row)}.`);
}

for (const row of rows) {
  part(row, "taker").hidden = false;
  // Not on focus: the way back to the viewer by keyboard leads through the other fields.
  for (const kind of ["click", "input"]) {
    row.addEventListener(kind, () => {
      choose(row);
      light(row.dataset.mark);
    });
  }
  part(row, "mark").addEventListener("input", () => (part(row, "at").value = ""));
}
if (rows.length) choose(rows[0]);

document.addEventListener("viewer:selected", ({ detail }) => {
  const row = rows.find((each) => part(each, "taker").checked);
  row.closest("details").open = true;
  part(row, "mark").value = detail.text;
  part(row, "at").value = `${detail.page}:${detail.lines}`;
  tell(`${nameOf(row)} is now the text that you selected.`);
});
