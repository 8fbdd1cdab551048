// Sees what a person or an agent does in one document, in the units of compbench's own actions.
// It only listens. No page loads it: a study's panel does, and so does an agent's own browser.
"use strict";

/**
 * Calls `tell` with each interaction, before the page reacts to it.
 *
 * `continues` marks more typing in the same box, which takes the place of the interaction before it.
 * `opens` is the address that the browser will now ask for, or true if only the page's script knows it.
 */
function watchPage(page, tell) {
  const CONTROLS = "a, button, summary, label, input, select, textarea, [role=option], [role=tab]";
  const BOXES = "textarea, input:not([type=checkbox], [type=radio])";
  const OPENERS = "[data-go], [data-back], [data-sort], [data-reset-columns]";
  const LONGEST_NAME = 200;

  let last = {};
  let key = null; // the latest keydown
  let echo = null; // the control to which a label is about to pass its click
  let choosing = false; // the mouse button went up on a row of a drop-down
  let replacing = false; // all of a box's text is about to be typed over

  const listen = (type, handle) => page.addEventListener(type, (event) => handle(event.target, event), true);
  const isUnderWay = (event) => Boolean(event?.eventPhase);
  const submits = (form) => Boolean(form && (form.noValidate || form.matches(":valid")));

  function nameOf(element) {
    const label = element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).innerText;
    return label.replace(/\s+/g, " ").trim().slice(0, LONGEST_NAME);
  }

  function see(event, verb, element, more = {}) {
    // What a page's script does as it loads, or in answer to an interaction, is nobody's doing.
    if (page.currentScript || isUnderWay(last.event)) return;
    last = { event, verb, element, text: more.text };
    tell({ verb, element, name: nameOf(element), ...more });
  }

  // The mouse.

  function opensOf(control) {
    if (control.matches("a[href]")) return control.href;
    return control.matches(OPENERS) || (control.type === "submit" && submits(control.form));
  }

  function click(target, event) {
    const control = target.closest(CONTROLS) ?? target.closest(":not(svg, svg *)");
    const opens = opensOf(control);
    const aside = Boolean(opens) && !control.matches(OPENERS) && (event.ctrlKey || event.metaKey || event.shiftKey || event.button === 1);
    if (control.matches("label")) echo = control.control;
    see(event, "click", control, { opens, aside });
  }

  listen("mousedown", () => ([echo, choosing] = [null, false]));
  listen("auxclick", (target, event) => event.button === 1 && target.closest("a[href]") && click(target, event));

  listen("click", (target, event) => {
    // Enter in a box makes the browser click the form's button.
    const isImplied = event.isTrusted && !event.detail && target !== page.activeElement;
    const isEcho = target === echo || (choosing && event.detail);
    echo = null;
    if (!isImplied && !isEcho) click(target, event);
  });

  // Drop-downs. A row that was chosen already changes nothing, but choosing it closes the list.

  function choose(row, event) {
    see(event, "select_option", row.parentElement.previousElementSibling, { text: row.textContent });
  }

  listen("mouseup", (target, event) => {
    choosing = event.button === 0 && target.matches(".options > *");
    if (choosing) choose(target, event);
  });

  listen("change", (target, event) => {
    if (target.matches("select")) {
      const continues = isUnderWay(key) && last.verb === "select_option" && last.element === target;
      see(event, "select_option", target, { text: target.selectedOptions[0]?.label ?? "", continues });
    } else if (!event.isTrusted) fill(target, event);
  });

  // Typing.

  function fill(box, event) {
    if (!box.matches(BOXES)) return;
    const isSame = last.verb === "fill" && last.element === box;
    if (isSame && box.value === last.text && !event.isTrusted) return; // a script announces it again
    const continues = isSame && (event.isTrusted ? !replacing : box.value.startsWith(last.text));
    see(event, "fill", box, { text: box.value, continues });
  }

  listen("beforeinput", (box) => (replacing = box.selectionEnd > 0 && box.selectionEnd - box.selectionStart === box.value.length));
  listen("input", fill);

  // The keys that are not typing. On a link or a button, Enter is a click.

  listen("keydown", (target, event) => {
    key = event;
    const press = (more) => see(event, "press", target, { text: (event.shiftKey ? "Shift+" : "") + event.key, ...more });
    const suggests = target.matches("[data-suggest]:has(+ .suggestions [data-name])");
    const row = target.matches("select") && page.querySelector(".options > [aria-selected=true]");
    if (event.key === "Enter" && row) choose(row, event);
    else if (event.key === "Enter" && target.matches("input")) press({ opens: !suggests && submits(target.form) });
    else if (["Escape", "Tab"].includes(event.key) || (suggests && ["ArrowDown", "ArrowUp"].includes(event.key))) press();
  });
}
