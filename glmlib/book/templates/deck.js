// reveal.js presents the deck. This fits each slide, and brings its sliders to life.

// A slide that holds too much is set in smaller type.
function fit(content) {
  const overflows = () =>
    content.scrollHeight > content.clientHeight || content.scrollWidth > content.clientWidth;
  content.style.removeProperty("--fit");
  for (let percent = 96; overflows() && percent >= 40; percent -= 4) {
    content.style.setProperty("--fit", percent / 100);
  }
}

async function drawSliders(image) {
  const spec = JSON.parse(image.dataset.spec);
  delete image.dataset.spec;
  delete spec.$schema; // the bundle's Vega is newer, and would remark on it
  const chart = Object.assign(document.createElement("div"), { className: "sliders" });
  image.after(chart);
  const options = { mode: "vega", renderer: "svg", actions: false, defaultStyle: false };
  await vegaEmbed(chart, spec, options);
  Object.assign(chart.querySelector("svg"), { role: "img", ariaLabel: image.alt });
  image.remove();
  // A slider that kept the focus would take the keys that change the slide.
  chart.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
}

async function prepare(slide) {
  await Promise.all([...slide.querySelectorAll("img[data-spec]")].map(drawSliders));
  fit(slide.querySelector(".content"));
}

const started = Promise.all([...document.fonts].map((font) => font.load())).then(async () => {
  Reveal.on("pdf-ready", () => document.querySelectorAll(".content").forEach(fit));
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    maxScale: 4,
    transition: "none",
    hash: true,
    slideNumber: "c/t",
    controls: false,
    scrollActivationWidth: null,
    keyboard: { 13: "next" },
    plugins: [RevealNotes],
  });
  Reveal.on("slidechanged", (event) => (event.currentSlide.prepared ??= prepare(event.currentSlide)));
  if (!Reveal.isPrintView()) await prepare(Reveal.getCurrentSlide());
});
