// What every page needs: dialogs, tabs, conditional fields and suggestions.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

// Buttons and dialogs.

on("click", "[data-go]", (button) => location.assign(button.dataset.go));
on("click", "[data-back]", () => history.back());
on("click", "[data-dialog]", (button) => document.getElementById(button.dataset.dialog).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());
document.querySelector("dialog[data-open]")?.showModal();

// A second click while the first is on its way must not make a second record.
on("submit", "form[method=post]", (form, event) => {
  if (form.submitted) event.preventDefault();
  form.submitted = true;
});

// Tabs.

on("click", "[role=tab]", (chosen) => {
  const panels = all("[role=tabpanel]");
  all("[role=tab]").forEach((tab, index) => {
    tab.setAttribute("aria-selected", tab === chosen);
    panels[index].hidden = tab !== chosen;
  });
});

on("keydown", "[role=tab]", (tab, event) => {
  const next = { ArrowLeft: tab.previousElementSibling, ArrowRight: tab.nextElementSibling }[event.key];
  next?.focus();
  next?.click();
});

// Fields that exist only while another has a certain value.

function showConditionalFields() {
  for (const field of all("[data-when]")) {
    const other = field.closest("form").querySelector(`[id$="-${field.dataset.when}"]`);
    field.hidden = (other.type === "checkbox" && !other.checked ? "No" : other.value) !== field.dataset.is;
  }
}

on("change", "form", showConditionalFields);
showConditionalFields();

// While anything is being fetched, <html data-busy> tells a driver that the page is not ready.

let fetching = 0;

async function whileBusy(work) {
  document.documentElement.toggleAttribute("data-busy", ++fetching > 0);
  try {
    await work();
  } finally {
    document.documentElement.toggleAttribute("data-busy", --fetching > 0);
  }
}

// Suggestions.

function closeSuggestions(input) {
  input.parentElement.querySelector(".suggestions")?.remove();
  input.setAttribute("aria-expanded", false);
  input.removeAttribute("aria-controls");
  input.removeAttribute("aria-activedescendant");
}

function showSuggestions(input, suggestions) {
  closeSuggestions(input);
  const options = suggestions.map(({ name, details }, index) =>
    make(
      "div",
      { role: "option", id: `suggestion-${index}`, "data-name": name, "aria-label": details ? `${name} — ${details}` : name },
      name,
      make("small", {}, details),
    ),
  );
  if (!options.length) options.push(make("div", { role: "option", "aria-disabled": true }, "No matches"));
  input.after(make("div", { role: "listbox", id: "suggestions", class: "suggestions", "aria-label": "Suggestions" }, ...options));
  input.setAttribute("aria-expanded", true);
  input.setAttribute("aria-controls", "suggestions");
}

function pick(option) {
  const input = option.parentElement.previousElementSibling;
  input.value = option.dataset.name;
  closeSuggestions(input);
}

on("input", "[data-suggest]", (input) => {
  const text = input.value;
  if (!text.trim()) return closeSuggestions(input);
  whileBusy(async () => {
    const query = new URLSearchParams({ q: text.slice(0, 300) });
    const response = await fetch(`${document.documentElement.dataset.root}/suggest/${input.dataset.suggest}?${query}`);
    const suggestions = await response.json();
    if (input.value === text && document.activeElement === input) showSuggestions(input, suggestions);
  });
});

on("keydown", "[data-suggest][aria-expanded=true]", (input, event) => {
  const options = all("[data-name]", input.parentElement);
  const current = options.findIndex((option) => option.matches("[aria-selected=true]"));
  const next = { ArrowDown: current + 1, ArrowUp: Math.max(current, 0) - 1 }[event.key];
  if (next !== undefined && options.length) {
    const chosen = options.at(next % options.length);
    for (const option of options) option.setAttribute("aria-selected", option === chosen);
    input.setAttribute("aria-activedescendant", chosen.id);
  } else if (event.key === "Enter" && options.length) {
    // Enter picks a suggestion; it would otherwise submit a half-filled form.
    pick(options[current] ?? options.find((option) => option.dataset.name === input.value) ?? options[0]);
  } else if (event.key === "Escape") {
    closeSuggestions(input);
  } else {
    return;
  }
  event.preventDefault();
});

on("mousedown", ".suggestions", (_, event) => event.preventDefault()); // keeps the focus in the field
on("click", "[data-name]", pick);
on("focusout", "[data-suggest]", closeSuggestions);
