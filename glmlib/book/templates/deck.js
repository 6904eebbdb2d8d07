const slides = [...document.querySelectorAll(".slide")];
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
let current = 0;

function show(index) {
  current = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, each) => slide.classList.toggle("current", each === current));
  history.replaceState(null, "", `#${current + 1}`);
}

function followAddress() {
  show((parseInt(location.hash.slice(1)) || 1) - 1);
}

function scaleToWindow() {
  document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
}

// A slide that holds too much is set in smaller type.
function fit(content) {
  for (const image of content.querySelectorAll("figure img")) {
    image.parentElement.classList.toggle("tall", image.naturalWidth < 1.7 * image.naturalHeight);
  }
  const overflows = () =>
    content.scrollHeight > content.clientHeight || content.scrollWidth > content.clientWidth;
  for (let percent = 96; overflows() && percent >= 40; percent -= 4) {
    content.style.setProperty("--fit", percent / 100);
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (event.key in STEPS) show(current + STEPS[event.key]);
  else if (key === "n") document.body.classList.toggle("with-notes");
  else if (key === "f" && document.fullscreenElement) document.exitFullscreen();
  else if (key === "f") document.documentElement.requestFullscreen();
  else return;
  event.preventDefault();
});
addEventListener("click", (event) => {
  if (event.target.closest("a, aside") || !getSelection().isCollapsed) return;
  show(current + (event.clientX < innerWidth / 3 ? -1 : 1));
});
addEventListener("hashchange", followAddress);
addEventListener("resize", scaleToWindow);

document.body.classList.add("showing");
scaleToWindow();
followAddress();
const loading = [
  ...[...document.fonts].map((font) => font.load()),
  new Promise((resolve) => addEventListener("load", resolve)),
];
const fitted = Promise.all(loading).then(() => document.querySelectorAll(".content").forEach(fit));
