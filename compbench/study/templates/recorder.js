// Tells the server what the participant does in the application, which knows nothing of the study.
"use strict";

const SIGNALS = {{ signals | tojson }};
const LONGEST = {{ longest }};
const UNSOLVED = document.getElementById("solved")?.textContent;
const BATCH = 10; // so many of the longest fit in a request

const frame = document.querySelector("iframe");
const offline = document.getElementById("offline");
const tab = Math.random().toString(36).slice(2);
const unsent = [];
let deadline = Date.now() + 1000 * {{ who.seconds_left | tojson }};
let told = 0;
let typing = null;
let handIn = null;
let sending = Promise.resolve();

// Sending.

async function send(wasOffline = !offline.hidden) {
  const batch = unsent.slice(0, BATCH);
  const response = await fetch(SIGNALS, { method: "POST", body: JSON.stringify(batch) }).catch(() => null);
  offline.hidden = Boolean(response && response.status < 500);
  if (!offline.hidden) return;
  if (response.status === 409) return location.reload(); // the time is up, or another tab has handed in
  unsent.splice(0, batch.length);
  if (response.ok) show(await response.json());
  if (unsent.length) return send(wasOffline);
  if (handIn) handIn.submit();
  else if (wasOffline && !isShowing(frame)) location.reload();
  handIn = null;
}

const signal = () => (sending = sending.finally(() => send()));

// A write is credited to the latest step that the server has heard of, so a form waits for this. The server
// ignores what it then hears again.
function sendFirst() {
  for (let start = 0; start < unsent.length; start += BATCH) {
    const request = new XMLHttpRequest();
    request.open("POST", SIGNALS, false);
    request.send(JSON.stringify(unsent.slice(start, start + BATCH)));
  }
}

// A page that failed to load is the browser's or a proxy's own.
function isShowing(frame) {
  const page = frame.contentDocument;
  const inner = page?.querySelector("iframe");
  return Boolean(page?.documentElement.dataset.root) && (!inner || isShowing(inner));
}

function tell(verb, target, text, page) {
  const cut = (text) => text?.slice(0, LONGEST).toWellFormed();
  unsent.push({ id: `${tab}-${++told}`, verb, target: cut(target), text: cut(text), page: cut(page) });
  signal();
}

function show({ chat, stages, solved, seconds_left }) {
  deadline = Date.now() + 1000 * seconds_left;
  const log = document.getElementById("chat");
  for (const text of chat.flat().slice(log?.children.length ?? Infinity)) {
    log.append(Object.assign(document.createElement("p"), { textContent: text }));
    log.scrollTop = log.scrollHeight;
  }
  document.querySelectorAll(".stages li").forEach((stage, place) => stages[place] && stage.classList.add("done"));
  const indicator = document.getElementById("solved");
  indicator?.classList.toggle("passed", solved);
  indicator?.replaceChildren(solved ? "Solved. Hand it in as done." : UNSOLVED);
}

// The server keeps the time, and stops the clock while it is down.
function countDown(clock) {
  const left = Math.max(Math.ceil((deadline - Date.now()) / 1000), 0);
  clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  clock.classList.toggle("short", left <= 300);
  if (!left) signal();
}

// Watching.

const watched = new WeakSet();

function watch(frame) {
  const page = frame.contentDocument;
  if (!page || watched.has(page)) return;
  watched.add(page);
  const path = () => page.location.href.replace(/^.*?\/p\/[^/]+\/\d+\/app(\/frame(?=\/|$))?/, "");
  watchPage(page, ({ verb, name, text, element, continues }) => {
    if (continues && typing?.element === element) typing = null;
    endTyping();
    // Only the last text is told, and not each key.
    if (continues === undefined) tell(verb, name, text, path());
    else typing = { element, said: [verb, name, text, path()] };
  });
  page.addEventListener("submit", ({ target }) => target.method === "post" && sendFirst(), true);
  page.querySelectorAll("iframe").forEach(follow);
}

function endTyping() {
  if (typing) tell(...typing.said);
  typing = null;
}

function follow(frame) {
  watch(frame);
  frame.addEventListener("load", () => (watch(frame), signal()));
}

follow(frame);
signal();
setInterval(() => document.hidden || signal(), {{ heartbeat }} * 1000);
setInterval(() => offline.hidden || signal(), 1000);
document.addEventListener("visibilitychange", signal);
for (const clock of document.querySelectorAll("#clock")) {
  countDown(clock);
  setInterval(() => offline.hidden && countDown(clock), 1000);
}

// The panel's own forms.

addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  endTyping();
  if (form.id === "say") {
    tell("say", "", form.elements[0].value, "");
    return form.reset();
  }
  handIn = form; // it goes once the server has heard what came before it
  signal();
});
