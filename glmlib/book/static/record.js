// The reader's record: answers and places, kept in this browser and nowhere else.
// docs/publishing.md gives its format.
study.root = new URL("..", document.currentScript.src);
study.record = (() => {
  const FORMAT = "glm-book-record";
  const VERSION = 1;
  const LONGEST = 200;
  const fromDisk = location.protocol === "file:";
  // Firefox gives each file on disk its own storage, so the pages share one file's.
  const mustShare = fromDisk && navigator.userAgent.includes("Firefox");
  // One host may serve several editions. A folder on disk may move, and keeps its record.
  const KEY = fromDisk ? FORMAT : `${FORMAT}:${study.root.pathname}`;

  const isObject = (value) => value?.constructor === Object;
  const TEXT = ["a short text", (x) => typeof x === "string" && x.length <= LONGEST];
  const FLAG = ["true or false", (x) => typeof x === "boolean"];
  const TIME = ["a time in milliseconds", (x) => Number.isSafeInteger(x) && x >= 0];
  const PARTS = {
    answers: [/^\d+\.[\w-]+$/, { given: TEXT, right: FLAG, missed: FLAG, at: TIME }],
    places: [/^[\w-]+\/[^:]+$/, { section: TEXT, title: TEXT, at: TIME }],
  };
  const empty = () => ({ format: FORMAT, version: VERSION, answers: {}, places: {} });

  // Gives a record with only the known fields, or throws an error that names the cause.
  function parse(text) {
    let found;
    try {
      found = JSON.parse(text);
    } catch {
      throw new Error("it is not complete JSON");
    }
    if (found?.format !== FORMAT) throw new Error("it is not a record of this book");
    if (!Number.isInteger(found.version)) throw new Error("it has no format version");
    if (found.version !== VERSION) {
      throw new Error(`it has format version ${found.version}, and this site reads ${VERSION}`);
    }
    const record = empty();
    for (const [part, [names, fields]] of Object.entries(PARTS)) {
      if (!isObject(found[part])) throw new Error(`it has no table of ${part}`);
      for (const [name, entry] of Object.entries(found[part])) {
        const quoted = `“${name.slice(0, 60)}”`;
        if (!names.test(name)) throw new Error(`${quoted} cannot be one of its ${part}`);
        record[part][name] = {};
        for (const [field, [kind, fits]] of Object.entries(fields)) {
          if (!fits(entry?.[field])) throw new Error(`“${field}” of ${quoted} is not ${kind}`);
          record[part][name][field] = entry[field];
        }
      }
    }
    return record;
  }

  let current = empty();
  let trouble = "";
  let unreadable = null; // a stored text that is not understood, and is never written over
  let shared; // the window of record.html, once it has sent what it holds
  const early = []; // the changes made until then
  const watchers = [];
  const tell = () => watchers.forEach((watcher) => watcher(current));

  function adopt(text) {
    try {
      current = text === null ? empty() : parse(text);
      [trouble, unreadable] = ["", null];
    } catch (error) {
      trouble = `The stored record cannot be read, because ${error.message}.`;
      unreadable = text;
    }
  }

  function withStorage(use) {
    try {
            if (!(localStorage instanceof Storage)) throw new Error("the stand-in of layout.html");
      use(localStorage);
    } catch {
      trouble = "This browser's storage is blocked or full.";
    }
  }

  // After a failed save the page's own copy is the better one.
  function reload() {
    if (!trouble || unreadable !== null) withStorage((storage) => adopt(storage.getItem(KEY)));
  }

  function save() {
    if (unreadable === null) {
      trouble = "";
      const text = JSON.stringify(current);
      withStorage((storage) => storage.setItem(KEY, text));
      shared?.postMessage(text, "*");
    }
    tell();
  }

  function change(edit) {
    reload(); // another tab may have written
    edit(current);
    if (mustShare && !shared) early.push(edit);
    save();
  }

  function refresh() {
    reload();
    tell();
  }

  if (mustShare) {
    const src = new URL("_static/record.html", study.root);
    const frame = Object.assign(document.createElement("iframe"), { src, hidden: true });
    addEventListener("message", ({ source, data }) => {
      if (source !== frame.contentWindow) return;
      shared = source;
      if (data !== null) withStorage((storage) => storage.setItem(KEY, data));
      early.splice(0).forEach(change);
      refresh();
    });
    document.body.append(frame);
  }

  reload();
  addEventListener("storage", refresh);
  addEventListener("pageshow", refresh); // Back may bring a page out of the browser's cache

  return {
    trouble: () => trouble,
    export: () => unreadable ?? JSON.stringify(current, null, 1),
    watch(watcher) {
      watchers.push(watcher);
      watcher(current);
    },
    // Calls back only when this answer changes, so that unfinished typing is left alone.
    watchAnswer(label, show) {
      let shown = "";
      this.watch(({ answers }) => {
        const given = answers[label]?.given ?? "";
        if (given !== shown) show((shown = given));
      });
    },
    // A miss stays until the question is answered at the first try on the review page.
    answer: (label, given, right, learnt = false) =>
      change(({ answers }) => {
        const missed = !learnt && (!right || Boolean(answers[label]?.missed));
        answers[label] = { given: given.slice(0, LONGEST), right, missed, at: Date.now() };
      }),
    reach: (page, section, title) =>
      change(({ places }) => {
        const [id, words] = [section, title].map((text) => text.slice(0, LONGEST));
        places[page] = { section: id, title: words, at: Date.now() };
      }),
    // Adds to the record. Where both have an entry, the later one is kept.
    import(text) {
      const other = parse(text);
      change((record) => {
        for (const part of Object.keys(PARTS)) {
          for (const [name, entry] of Object.entries(other[part])) {
            if (entry.at > (record[part][name]?.at ?? -1)) record[part][name] = entry;
          }
        }
      });
      return Object.keys(other.answers).length;
    },
    clear() {
      adopt(null);
      save();
    },
  };
})();
