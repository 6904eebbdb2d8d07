// A page opened from disk may not fetch others, which is how search quotes its hits.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Whatever scrolls sideways takes the focus, so that the arrow keys can scroll it.
addEventListener("DOMContentLoaded", () => {
  const blocks = document
    .querySelector(".bd-article, main")
    .querySelectorAll(".equation, p:has(math), pre, .text_html, .pst-scrollable-table-container");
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
});
