// The open list of a <select>. The browser draws its own in a separate window, which no screenshot of the page
// shows and no click on the page reaches. This one is part of the page, and is worked in the same way.
"use strict";

const ROWS_IN_VIEW = 20;
const TYPING_PAUSE_MS = 1000;

// While a list is open: its select, where that lay, and which option was chosen before.
let dropped = null;
let typed = { text: "", at: 0 };

function openList(select) {
  const rows = [...select.options].map((option) => make("div", { role: "option" }, option.label));
  const list = make("div", { role: "listbox", id: "options", class: "options", popover: "manual", "aria-label": "Options" }, ...rows);
  select.after(list);
  select.setAttribute("aria-controls", list.id);
  select.addEventListener("wheel", scrollList);
  dropped = { select, list, box: select.getBoundingClientRect(), before: select.selectedIndex };
  typed.text = "";
  list.showPopover();
  placeList();
  highlight(select.selectedIndex).scrollIntoView({ block: "nearest" });
}

// Below the select, unless it does not fit there and has more room above.
function placeList() {
  const { list, box } = dropped;
  const { clientWidth, clientHeight } = document.documentElement;
  const wanted = Math.min(list.offsetHeight, ROWS_IN_VIEW * list.firstChild.offsetHeight + 2);
  const [above, below] = [box.top - 4, clientHeight - box.bottom - 4];
  const upwards = wanted > below && above > below;
  list.style.minWidth = `${box.width}px`;
  list.style.maxHeight = `${Math.min(wanted + 1, upwards ? above : below)}px`;
  list.style.top = `${upwards ? box.top - list.offsetHeight : box.bottom}px`;
  list.style.left = `${Math.max(0, Math.min(box.left, clientWidth - list.offsetWidth))}px`;
}

// The pointer is still on the select that it has just opened.
function scrollList(event) {
  event.preventDefault();
  dropped.list.scrollBy(0, event.deltaY);
}

const indexOf = (row) => [...dropped.list.children].indexOf(row);
const highlighted = () => indexOf(dropped.list.querySelector("[aria-selected=true]"));

function highlight(index) {
  for (const row of dropped.list.children) row.ariaSelected = row === dropped.list.children[index];
  return dropped.list.children[index];
}

function removeList() {
  const { select, list } = dropped;
  dropped = null;
  typed.text = "";
  list.remove();
  select.removeAttribute("aria-controls");
  select.removeEventListener("wheel", scrollList);
}

function announceChoice(select) {
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
}

function closeList(index = dropped.select.selectedIndex) {
  const { select, before } = dropped;
  removeList();
  select.selectedIndex = index;
  if (index !== before) announceChoice(select);
}

// The mouse.

on("mousedown", "*", (target, event) => {
  // This keeps the browser's own list shut, and the focus on the select.
  if (target.closest("select, .options")) event.preventDefault();
  if (target.closest(".options")) return;
  const opens = target.matches("select") && target !== dropped?.select && event.button === 0;
  if (dropped) closeList();
  if (target.matches("select")) target.focus({ preventScroll: true });
  if (opens) openList(target);
});

on("mousemove", ".options > *", (row) => highlight(indexOf(row)));
on("mouseup", ".options > *", (row, event) => event.button === 0 && closeList(indexOf(row)));

// The keyboard.

// Letters in quick succession spell the start of a name. One letter goes to the next name that starts with it.
function spelled(select, current, letter) {
  typed.text += letter.toLowerCase();
  const start = new Set(typed.text).size === 1 && letter.toLowerCase();
  const names = [...select.options].map((option) => option.label.toLowerCase());
  const order = names.map((_, offset) => (current + offset + (start ? 1 : 0)) % names.length);
  const exact = order.find((index) => !start && names[index] === typed.text);
  return exact ?? order.find((index) => names[index].startsWith(start || typed.text)) ?? current;
}

function moveTo(select, index) {
  const changes = index !== select.selectedIndex;
  select.selectedIndex = index;
  if (dropped) highlight(index).scrollIntoView({ block: "nearest" });
  else if (changes) announceChoice(select);
}

on("keydown", "select", (select, event) => {
  const { key, altKey, timeStamp } = event;
  if (event.ctrlKey || event.metaKey) return;
  if (timeStamp - typed.at > TYPING_PAUSE_MS) typed.text = "";
  const current = dropped ? highlighted() : select.selectedIndex;
  const page = dropped ? Math.floor(dropped.list.clientHeight / dropped.list.firstChild.offsetHeight) - 1 : 3;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[key];
  if (["Enter", "F4"].includes(key) || (key === " " && !typed.text) || (altKey && Math.abs(step) === 1)) {
    if (dropped) closeList(current);
    else openList(select);
  } else if (dropped && ["Escape", "Tab"].includes(key)) {
    closeList(key === "Tab" ? current : dropped.before);
    if (key === "Tab") return;
  } else if (step) {
    typed.text = "";
    moveTo(select, Math.max(0, Math.min(current + step, select.length - 1)));
  } else if (key.length === 1 && !altKey) {
    typed.at = timeStamp;
    moveTo(select, spelled(select, current, key));
  } else {
    return;
  }
  event.preventDefault();
});

// A list also closes when a driver sets any select's value, when the focus leaves, and when its select moves.

on("input", "select", (select) => {
  if (select === dropped?.select) removeList();
  else if (dropped) closeList();
});

on("focusout", "select", () => {
  typed.text = "";
  if (dropped) closeList();
});

addEventListener("resize", () => dropped && closeList());

function closeListIfMoved() {
  const box = dropped?.select.getBoundingClientRect();
  if (box && (box.top !== dropped.box.top || box.left !== dropped.box.left)) closeList();
}

addEventListener("scroll", closeListIfMoved, { capture: true });
