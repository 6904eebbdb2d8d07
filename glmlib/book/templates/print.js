// Paper cannot scroll, so what is too wide for the page is set smaller.
async function fitToPage() {
  document.body.getBoundingClientRect(); // a layout, which starts the fonts loading
  await document.fonts.ready;
  const wide = [];
  for (const item of document.querySelectorAll(".equation > math, table, pre")) {
    const style = getComputedStyle(item);
    const room = item.parentElement.clientWidth - 6;
    const width = item.matches("pre")
      ? item.scrollWidth - 6 + (item.scrollWidth > item.clientWidth) * parseFloat(style.paddingRight)
      : item.getBoundingClientRect().width;
    if (width > room + 1) wide.push([item, room / width]);
  }
  for (const [item, scale] of wide) {
    // Lines of text wrap before they become too small to read.
    if (item.matches("pre") && scale < 0.8) item.style.whiteSpace = "pre-wrap";
    else item.style.zoom = scale * 0.98;
  }
  // Only a short block or a printout is kept whole, since a long one leaves a gap.
  const short = [...document.querySelectorAll("pre, table, .callout, .quick-question")].filter(
    (block) => block.offsetHeight < (block.closest(".cell_output") ? 480 : 260),
  );
  for (const block of short) block.style.breakInside = "avoid";
}

// The numbers have a fixed width, so filling them in moves nothing.
function numberContents(pages) {
  for (const folio of document.querySelectorAll(".folio")) {
    folio.textContent = pages[folio.parentElement.hash.slice(1)];
  }
}
