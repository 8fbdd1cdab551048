// The application menu and the user menu. An opener shows or hides the element after it.
"use strict";

const menu = document.querySelector(".menu");
const menuFilter = menu.querySelector("input");
const tree = menu.querySelector(".tree");
const inBar = document.documentElement.classList.contains("top");

function expand(opener, open) {
  const panel = opener.nextElementSibling;
  opener.setAttribute("aria-expanded", open);
  panel.hidden = !open;
  if (open && inBar && opener.parentElement === tree) {
    panel.style.left = `${Math.min(opener.offsetLeft, menu.clientWidth - panel.offsetWidth)}px`;
  }
}

function filterMenu(text) {
  const words = text.toLowerCase().split(/[\s>]+/).filter(Boolean);
  const filter = (container, trail) => {
    for (const entry of all(":scope > a, :scope > .opener", container)) {
      const labels = `${trail} ${entry.textContent.toLowerCase()}`;
      if (entry.matches("a")) {
        entry.hidden = !words.every((word) => labels.includes(word));
      } else {
        entry.hidden = !filter(entry.nextElementSibling, labels);
        expand(entry, words.length > 0 && !entry.hidden);
      }
    }
    return container.querySelector(":scope > :is(a, .opener):not([hidden])") !== null;
  };
  // A menu bar gathers the matches in one panel, since several would overlap.
  menu.classList.toggle("filtered", words.length > 0);
  tree.classList.toggle("unmatched", !filter(tree, ""));
}

function clearFilter() {
  menuFilter.value = "";
  filterMenu("");
}

// Closes whatever lies over the page, unless it holds the element.
function closePopups(except) {
  if (inBar && menu.matches(".filtered") && !menu.contains(except)) clearFilter();
  for (const opener of all("[data-popup][aria-expanded=true]:not(.filtered *)")) {
    if (opener !== except && !opener.nextElementSibling.contains(except)) expand(opener, false);
  }
}

on("click", ".opener", (opener) => expand(opener, opener.nextElementSibling.hidden));
on("input", ".menu > input", (input) => filterMenu(input.value));
on("click", "*", closePopups);
on("focusin", "*", closePopups);

on("keydown", "*", (focused, event) => {
  if (event.key !== "Escape") return;
  // The focus would be lost with the panel that holds it.
  const opener = focused.closest("[data-popup] + *")?.previousElementSibling;
  closePopups(null);
  opener?.focus();
});
