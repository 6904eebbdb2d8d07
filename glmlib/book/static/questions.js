// Shows the verdict that the build wrote for the chosen answer to a quick question.
study.markQuestion = (question, onAnswer) => {
  const status = question.querySelector("[role=status]");
  const mark = () => {
    const chosen = question.querySelector("input:checked");
    status.textContent = chosen ? chosen.dataset.verdict : status.dataset.unanswered;
    const right = status.classList.toggle("right", status.textContent.startsWith("Right."));
    return chosen && [chosen.value, right];
  };
  const check = () => {
    const answer = mark();
    if (answer) onAnswer(...answer);
  };
  question.querySelector(".marking button").addEventListener("click", check);
  for (const choice of question.querySelectorAll("input")) {
    choice.addEventListener("keydown", (event) => event.key === "Enter" && check());
    // Not marked at once, because the arrow keys choose each answer that they pass.
    choice.addEventListener("change", () => (status.textContent = ""));
  }
  return function show(letter) {
    for (const choice of question.querySelectorAll("input")) {
      choice.checked = choice.value === letter;
    }
    if (!mark()) status.textContent = "";
  };
};

for (const question of document.querySelectorAll(".quick-question")) {
  const { label } = question.dataset;
  const show = study.markQuestion(question, (...answer) => study.record.answer(label, ...answer));
  study.record.watchAnswer(label, show);
}
