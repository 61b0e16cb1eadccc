// What every page does. The pages work without it.

const SECONDS_BETWEEN_LOOKS = 1.5;

// A notice is shown once, and not again on reloading.
const here = new URL(location);
if (here.searchParams.has("notice")) {
  here.searchParams.delete("notice");
  history.replaceState(null, "", here);
}

// An element with data-live="ADDRESS" takes the content of the element with its id there, for as long as that has
// data-live too. With data-while="STATUS", any other status reloads the page.
async function keepLive(element) {
  const { live, while: status } = element.dataset;
  const reply = document.hidden ? null : await fetch(live, { redirect: "manual" }).catch(() => null);
  if (reply && status && reply.status !== Number(status)) return location.reload();
  if (reply?.ok) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(element.id);
    if (fresh && fresh.innerHTML !== element.innerHTML && !element.contains(document.activeElement)) {
      element.replaceChildren(...fresh.childNodes);
    }
    if (!fresh?.dataset.live) return;
  }
  setTimeout(keepLive, SECONDS_BETWEEN_LOOKS * 1000, element);
}

for (const element of document.querySelectorAll("[data-live]")) {
  setTimeout(keepLive, element.dataset.while ? 0 : SECONDS_BETWEEN_LOOKS * 1000, element);
}

// A box with data-ticks="NAME" ticks all the boxes of that name.
for (const all of document.querySelectorAll("[data-ticks]")) {
  all.addEventListener("change", () => {
    for (const box of document.getElementsByName(all.dataset.ticks)) box.checked = all.checked;
  });
}
