const MILLISECONDS_A_SLIDE = 1800;
const slides = [...document.querySelector(".slides").children];
const [previous, pause, next, position, caption] = ["previous", "pause", "next", "position", "caption"].map(
  (id) => document.getElementById(id),
);
let timer = null;

/** The slider holds the position, and keeps it within the slides. */
function show(number) {
  position.value = number;
  const current = slides[position.value - 1];
  for (const slide of slides) slide.hidden = slide !== current;
  caption.textContent = current.dataset.caption;
  previous.ariaDisabled = current === slides[0];
  next.ariaDisabled = current === slides.at(-1);
  if (current === slides.at(-1)) stop();
}

function stop() {
  clearInterval(timer);
  timer = null;
  pause.textContent = "Play";
}

function start() {
  if (position.value === position.max) show(1);
  timer = setInterval(() => show(position.valueAsNumber + 1), MILLISECONDS_A_SLIDE);
  pause.textContent = "Pause";
}

function move(by) {
  stop();
  show(position.valueAsNumber + by);
}

previous.onclick = () => move(-1);
next.onclick = () => move(1);
position.oninput = () => move(0);
pause.onclick = () => (timer ? stop() : start());
onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== position) move(by);
};

show(1);
matchMedia("(prefers-reduced-motion)").matches ? stop() : start();
