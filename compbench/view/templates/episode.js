onkeydown = (event) => {
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  // With a modifier, the arrows are the browser's own: back, forward and selecting text.
  if (rel && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
    document.querySelector(`a[rel=${rel}]`)?.click();
  }
};

// scrollIntoView would also move the point that Tab starts from.
const steps = document.querySelector(".steps ol");
const current = steps.querySelector("[aria-current]");
steps.scrollTop = current ? current.offsetTop - steps.clientHeight / 2 : steps.scrollHeight;

document.querySelector("#screenshot img")?.decode().catch(() => {
  document.getElementById("screenshot").remove();
  document.getElementById("no-screenshot").hidden = false;
});
