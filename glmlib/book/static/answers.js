// Marks the answer boxes by the rules in exercises/typed_answers.toml. The functions are
// those of typed_answers.py, and a test holds the two together.
(() => {
  const { rules, record } = study;
  const { says } = rules;

  const rewrite = (text, steps) =>
    steps.reduce((now, [pattern, by]) => now.replace(new RegExp(pattern, "g"), by), text);
  const tidy = (typed) =>
    rewrite(rewrite(typed, rules.raw).normalize("NFKC").toLowerCase(), rules.tidy);
  const agree = (given, value, within) => Math.abs(given - value) <= within * (1 + 1e-9);
  const notYet = (entry) => `${says.wrong} ${entry.hint}`;
  const plainDigits = (digits) =>
    rules.notations
      .filter((each) => digits.match(each.digits))
      .map((each) => rewrite(digits, each.to_plain));

  function readings(typed, inPercent) {
    const parts = rewrite(tidy(typed), rules.number).match(rules.form);
    if (!parts) return [];
    const [, sign, top, exponent = "", bottom = "1", percent] = parts;
    const scale = percent && !inPercent ? 100 : 1;
    const divisors = plainDigits(bottom).map(Number).filter(Boolean);
    return plainDigits(top).flatMap((above) =>
      divisors.map((below) => Number(sign + above + exponent) / below / scale),
    );
  }

  const isRounded = (given, { value }) => [2, 3].some((n) => isRounding(given, value, n));
  const isNear = (given, { value, within }) =>
    (given * value > 0 || value === 0) && agree(given, value, within);

  function isRounding(given, value, digits) {
    if (!value || given !== Number(given.toPrecision(digits))) return false;
    const lastPlace = 10 ** (Math.floor(Math.log10(Math.abs(value))) - digits + 1);
    return agree(given, value, lastPlace / 2);
  }

  function markNumbers(entry, numbers) {
    const { mistakes = [] } = entry;
    const possible = numbers.filter((x) => entry.kind !== "proportion" || (0 <= x && x <= 1));
    if (possible.some((x) => agree(x, entry.value, entry.within))) return says.right;
    const known = mistakes.map((each) => each.value);
    if (possible.some((x) => isRounding(x, entry.value, 2) && !known.includes(x))) return says.close;
    for (const fits of [isNear, isRounded]) {
      const mistake = mistakes.find((each) => numbers.some((x) => fits(x, { ...entry, ...each })));
      if (mistake) return notYet(mistake);
    }
    return possible.length ? notYet(entry) : says.impossible;
  }

  function markWord(entry, typed) {
    const spelling = (word) => rewrite(tidy(word), rules.word);
    const matches = ({ value }) => spelling(typed) === spelling(value);
    return matches(entry) ? says.right : notYet(entry.mistakes?.find(matches) ?? entry);
  }

  study.markText = (entry, typed) => {
    if (/^[ \t\n]*$/.test(typed)) return says.blank;
    if (typeof entry.value === "string") return markWord(entry, typed);
    const numbers = readings(typed, entry.kind === "percentage");
    return numbers.length ? markNumbers(entry, numbers) : says.unreadable;
  };

  for (const box of document.querySelectorAll(".answer-box")) {
    const label = box.dataset.exercise;
    const input = box.querySelector("input");
    const status = box.querySelector("[role=status]");
    const mark = () => {
      const said = study.markText(JSON.parse(box.dataset.key), input.value);
      status.textContent = `Exercise ${label}: ${said}`;
      status.classList.toggle("right", said === says.right);
      return said;
    };
    const check = () => {
      const said = mark();
      if (said !== says.blank) record.answer(label, input.value, said === says.right);
    };
    box.querySelector("button").addEventListener("click", check);
    input.addEventListener("keydown", (event) => event.key === "Enter" && check());
    input.addEventListener("input", () => (status.textContent = ""));
    record.watchAnswer(label, (given) => {
      input.value = given;
      status.textContent = "";
      if (given) mark();
    });
  }
})();
