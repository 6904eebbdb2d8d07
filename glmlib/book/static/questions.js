// Shows the verdict that the build wrote for the chosen answer to a quick question.
for (const question of document.querySelectorAll(".quick-question")) {
  const status = question.querySelector("[role=status]");
  const check = () => {
    const chosen = question.querySelector("input:checked");
    status.textContent = chosen ? chosen.dataset.verdict : status.dataset.unanswered;
    status.classList.toggle("right", status.textContent.startsWith("Right."));
  };
  question.querySelector(".marking button").addEventListener("click", check);
  for (const choice of question.querySelectorAll("input")) {
    choice.addEventListener("keydown", (event) => event.key === "Enter" && check());
    // Not marked at once, because the arrow keys choose each answer that they pass.
    choice.addEventListener("change", () => (status.textContent = ""));
  }
}
