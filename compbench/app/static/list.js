// A list page: the condition builder, sorting, column search and row selection.
"use strict";

const list = JSON.parse(document.getElementById("list-data").textContent);
const builder = document.getElementById("builder");
const conditions = document.getElementById("conditions");
const sorts = document.getElementById("sorts");
const fieldNamed = (name) => list.fields.find((field) => field.name === name);

// Shows the list again, with some of its parameters replaced.
function show(replaces, parameters) {
  const query = new URLSearchParams([...list.parameters.filter(([key]) => !replaces(key)), ...parameters]);
  location.assign(location.pathname + (query.size ? `?${query}` : ""));
}

function dropdown(part, options, value = "") {
  const select = make("select", { "data-part": part }, ...options.map(([key, label]) => new Option(label, key)));
  select.selectedIndex = Math.max(0, options.findIndex(([key]) => key.toLowerCase() === value.toLowerCase()));
  return select;
}

function fieldDropdown(fields, name) {
  return dropdown("field", [["", "(choose a field)"], ...fields.map((field) => [field.name, field.label])], name);
}

function valueControl(field, value = "", blank = []) {
  if (field.choices.length) return dropdown("value", [...blank, ...field.choices.map((choice) => [choice, choice])], value);
  const input = make("input", { "data-part": "value", value });
  const hint = { date: "YYYY-MM-DD", moment: "YYYY-MM-DD HH:MM", money: "$" }[field.kind];
  if (hint) input.placeholder = hint;
  if (!field.target) return input;
  Object.assign(input, { role: "combobox", ariaExpanded: false }).dataset.suggest = field.target;
  return make("div", { class: "reference" }, input);
}

const part = (row, name) => row.querySelector(`[data-part=${name}]`);
const remover = () => make("button", { type: "button", "data-part": "remove" }, "Remove");

// The condition builder. It is built when first opened, as most visits never open it.

function fillCondition(row, operator, value) {
  for (const old of all(":scope > :is([data-part=operator], [data-part=value], .reference)", row)) old.remove();
  const field = fieldNamed(part(row, "field").value);
  if (field) part(row, "field").after(dropdown("operator", list.operators[field.kind], operator), valueControl(field, value));
}

function addRow(key, text = "") {
  if (key === "sort") {
    const directions = [["", "Ascending"], ["-", "Descending"]];
    const controls = [fieldDropdown(list.fields, text.replace("-", "")), dropdown("direction", directions, text[0])];
    sorts.append(make("div", { class: "condition" }, make("span", {}, "Sort by"), ...controls, remover()));
  } else {
    const [name, operator, ...value] = text.split(".");
    const join = dropdown("join", [["where", "AND"], ["or", "OR"]], key);
    const row = make("div", { class: "condition" }, make("span", {}, "Where"), join, fieldDropdown(list.fields, name), remover());
    conditions.append(row);
    fillCondition(row, operator, value.join("."));
  }
}

// Numbers the rows for screen readers, and hides what does not apply.
function tidyBuilder() {
  for (const [noun, container] of [["Condition", conditions], ["Sort", sorts]]) {
    [...container.children].forEach((row, index) => {
      for (const control of all("[data-part]", row)) {
        const name = control.dataset.part;
        control.ariaLabel = name === "remove" ? `Remove ${noun.toLowerCase()} ${index + 1}` : `${noun} ${index + 1} ${name}`;
      }
      if (container === sorts) return;
      row.firstChild.hidden = index > 0;
      part(row, "join").hidden = index === 0;
      if (part(row, "value")) part(row, "value").hidden = ["empty", "filled"].includes(part(row, "operator").value);
    });
  }
  for (const button of all("[data-add]")) {
    const sorting = button.dataset.add === "sort";
    button.disabled = sorting ? sorts.children.length >= list.limits.sorts : conditions.children.length >= list.limits.conditions;
  }
}

on("click", "#show-builder", (button) => {
  builder.hidden = !builder.hidden;
  button.ariaExpanded = !builder.hidden;
  if (conditions.children.length || sorts.children.length) return;
  for (const [key, text] of list.parameters) if (["where", "or", "sort"].includes(key)) addRow(key, text);
  if (!conditions.children.length) addRow("where");
  tidyBuilder();
});

on("click", "[data-add]", (button) => {
  addRow(button.dataset.add);
  tidyBuilder();
});

on("click", "[data-part=remove]", (button) => {
  button.parentElement.remove();
  tidyBuilder();
});

on("change", "#conditions select", (select) => {
  if (select.dataset.part === "field") fillCondition(select.parentElement);
  tidyBuilder();
});

on("submit", "#builder", (_, event) => {
  event.preventDefault();
  const chosen = (container) => [...container.children].filter((row) => part(row, "field").value);
  const text = (row, ...names) => names.map((name) => part(row, name).value);
  show(
    (key) => ["where", "or", "sort"].includes(key),
    [
      ...chosen(conditions).map((row) => [part(row, "join").value, text(row, "field", "operator", "value").join(".")]),
      ...chosen(sorts).map((row) => ["sort", text(row, "direction", "field").join("")]),
    ],
  );
});

document.querySelector("#show-builder[data-open]")?.click();

// Headers and searches.

on("click", "[data-sort]", (button) => show((key) => key === "sort", [["sort", button.dataset.sort]]));

on("click", "#show-column-search", (button) => {
  const row = document.getElementById("column-search");
  row.hidden = !row.hidden;
  button.ariaExpanded = !row.hidden;
});

on("submit", "#list-search", (form, event) => {
  event.preventDefault();
  show((key) => key === "q" || key.startsWith("in."), [...new FormData(form)].filter(([, text]) => text.trim()));
});

on("click", "[data-reset-columns]", (button) => {
  button.after(make("input", { type: "hidden", name: "reset" }));
  button.form.submit();
});

// Selected rows.

on("change", ".tick input", (box) => {
  const boxes = all("tbody .tick input");
  if (box.id === "select-all") for (const other of boxes) other.checked = box.checked;
  const names = boxes.filter((other) => other.checked).map((other) => other.value);
  document.getElementById("selection").hidden = !names.length;
  for (const summary of all("[data-selected]")) {
    summary.replaceChildren(names.join(", "), ...names.map((value) => make("input", { type: "hidden", name: "selected", value })));
  }
});

on("click", "[data-dialog=update]", () => {
  const select = fieldDropdown(list.fields.filter((field) => field.editable));
  Object.assign(select, { name: "field", ariaLabel: "Field to update" });
  document.getElementById("new-value").replaceChildren(select);
  select.focus();
});

on("change", "#new-value [name=field]", (select) => {
  select.nextElementSibling?.remove();
  const field = fieldNamed(select.value);
  if (!field) return;
  select.after(valueControl(field, "", field.kind === "choice" ? [["", "(none)"]] : []));
  Object.assign(part(select.parentElement, "value"), { name: "value", ariaLabel: "New value" });
});
