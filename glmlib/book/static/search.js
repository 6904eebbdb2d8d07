// The search page. Both the query and the book's words enter it only as text.
(() => {
  const PAGE_SIZE = 15;
  const SNIPPET_WORDS = 36;
  const container = document.querySelector(".bd-search-container");
  const [input, summary, list, more] = ["input", ".search-summary", ".search-hits", ".search-more"].map(
    (selector) => container.querySelector(selector),
  );
  let engine;
  let hits = [];

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // The run of words that holds the most of the query's different terms.
  function snippet(text, terms) {
    const parts = text.split(/([\p{L}\p{N}]+)/u); // words at the odd places
    const stems = parts.map((part, at) => (at % 2 ? engine.stemOf(part) : null));
    const found = stems.flatMap((stem, at) => (terms.includes(stem) ? [at] : []));
    const length = 2 * SNIPPET_WORDS;
    const variety = (from) =>
      new Set(found.filter((at) => at >= from && at < from + length).map((at) => stems[at])).size;
    const starts = [0, ...found.map((at) => Math.max(0, at - 12))];
    const start = starts.reduce((best, from) => (variety(from) > variety(best) ? from : best));
    const shown = parts
      .slice(start, start + length)
      .map((part, at) => (found.includes(start + at) ? element("mark", {}, part) : part));
    return [start ? "… " : "", ...shown, start + length < parts.length ? " …" : ""];
  }

  function showMore() {
    const shown = list.children.length;
    for (const { section, terms } of hits.slice(shown, shown + PAGE_SIZE)) {
      const link = element("a", { href: section.address }, section.title);
      const page = section.page === section.title ? "" : section.page;
      const text = element("p", {}, ...snippet(section.text, terms));
      list.append(element("li", {}, link, " ", element("span", {}, page), text));
    }
    more.hidden = list.children.length === hits.length;
  }

  function search() {
    const query = input.value.trim();
    engine ??= makeSearch(BOOK_SECTIONS);
    hits = engine.search(query);
    list.replaceChildren();
    showMore();
    const count = hits.length === 1 ? "1 section" : `${hits.length} sections`;
    if (hits.length) summary.textContent = `The search found ${count}.`;
    else summary.textContent = "The search found nothing. Try other words, or fewer.";
  }

  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(input.form))}`);
    search();
  });
  more.addEventListener("click", () => {
    const next = list.children.length;
    showMore();
    list.children[next].querySelector("a").focus();
  });
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.focus();
  if (input.value) search();
})();
