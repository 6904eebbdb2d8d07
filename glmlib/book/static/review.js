// The review page: missed questions, progress by chapter, and the record's controls.
(() => {
  const { record, chapters, make, address, countRight } = study;
  const part = (name) => document.getElementById(`review-${name}`);

  // Scripts, because a page opened from disk may not fetch. Each fills study.questions.
  const loads = {};
  study.questions = {};
  const loadQuestions = ({ page }) =>
    (loads[page] ??= new Promise((onload, onerror) => {
      const src = new URL(`_static/questions/${page}.js`, study.root);
      document.head.append(make("script", { src, onload, onerror }));
    }));

  async function ask(holder, chapter, label) {
    const href = address(chapter, `question-${label.replace(".", "-")}`);
    const source = make("p", {}, "From ", make("a", { href }, chapter.title));
    holder.append(source);
    await loadQuestions(chapter).catch(() => {});
    if (!study.questions[label]) return source.append(". The question did not load.");
    // The build's own HTML. Nothing from the record is ever read as HTML.
    const { content } = make("template", { innerHTML: study.questions[label] });
    for (const name of ["href", "src"]) {
      for (const each of content.querySelectorAll(`[${name}]`)) {
        each.setAttribute(name, new URL(each.getAttribute(name), href));
      }
    }
    const question = content.firstElementChild;
    holder.append(question);
    watchWidths(question);
    let firstTry = true;
    study.markQuestion(question, (letter, right) => {
      firstTry &&= right;
      record.answer(label, letter, right, firstTry);
    });
  }

  // A question stays in view once it is answered, so that its reason can be read.
  const holders = new Map(chapters.flatMap((each) => each.questions.map((x) => [x, make("div")])));
  part("questions").append(...holders.values());
  record.watch(({ answers }) => {
    let due = 0;
    for (const chapter of chapters) {
      for (const label of chapter.questions) {
        const holder = holders.get(label);
        if (!answers[label]) holder.replaceChildren();
        if (!answers[label]?.missed) continue;
        due += 1;
        if (!holder.firstChild) ask(holder, chapter, label);
      }
    }
    part("due").textContent = `${due || "No"} question${due === 1 ? "" : "s"} to review.`;
  });

  record.watch(({ answers, places }) => {
    const score = (labels) => make("td", {}, `${countRight(labels, answers)} of ${labels.length}`);
    const rows = chapters.map((chapter) => {
      const link = make("a", { href: address(chapter, places[chapter.page]?.section) });
      link.append(chapter.title);
      const name = make("th", { scope: "row" }, link);
      return make("tr", {}, name, score(chapter.questions), score(chapter.exercises));
    });
    part("progress").replaceChildren(...rows);
    const trouble = record.trouble();
    part("trouble").textContent = trouble && `${trouble} New answers last until you leave a page.`;
  });

  const say = (message) => (part("status").textContent = message);
  part("export").addEventListener("click", () => {
    const href = `data:application/json;charset=utf-8,${encodeURIComponent(record.export())}`;
    make("a", { href, download: "glm-book-record.json" }).click();
  });
  part("import").addEventListener("click", () => part("file").click());
  part("file").addEventListener("change", async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    try {
      if (file.size > 1e6) throw new Error("it is over 1 MB, which no record is");
      const count = record.import(await file.text());
      say(`Imported ${count} answer${count === 1 ? "" : "s"} from ${file.name}.`);
    } catch (error) {
      say(`${file.name} was not imported, because ${error.message}. Your record is unchanged.`);
    }
    target.value = ""; // or choosing the same file again would do nothing
  });
  part("clear").addEventListener("click", () => {
    if (!confirm("Clear all your answers and places? This cannot be undone.")) return;
    record.clear();
    say("Your record is cleared.");
  });
})();
