// Shows the guide's next question, and the outcomes of the answers given so far.
(() => {
  const guide = document.querySelector(".guide");
  function update() {
    for (const part of guide.querySelectorAll(".follows")) part.hidden = true;
    // In the page's order, so that a question is shown before its answer is read.
    for (const choice of guide.querySelectorAll("input:checked")) {
      if (!choice.closest("[hidden]")) guide.querySelector(`.${choice.value}`).hidden = false;
    }
    const names = [...guide.querySelectorAll(".outcome:not([hidden]) > p:first-child a")];
    guide.querySelector(".guide-status").textContent = names.length
      ? `Start from: ${names.map((link) => link.textContent).join("; ")}.`
      : "";
  }
  guide.addEventListener("change", update);
  addEventListener("pageshow", update); // after Back, the browser restores the answers
  update();
  guide.classList.add("ready");
})();
