// Notes the place reached, shows progress in the contents, and offers to continue.
(() => {
  const { record, chapters, root } = study;
  const article = document.querySelector(".bd-article");

  study.make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  study.address = (chapter, id) =>
    new URL(`${chapter.page}.html${id ? `#${encodeURIComponent(id)}` : ""}`, root);
  study.countRight = (labels, answers) => labels.filter((label) => answers[label]?.right).length;
  const { make, address, countRight } = study;

  const here = chapters.find((chapter) => address(chapter).pathname === location.pathname);
  if (here) {
    const headings = [...article.querySelectorAll("section[id] > :is(h1, h2, h3)")];
    const notePlace = () => {
      const passed = (each) => each.offsetParent && each.getBoundingClientRect().y < innerHeight / 3;
      const heading = headings.findLast(passed);
      if (!heading) return;
      record.reach(here.page, heading.parentElement.id, heading.textContent.replace(/#$/, ""));
    };
    let pause;
    addEventListener("scroll", () => {
      clearTimeout(pause);
      pause = setTimeout(notePlace, 300);
    });
  }

  const links = [...document.querySelectorAll(".bd-links a")];
  for (const chapter of chapters) {
    const link = links.find((each) => each.pathname === address(chapter).pathname);
    const labels = [...chapter.questions, ...chapter.exercises];
    const count = make("span", { className: "progress-count" });
    link?.append(count);
    record.watch(({ answers }) => {
      const begun = labels.some((label) => answers[label]);
      count.textContent = begun ? ` ${countRight(labels, answers)} of ${labels.length} right` : "";
    });
  }

  const onWelcome = address({ page: study.welcome }).pathname === location.pathname;
  if (onWelcome || article?.querySelector("#review-questions")) {
    const offer = make("p", { className: "continue" });
    article.querySelector("h1").after(offer);
    record.watch(({ places }) => {
      const visited = chapters.filter(({ page }) => places[page]);
      const [last] = visited.sort((a, b) => places[b.page].at - places[a.page].at);
      offer.hidden = !last;
      if (!last) return;
      const { section, title } = places[last.page];
      const link = make("a", { href: address(last, section) }, "Continue where you left off");
      offer.replaceChildren(link, `: ${last.title}`, title === last.title ? "" : `, at “${title}”`);
    });
  }
})();
