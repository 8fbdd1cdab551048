// The browser has one clipboard for all episodes, so pasting reads from storage that is private to this one.

const CLIPBOARD = "compbench-clipboard";

// Blank tabs and error pages have no storage, and nothing to paste into.
if (location.protocol === "http:") {
  for (const kind of ["copy", "cut"]) {
    addEventListener(kind, () => {
      const text = getSelection().toString();
      if (text) localStorage.setItem(CLIPBOARD, text);
    });
  }
  addEventListener("paste", (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const text = localStorage.getItem(CLIPBOARD);
    if (text) document.execCommand("insertText", false, text);
  });
}
