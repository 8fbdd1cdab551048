// Acting on an element by its bid. A thrown string is a refusal, which the agent reads.

const TYPED_INPUTS = words("email number password search tel text url");
const PICKED_INPUTS = words("color date datetime-local month range time week");
// A sticky header or footer may cover an element at one scroll position and not at another.
const SCROLLS = [
  (element) => element.scrollIntoViewIfNeeded(),
  ...["end", "center", "start"].map(
    (side) => (element) => element.scrollIntoView({ block: side, inline: side, behavior: "instant" }),
  ),
];

const frameOf = (element) => element.ownerDocument.defaultView.frameElement;
const bidNear = (element) => element.closest("[bid]")?.getAttribute("bid");
const nameOf = (element) => `<${element.localName}> with bid "${bidNear(element)}"`;

function find(bid) {
  const element = marked.get(bid);
  if (element?.isConnected && element.ownerDocument.defaultView) return element;
  throw `Could not find element with bid "${bid}".`;
}

/** A label stands for its field. */
function fieldOf(element) {
  const isField = element.matches("input, textarea, select, button") || element.isContentEditable;
  return (!isField && element.closest("label")?.control) || element;
}

/** An option stands for its row in the list that its <select> has open. */
function rowOf(element) {
  const list = element.localName === "option" && element.closest("select")?.getAttribute("aria-controls");
  return list ? element.ownerDocument.getElementById(list).children[element.index] : element;
}

function requireVisible(element) {
  const { width, height } = element.getBoundingClientRect();
  if (width && height && element.checkVisibility({ checkVisibilityCSS: true })) return;
  const hint = element.localName === "option" ? " Use select_option on its <select>." : "";
  throw `The ${nameOf(element)} is not visible.${hint}`;
}

function requireEnabled(element) {
  const control = fieldOf(element.closest("button") ?? element);
  if (control.matches(":disabled")) throw `The ${nameOf(control)} is disabled.`;
}

function requireUsable(element) {
  requireVisible(element);
  requireEnabled(element);
  for (let inner = element; inner; inner = frameOf(inner)) {
    const behindDialog = inner.ownerDocument.querySelector(":modal") && !inner.closest(":modal");
    if (behindDialog || inner.closest("[inert]")) throw `The ${nameOf(element)} is covered by a dialog.`;
  }
}

/** Where the content of an element's frame lies in the tab's viewport. */
function frameOffset(element) {
  const frame = frameOf(element);
  if (!frame) return [0, 0];
  const [x, y] = frameOffset(frame);
  const { left, top } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const across = x + left + frame.clientLeft + parseFloat(paddingLeft);
  return [across, y + top + frame.clientTop + parseFloat(paddingTop)];
}

/** The middle of the first piece of an element that is in view, as a link may wrap over lines. */
function middle(element) {
  const [x, y] = frameOffset(element);
  const view = element.ownerDocument.defaultView;
  for (const box of element.getClientRects()) {
    const left = Math.max(x + box.left, x, 0);
    const top = Math.max(y + box.top, y, 0);
    const right = Math.min(x + box.right, x + view.innerWidth, innerWidth);
    const bottom = Math.min(y + box.bottom, y + view.innerHeight, innerHeight);
    if (right - left >= 1 && bottom - top >= 1) return [(left + right) / 2, (top + bottom) / 2];
  }
  return null;
}

/** Why a click at a point of the viewport would miss an element, if it would. */
function obstacle(element, [x, y]) {
  const [left, top] = frameOffset(element);
  const hit = element.getRootNode().elementFromPoint(x - left, y - top);
  if (!hit) return "is outside the viewport";
  const receiver = element.closest("a, button, [role=button], [role=link]") ?? element;
  if (!receiver.contains(hit)) {
    const isList = hit.closest("[role=listbox]");
    return `is covered by ${isList ? "an open list. Choose from it, or press Escape" : `the ${nameOf(hit)}`}`;
  }
  return frameOf(element) && obstacle(frameOf(element), [x, y]);
}

/** Returns a function that undoes any scrolling done to reach an element. */
function rememberScrolling(element) {
  const positions = [];
  for (let outer = element; outer; outer = outer.parentElement ?? frameOf(outer)) {
    positions.push([outer, { left: outer.scrollLeft, top: outer.scrollTop, behavior: "instant" }]);
  }
  return () => positions.forEach(([outer, position]) => outer.scrollTo(position));
}

function reach(element) {
  requireVisible(element);
  const scrollBack = rememberScrolling(element);
  let problem;
  for (const scroll of SCROLLS) {
    scroll(element);
    const point = middle(element);
    problem = point ? obstacle(element, point) : "is outside the viewport";
    if (!problem) return point;
  }
  scrollBack();
  throw `The ${nameOf(element)} ${problem}.`;
}

/** Each XPath but the last leads to a frame. */
api.bidAt = (paths) => {
  let [page, element] = [document, null];
  for (const path of paths) {
    element = page?.evaluate(path, page, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
    page = element?.contentDocument;
  }
  return element?.closest("[bid]")?.getAttribute("bid") ?? null;
};

api.pointToHover = (bid) => reach(rowOf(find(bid)));

api.pointToClick = (bid) => {
  requireEnabled(find(bid));
  return api.pointToHover(bid);
};

api.checkReachable = (bid) => {
  const scrollBack = rememberScrolling(find(bid));
  reach(find(bid));
  scrollBack();
};

api.focus = (bid) => {
  requireUsable(find(bid));
  find(bid).focus();
};

api.focusIsOnSelect = () => focusedElement()?.localName === "select";

api.focusForKeys = (bid) => {
  const element = find(bid);
  const hadFocus = focusedElement() === element;
  api.focus(bid);
  // Playwright puts the caret at the start of an input that it had to focus.
  if (!hadFocus && element.localName === "input" && element.selectionStart !== null) {
    element.setSelectionRange(0, 0);
  }
};

function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Whether an input such as a number or a date would keep a value. */
function accepts(input, value) {
  const trial = Object.assign(input.cloneNode(), { value: value.trim() });
  return trial.value === value.trim();
}

/** Selects a field's text and returns true, or sets a field that cannot be typed in and returns false. */
api.beginFill = (bid, value) => {
  const field = fieldOf(find(bid));
  const type = field.localName === "input" ? field.type : null;
  const picked = PICKED_INPUTS.has(type);
  if (!(picked || TYPED_INPUTS.has(type) || field.localName === "textarea" || field.isContentEditable)) {
    const remedy = field.localName === "select" ? "select_option" : "click";
    throw `The ${nameOf(field)} does not take text. Use ${remedy}.`;
  }
  requireUsable(field);
  if (field.readOnly) throw `The ${nameOf(field)} is read-only.`;
  if ((picked || type === "number") && !accepts(field, value)) {
    const spelling = type === "date" ? " as YYYY-MM-DD" : "";
    throw `The ${nameOf(field)} takes a ${type}${spelling}, and that is not one.`;
  }
  field.focus();
  if (picked) {
    field.value = value.trim();
    announceChange(field);
  } else if (field.select) field.select();
  else field.ownerDocument.getSelection().selectAllChildren(field);
  return !picked;
};

api.select = (bid, choices) => {
  const field = fieldOf(find(bid));
  if (field.localName !== "select") throw `The ${nameOf(field)} is not a <select>.`;
  requireUsable(field);
  const options = [...field.options];
  const chosen = choices.map((choice) => {
    const option = options.find(({ value, label }) => choice === value || choice === label);
    if (!option) throw `The ${nameOf(field)} has no option "${choice}".`;
    if (option.matches(":disabled")) throw `The option "${choice}" is disabled.`;
    return option;
  });
  const selected = options.filter((option) => chosen.includes(option));
  field.selectedIndex = -1;
  for (const option of field.multiple ? selected : selected.slice(0, 1)) option.selected = true;
  announceChange(field);
};
