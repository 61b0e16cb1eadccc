// The viewer of a stored file: lighting a field's evidence, and selecting text by pointer or by keyboard.

const pages = document.querySelector(".viewer-pages");
const layers = new Map();
let anchor = null; // the line where the keyboard's selection began
let cursor = null; // and where it ends
let words = null; // the same two among the words of one line

// Emphasises a field's evidence, and scrolls the viewer alone to it. False if it is not on these pages.
export function light(field) {
  for (const each of pages?.querySelectorAll(".lit") ?? []) each.classList.remove("lit");
  const found = pages?.querySelectorAll(`[data-field="${CSS.escape(field)}"]`) ?? [];
  for (const each of found) each.classList.add("lit");
  if (found.length) reveal(found[0]);
  return found.length > 0;
}

function reveal(element) {
  const [inner, outer] = [element, pages].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) pages.scrollTop += inner.top - outer.top - outer.height / 4;
}

const linesOf = (element) => [...element.querySelectorAll("[data-line]")];
const pageOf = (line) => line.closest("[data-page]");

async function fetchLayer(page) {
  const reply = await fetch(page.dataset.lines).catch(() => null);
  if (!reply?.ok) return layers.delete(page);
  const fetched = new DOMParser().parseFromString(await reply.text(), "text/html");
  page.querySelector(".viewer-lines").replaceChildren(...linesOf(fetched));
}

function loadLayer(page) {
  if (page.dataset.lines && !layers.has(page)) layers.set(page, fetchLayer(page));
  return layers.get(page);
}

function partOf(line, range) {
  const part = new Range();
  part.selectNodeContents(line);
  if (line.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (line.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return part.toString().trim();
}

// What is selected, as far as the end of its first page.
function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const touched = linesOf(pages).filter((line) => range.intersectsNode(line) && partOf(line, range));
  const lines = touched.filter((line) => pageOf(line) === pageOf(touched[0]));
  if (!lines.length) return null;
  return {
    text: lines.map((line) => partOf(line, range)).join(" "),
    page: Number(pageOf(lines[0]).dataset.page),
    lines: lines.map((line) => Number(line.dataset.line)),
  };
}

function announce() {
  const detail = selected();
  if (detail) pages.dispatchEvent(new CustomEvent("viewer:selected", { bubbles: true, detail }));
}

// The text node and the offset in it of a line's character. Marks cut a line into several nodes.
function pointIn(line, offset) {
  const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  for (; texts.nextNode(); offset -= texts.currentNode.length) {
    if (offset <= texts.currentNode.length) return [texts.currentNode, offset];
  }
  return [line, 0];
}

function select(first, start, last, end) {
  getSelection().setBaseAndExtent(...pointIn(first, start), ...pointIn(last, end));
  document.querySelector(".viewer-said").textContent = selected()?.text ?? "";
}

function isInView(line) {
  const [inner, outer] = [line, pages].map((each) => each.getBoundingClientRect());
  return inner.bottom > outer.top && inner.top < outer.bottom;
}

function moveByLine(step, extend) {
  const lines = linesOf(pages);
  const stepped = cursor && isInView(cursor) && (lines[lines.indexOf(cursor) + step] ?? cursor);
  const next = stepped || lines.find(isInView);
  if (!next) return pages.scrollBy(0, (step * pages.clientHeight) / 2);
  if (extend && stepped && pageOf(next) !== pageOf(anchor)) return;
  [anchor, cursor, words] = [extend && stepped ? anchor : next, next, null];
  const [first, last] = lines.indexOf(anchor) <= lines.indexOf(cursor) ? [anchor, cursor] : [cursor, anchor];
  select(first, 0, last, last.textContent.length);
  reveal(cursor);
}

function moveByWord(step, extend) {
  const all = [...(cursor?.textContent.matchAll(/\S+/g) ?? [])];
  if (!all.length) return;
  const at = words ? Math.min(Math.max(words.cursor + step, 0), all.length - 1) : step > 0 ? 0 : all.length - 1;
  [anchor, words] = [cursor, { anchor: extend && words ? words.anchor : at, cursor: at }];
  const [first, last] = [Math.min, Math.max].map((pick) => all[pick(words.anchor, words.cursor)]);
  select(cursor, first.index, cursor, last.index + last[0].length);
}

const KEYS = {
  ArrowDown: (extend) => moveByLine(1, extend),
  ArrowUp: (extend) => moveByLine(-1, extend),
  ArrowRight: (extend) => moveByWord(1, extend),
  ArrowLeft: (extend) => moveByWord(-1, extend),
  Enter: announce,
};

if (pages) {
  const near = new IntersectionObserver(
    (entries) => entries.forEach((each) => each.isIntersecting && loadLayer(each.target)),
    { root: pages, rootMargin: "50%" },
  );
  for (const page of pages.querySelectorAll("[data-lines]")) near.observe(page);

  pages.addEventListener("keydown", (event) => {
    if (event.target !== pages || !KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    KEYS[event.key](event.shiftKey);
  });

  pages.addEventListener("mousedown", (event) => {
    if (event.button !== 0 || !pageOf(event.target)) return;
    anchor = cursor = event.target.closest("[data-line]");
    words = null;
    // The button may be let go outside the viewer, and a click clears the selection only after this event.
    addEventListener("mouseup", () => setTimeout(announce), { once: true });
  });
}
