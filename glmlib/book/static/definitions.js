// Shows what a linked term, citation or call means: on hover, on focus or at a first tap.
(() => {
  const source = new URL("definitions-data.js", document.currentScript.src);
  const PAGES = { term: "the glossary", work: "the references", glmlib: "glmlib's reference" };
  const card = Object.assign(document.createElement("div"), { id: "definition", hidden: true });
  card.role = "tooltip";
  let current, loading, timer, touched;

  const load = () =>
    (loading ??= new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src: source, onload: resolve });
      script.onerror = () => resolve((loading = undefined)); // to try again next time
      document.head.append(script);
    }));

  function hide() {
    clearTimeout(timer);
    current?.removeAttribute("aria-describedby");
    current = undefined;
    card.hidden = true;
  }

  async function show(link) {
    hide();
    current = link;
    await load();
    if (current !== link) return;
    const anchor = link.hash.slice(1);
    // The build wrote this from the book's own pages.
    card.innerHTML = window.BOOK_DEFINITIONS?.[anchor] ?? "";
    const onward = Object.assign(document.createElement("a"), { href: link.href, tabIndex: -1 });
    onward.textContent = `Open in ${PAGES[anchor.match(/[a-z]+/)[0]]}`;
    card.append(onward);
    document.body.append(card);
    card.hidden = false;
    link.setAttribute("aria-describedby", card.id);

    const box = link.getBoundingClientRect();
    const room = document.documentElement.clientWidth - card.offsetWidth - 8;
    const fitsBelow = box.bottom + card.offsetHeight + 8 < innerHeight;
    card.style.left = `${scrollX + Math.max(8, Math.min(box.left, room))}px`;
    card.style.top = `${scrollY + (fitsBelow ? box.bottom + 4 : box.top - card.offsetHeight - 4)}px`;
  }

  const linkOf = (event) => event.target.closest?.("a.defined");
  addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    const link = linkOf(event);
    if (card.contains(event.target) || link === current) return;
    if (link) timer = setTimeout(show, 200, link);
    else if (current) timer = setTimeout(hide, 300); // time to reach the card
  });
  addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"));
  addEventListener("click", (event) => {
    const link = linkOf(event);
    if (link && touched && link !== current) {
      event.preventDefault();
      show(link);
    } else if (!card.contains(event.target)) hide();
  });
  addEventListener("focusin", (event) => {
    if (!event.target.matches(":focus-visible")) return;
    if (linkOf(event)) show(linkOf(event));
    else hide();
  });
  addEventListener("keydown", (event) => {
    touched = false;
    if (event.key === "Escape") hide();
  });
})();
