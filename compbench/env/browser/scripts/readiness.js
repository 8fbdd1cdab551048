// When a page has finished reacting. The files in this folder share one scope and publish through `api`.

/** A document and those of its frames, outermost first. */
function documents(root = document) {
  const framed = Array.from(root.querySelectorAll("iframe, frame"), (frame) => frame.contentDocument);
  return [root, ...framed.filter(Boolean).flatMap((inner) => documents(inner))];
}

/** Lets the tasks that are already queued run, such as the submission of a form. */
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Autofocus, scroll events and the blurring of a hidden element all wait for a frame. */
api.nextFrame = () => new Promise(requestAnimationFrame).then(nextTask);

const isBusy = (page) => page.readyState !== "complete" || page.documentElement?.hasAttribute("data-busy");

function nextChange(page) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(page, { subtree: true, attributeFilter: ["data-busy"] });
    page.addEventListener("readystatechange", resolve, { once: true });
    page.defaultView.addEventListener("pagehide", resolve, { once: true });
  });
}

let wasBehind = false;

/** Resolves once no frame is loading or fetching. A tab in the background may draw no frames. */
api.idle = async (inFront) => {
  // Every tab is made to believe that it is visible, so Chromium does not say when one comes back.
  if (inFront && wasBehind) for (const page of documents()) page.dispatchEvent(new Event("visibilitychange"));
  wasBehind = !inFront;
  for (;;) {
    await (inFront ? api.nextFrame() : nextTask());
    const busy = documents().find(isBusy);
    if (!busy) return;
    await nextChange(busy);
  }
};

api.heading = () => [location.href, document.title.toWellFormed()];
