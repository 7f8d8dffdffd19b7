// Shortcuts only: every page works without them.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const here = document.activeElement;
  if (here.matches("input, select")) {
    if (event.key === "Escape") here.blur();
    return;
  }
  if (event.key === "/") {
    (document.querySelector("main [type=search]") ?? document.querySelector("[type=search]")).select();
    event.preventDefault();
  } else if (event.key === "j" || event.key === "k") {
    const rows = [...document.querySelectorAll("[data-row]")];
    const at = rows.indexOf(here.closest("[data-row]"));
    rows[Math.max(0, at + (event.key === "j" ? 1 : -1))]?.focus();
  } else {
    [...document.querySelectorAll("[data-key]")].find((link) => link.dataset.key === event.key)?.click();
  }
});

// On a narrow screen, a graph starts with its own claim in view.
for (const scroller of document.querySelectorAll(".graph > div")) {
  scroller.scrollLeft = (scroller.scrollWidth - scroller.clientWidth) / 2;
}
