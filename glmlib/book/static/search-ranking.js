// Ranks the book's sections for a query. Sphinx's language_data.js gives the stemmer.
function makeSearch(sections) {
  const WEIGHTS = { opening: 1.5, section: 1, optional: 0.8, listing: 0.5, minor: 0.3 };
  const FIELDS = { title: 3, terms: 2, page: 1, above: 0.5, text: 1, code: 0.3 };
  const IDLE = new Set([...stopwords, ..."how what which why when do does i my should can vs".split(" ")]);
  const MOST_WORDS = 40;
  const MOST_WORDINGS = 4;
  const REWORDED = 1.5; // the book's own words are the surer guide
  const REREAD = 50;

  const stemmer = new Stemmer();
  const stems = new Map();
  const tokenize = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  function processTerm(word) {
    if (!stems.has(word)) {
      const plain = word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
      const british = plain.replace(/(?<=...[iy])z(?=e|ation|ing)/, "s");
      stems.set(word, IDLE.has(plain) ? null : stemmer.stemWord(british));
    }
    return stems.get(word);
  }
  const stemsOf = (text) => tokenize(text).map(processTerm).filter(Boolean);

  const index = new MiniSearch({ fields: Object.keys(FIELDS), tokenize, processTerm });
  index.addAll(sections.map((section, id) => ({ ...section, id })));
  const known = new Set(stems.values());

  // The library judges a word's rarity in each field, and so takes "data" to be a
  // telling word in a heading. This weighs it by its rarity in the whole book too.
  function rarity(term) {
    const uses = index.search(term, { processTerm: (stem) => stem }).length;
    return Math.log(1 + sections.length / (uses + 10));
  }

  // A heading's "…" stands for the reader's own names.
  const flatten = (text) => text.toLowerCase().replace(/['"‘’“”`]/g, "").replace(/\s+/g, " ");
  function quotedLength(query, message) {
    let from = 0;
    for (const part of flatten(message).split("…")) {
      const at = query.indexOf(part, from);
      if (at < 0) return 0;
      from = at + part.length;
    }
    return message.length;
  }
  function cures(query) {
    const flat = flatten(query);
    const fit = (section) => Math.max(0, ...(section.messages ?? []).map((x) => quotedLength(flat, x)));
    return sections.filter(fit).sort((a, b) => fit(b) - fit(a));
  }

  // The query as typed, and with each reader's phrase put into the book's words.
  function wordings(query) {
    // A traceback's last words say the most.
    const words = tokenize(query).filter(processTerm).slice(-MOST_WORDS);
    const asked = words.map(processTerm);
    const others = BOOK_WORDS.flatMap(([phrases, ours]) =>
      phrases.split(", ").flatMap((phrase) => {
        const wanted = stemsOf(phrase);
        const at = asked.findIndex((_, from) => wanted.every((stem, n) => asked[from + n] === stem));
        return at < 0 ? [] : [words.toSpliced(at, wanted.length, ours).join(" ")];
      }),
    );
    return [words.join(" "), ...others.slice(0, MOST_WORDINGS)];
  }

  // The index does not know the words' order, so the best hits are read for it.
  function phraseBonus(section, asked) {
    const pairs = asked.slice(1).map((stem, at) => ` ${asked[at]} ${stem} `);
    const text = ` ${stemsOf(`${section.title} ${section.text}`).join(" ")} `;
    return 1 + pairs.filter((pair) => text.includes(pair)).length / (2 * pairs.length || 1);
  }

  function ranked(query) {
    const totals = new Map();
    for (const [number, wording] of wordings(query).entries()) {
      const asked = stemsOf(wording);
      const hits = index.search(wording, {
        boost: FIELDS,
        boostTerm: rarity,
        boostDocument: (id) => WEIGHTS[sections[id].kind],
        prefix: (term) => term.length > 3,
        // Only a word that the book never uses can be a misspelling.
        fuzzy: (term) => (term.length > 4 && !known.has(term) ? 0.2 : 0),
      });
      for (const hit of hits.slice(0, REREAD)) hit.score *= phraseBonus(sections[hit.id], asked);
      const best = Math.max(...hits.map((hit) => hit.score));
      for (const { id, score, terms } of hits) {
        const total = totals.get(id) ?? { id, score: 0, terms: [] };
        total.score += (score / best) * (number ? REWORDED : 1);
        total.terms.push(...terms);
        totals.set(id, total);
      }
    }
    return [...totals.values()].sort((a, b) => b.score - a.score);
  }

  function search(query) {
    const first = cures(query).map((section) => ({ section, terms: [] }));
    const rest = ranked(query).map(({ id, terms }) => ({ section: sections[id], terms }));
    return [...first, ...rest.filter((hit) => !first.some((x) => x.section === hit.section))];
  }
  return { search, stemOf: processTerm };
}
