// Whatever scrolls sideways takes the focus, so that the arrow keys can scroll it.
// The style sheet shades the edges of such a block.
function watchWidths(part) {
  const blocks = part.querySelectorAll(
    ".equation, p:has(math), pre, .text_html, .pst-scrollable-table-container",
  );
  const scrolls = (block) =>
    block.scrollWidth > block.clientWidth && getComputedStyle(block).overflowX !== "visible";
  const update = (some) => {
    const wide = new Set(some.filter(scrolls)); // measured first, to lay the page out once
    for (const block of some) {
      if (wide.has(block)) block.tabIndex = 0;
      else block.removeAttribute("tabindex");
    }
  };
  // The observer also hears of a block that a solution has unfolded.
  const observer = new ResizeObserver((changes) => update(changes.map((each) => each.target)));
  blocks.forEach((block) => observer.observe(block));
  document.fonts.addEventListener("loadingdone", () => update([...blocks]));
}

// On a phone a figure shrinks until its labels cannot be read. The button shows only there.
function offerFullSize(image) {
  const frame = Object.assign(document.createElement("div"), { className: "figure-frame" });
  const button = Object.assign(document.createElement("button"), {
    className: "figure-size",
    textContent: "Enlarge the figure",
  });
  const picture = image.closest("a") ?? image;
  picture.before(frame, button);
  frame.append(picture);
  button.addEventListener("click", () => {
    const enlarged = frame.classList.toggle("enlarged");
    button.textContent = enlarged ? "Fit the figure to the screen" : "Enlarge the figure";
    if (enlarged) frame.tabIndex = 0;
    else frame.removeAttribute("tabindex");
  });
}

addEventListener("DOMContentLoaded", () => {
  const article = document.querySelector(".bd-article, main");
  watchWidths(article);
  for (const image of article.querySelectorAll("img[width]:not(.interactive *)")) {
    if (image.getAttribute("width") > 400) offerFullSize(image);
  }
});

addEventListener("click", ({ target }) => {
  // A link within the page loads nothing, so the theme would leave its drawer open.
  target.closest("dialog[id$='sidebar-modal'] a[href]")?.closest("dialog").close();
});

// Copying goes through a hidden field, which takes the focus. The button is found first,
// since copying also replaces the icon that was clicked.
addEventListener(
  "click",
  ({ target }) => {
    const button = target.closest(".copybtn");
    if (button) setTimeout(() => button.focus({ preventScroll: true }));
  },
  { capture: true },
);

// Paper is white. The themes' dark colours all hang on this attribute.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  if (dataset.theme !== "dark") return;
  dataset.theme = "light";
  addEventListener("afterprint", () => (dataset.theme = "dark"), { once: true });
});
