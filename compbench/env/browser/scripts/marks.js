// The marks that BrowserGym's observations are built on: bids, visibility and set-of-marks flags.
// Marks stay on between steps, and every write precedes every measurement, so the page is laid out once.

const words = (text) => new Set(text.split(/\s+/));

const MARKED_TAGS = words(`a abbr acronym address applet area article aside audio b base basefont bdi bdo big
  blockquote body br button canvas caption center cite code col colgroup data datalist dd del details dfn
  dialog dir div dl dt em embed fieldset figcaption figure font footer form frame frameset h1 h2 h3 h4 h5 h6
  head header hgroup hr html i iframe img input ins kbd label legend li link main map mark menu meta meter nav
  noframes noscript object ol optgroup option output p param picture pre progress q rp rt ruby s samp script
  search section select small source span strike strong style sub summary sup svg table tbody td template
  textarea tfoot th thead time title tr track tt u ul var video wbr`);
const TARGET_TAGS = words("a button iframe input li option select td textarea video");
const BUTTONS = 'a, button, input[type="button"], div[role="button"]';
const SMALLEST_TARGET_AREA = 20;

const counters = new WeakMap();
/** The elements of the latest observation, by bid. */
let marked = new Map();

function write(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

function* markable(root) {
  for (const element of root.querySelectorAll("*")) {
    if (MARKED_TAGS.has(element.localName)) yield element;
    if (element.shadowRoot) yield* markable(element.shadowRoot);
  }
}

/** Frames are lettered a to z, then aA, aB and so on. */
function frameName(index) {
  const letter = String.fromCharCode(97 + (index % 26));
  return index < 26 ? letter : frameName(Math.floor(index / 26) - 1) + letter.toUpperCase();
}

/** A bid reaches the accessibility tree as the first word of a description. */
function describe(element, name, bid) {
  const own = element.getAttribute(name)?.replace(/^browsergym_id_\S* /, "") ?? "";
  write(element, name, `browsergym_id_${bid} ${own}`);
}

/** What was typed or ticked lives in properties, which a DOM snapshot does not show. */
function reflectState(element) {
  if (element.value !== undefined) write(element, "value", String(element.value));
  if (element.checked) write(element, "checked", "");
  else if (element.checked !== undefined) element.removeAttribute("checked");
}

function markDocument(page, prefix) {
  if (!counters.has(page)) counters.set(page, { elements: 0, frames: 0 });
  const counter = counters.get(page);
  for (const element of markable(page)) {
    const isFrame = element.localName === "iframe" || element.localName === "frame";
    let bid = element.getAttribute("bid");
    // A clone arrives with the bid of its original.
    if (bid === null || marked.has(bid)) {
      bid = prefix + (isFrame ? frameName(counter.frames++) : counter.elements++);
      element.setAttribute("bid", bid);
    }
    marked.set(bid, element);
    reflectState(element);
    describe(element, "aria-description", bid);
    // BrowserGym gives every element both marks. The second costs a tenth of the tree, and matters only here.
    if (element.matches("[aria-describedby], [role]")) describe(element, "aria-roledescription", bid);
    if (isFrame && element.contentDocument) markDocument(element.contentDocument, bid);
  }
}

function focusedElement(root = document) {
  const element = root.activeElement;
  const inner = element?.shadowRoot ?? element?.contentDocument;
  return (inner && focusedElement(inner)) ?? element;
}

/** Gives every element its bid, and returns that of the focused one. */
api.mark = () => {
  marked = new Map();
  markDocument(document, "");
  return focusedElement()?.getAttribute("bid") ?? "";
};

function looksInteractive(element) {
  if (TARGET_TAGS.has(element.localName) || element.onclick) return true;
  return getComputedStyle(element).cursor === "pointer";
}

function receivesCentralClick(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  if (width * height < SMALLEST_TARGET_AREA) return false;
  return element.contains(element.getRootNode().elementFromPoint(left + width / 2, top + height / 2));
}

/** What a set-of-marks overlay boxes: the innermost elements, but a button stands for its content. */
function overlayTargets(elements) {
  const targets = new Set();
  let button = null;
  for (const element of elements) {
    if (button?.contains(element) || !looksInteractive(element) || !receivesCentralClick(element)) continue;
    const parent = element.parentElement;
    const wrapped = targets.has(parent) && parent.matches("span[role]") && parent.childElementCount === 1;
    if (wrapped) continue;
    targets.add(element);
    if (element.matches(BUTTONS)) button = element;
    for (let outer = parent; outer; outer = outer.parentElement) targets.delete(outer);
  }
  return targets;
}

/** Records how much of each marked element is in view, and which are targets. */
api.measure = async () => {
  const elements = [...marked.values()];
  // Measuring lays out what a closed <details> holds, which BrowserGym's snapshot therefore includes.
  for (const element of elements) element.getBoundingClientRect();
  const ratios = new Map();
  const note = (entries) => entries.forEach((entry) => ratios.set(entry.target, entry.intersectionRatio));
  const observer = new IntersectionObserver(note);
  for (const element of elements) observer.observe(element);
  await api.nextFrame();
  note(observer.takeRecords());
  observer.disconnect();
  const targets = overlayTargets(elements.filter((element) => ratios.get(element) > 0));
  for (const element of elements) {
    write(element, "browsergym_visibility_ratio", String(Math.round((ratios.get(element) ?? 0) * 100) / 100));
    write(element, "browsergym_set_of_marks", targets.has(element) ? "1" : "0");
  }
};
