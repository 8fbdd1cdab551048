// A framed company's outer document, whose address, title and menus follow the page in the frame.
"use strict";

const frame = document.querySelector("iframe");

function showTrail(container, [label, ...rest]) {
  for (const opener of all(":scope > .opener", container)) {
    const current = opener.textContent === label;
    opener.classList.toggle("current", current);
    expand(opener, current && !opener.matches("[data-popup]"));
    showTrail(opener.nextElementSibling, current ? rest : []);
  }
}

function showUser({ user, role, profile, impersonating }) {
  document.getElementById("user-name").textContent = impersonating ? `${user} (impersonated)` : user;
  document.getElementById("user-role").textContent = role;
  document.getElementById("user-profile").href = profile;
  document.getElementById("user-end").hidden = !impersonating;
}

function showUnread({ unread }) {
  const badge = document.getElementById("unread");
  if (!badge) return;
  badge.dataset.count = unread;
  badge.textContent = `${unread} unread`;
}

// The page in the frame calls this. The menus are left as a newly loaded page would have them.
window.follow = (surround) => {
  const page = frame.contentWindow;
  history.replaceState(null, "", surround.address);
  document.title = page.document.title;
  closePopups(null);
  clearFilter();
  showTrail(tree, surround.trail);
  for (const link of all("a", tree)) link.ariaCurrent = link.href === page.location.href ? "page" : null;
  showUser(surround);
  showUnread(surround);
  document.querySelector(".masthead input").value = "";
  for (const form of document.forms) form.submitted = false;
  page.focus();
  // Drivers such as Playwright wait for the outermost document only.
  page.addEventListener("beforeunload", () => document.documentElement.toggleAttribute("data-busy", true));
};

frame.addEventListener("load", () => document.documentElement.removeAttribute("data-busy"));

// A click in the frame reaches this document only as a loss of focus.
addEventListener("blur", () => document.activeElement === frame && closePopups(null));

// As in other companies, the wheel scrolls the page from anywhere that does not scroll itself.
function passWheel(event) {
  const scrolls = (box) => getComputedStyle(box).overflowY === "auto" && box.scrollHeight > box.clientHeight;
  const around = all(".menu, .menu div").filter((box) => box.contains(event.target));
  if (!around.some(scrolls)) frame.contentWindow.scrollBy(event.deltaX, event.deltaY);
}

addEventListener("wheel", passWheel, { passive: false });
