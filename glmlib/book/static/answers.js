// Marks the answer boxes as glmlib.feedback.verdict does. A test holds the two together.
(() => {
  const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
  const GROUPED = /^[+-]?[1-9]\d{0,2}([, ])\d{3}(\1\d{3})*(\.\d*)?$/;
  const COMMA = "a comma can be read in two ways. Use a point for decimals, as in 1234.5.";
  const PERCENT =
    "leave out the percent sign. Give 25% as 25 if the exercise asks for a " +
    "percentage or percentage points, and otherwise as 0.25.";

  function matches(entry, given) {
    if (typeof given === "string") return given === entry.value.toLowerCase();
    return Math.abs(given - entry.value) <= entry.within * (1 + 1e-9);
  }

  function mark(entry, given) {
    if (matches(entry, given)) return "right.";
    const mistake = entry.mistakes?.find((each) => matches({ ...entry, ...each }, given));
    return `not yet. ${(mistake ?? entry).hint}`;
  }

  function markNumber(entry, typed) {
    const text = typed
      .replace(/[\u2010-\u2015\u2212]/g, "-")
      .replace(/\s+/g, " ")
      .replace(/ ?([e+-]) ?/g, "$1");
    if (NUMBER.test(text)) return mark(entry, Number(text));
    if (GROUPED.test(text)) {
      const asThousands = mark(entry, Number(text.replace(/[, ]/g, "")));
      // In much of the world 1,466 is about one and a half.
      const decimal = text.replace(",", ".");
      const differs = NUMBER.test(decimal) && mark(entry, Number(decimal)) !== asThousands;
      return differs && asThousands !== "right." ? COMMA : asThousands;
    }
    if (text.includes("%")) return PERCENT;
    if (/^[+-]?[\d. ]*,[\d.,e+-]+$/.test(text)) return COMMA;
    return "the answer should be one number, such as 0.25, -1.5 or 2e-3.";
  }

  function verdict(entry, typed) {
    const text = typed.trim().toLowerCase();
    if (!text) return "not answered yet.";
    if (typeof entry.value !== "string") return markNumber(entry, text);
    return mark(entry, text.replace(/^["'“‘(\s]+|["'”’).\s]+$/g, ""));
  }

  for (const box of document.querySelectorAll(".answer-box")) {
    const input = box.querySelector("input");
    const status = box.querySelector("[role=status]");
    const check = () => {
      const said = verdict(JSON.parse(box.dataset.key), input.value);
      status.textContent = `Exercise ${box.dataset.exercise}: ${said}`;
      status.classList.toggle("right", said === "right.");
    };
    box.querySelector("button").addEventListener("click", check);
    input.addEventListener("keydown", (event) => event.key === "Enter" && check());
    input.addEventListener("input", () => (status.textContent = ""));
  }
})();
