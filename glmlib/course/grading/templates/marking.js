"use strict";
// Marks are kept in localStorage, one item each, so that two tabs can work at once.
const { assignment, course, version } = document.body.dataset;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const rosterOrder = all("article");
const unstored = new Map(); // for a browser whose storage is full or turned off
let current = null;

const storageKey = (name) => `glmlib ${version} ${course} ${assignment} ${name}`;

function recall(name) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(storageKey(name)));
  } catch {
    return null;
  }
}

function remember(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

function storedNames() {
  const names = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(storageKey(""))) names.add(key.slice(storageKey("").length));
    }
  } catch {
    // There is no storage, so every mark is in `unstored`.
  }
  return [...names];
}

const sectionOf = (article) => article.closest("section");
const formOf = (article) => sectionOf(article).querySelector("form");
const mostOf = (article) => Number(sectionOf(article).dataset.most);
const nameOf = (article) => `${sectionOf(article).dataset.part} ${article.dataset.basis}`;
const inShare = () => all("section:not([hidden]) article:not([hidden])");
const isTyping = (element) => element.matches("textarea, input:not([type=checkbox])");

// This browser's mark, unless grade has seen it: then its result is the later word.
function markOf(article) {
  const merged = JSON.parse(article.dataset.merged);
  const own = recall(nameOf(article));
  const seen = own && merged.replaces.includes(`${recall("browser")} ${own.time} ${nameOf(article)}`);
  return own && !seen ? own : merged;
}

function isValid(points, article) {
  const value = Number(String(points ?? "").replace(",", "."));
  return value >= 0 && value <= mostOf(article);
}

function isMarked(article) {
  const { points } = markOf(article);
  return points !== null && isValid(points, article);
}

function showMark(article) {
  const { points } = markOf(article);
  const fault = isValid(points, article) ? "" : ", which is not possible";
  const badge = article.querySelector(".mark");
  badge.textContent = points === null ? "Not marked" : `${points} of ${mostOf(article)}${fault}`;
  badge.classList.toggle("warning", Boolean(fault));
  article.classList.toggle("marked", isMarked(article));
}

function showProgress(note = "") {
  const share = inShare();
  const done = share.filter((article) => article.classList.contains("marked")).length;
  const unsaved = recall("unsaved") ? " Some marks are not yet saved to a file." : "";
  const risk = unstored.size ? " This browser cannot keep them: save before you leave." : "";
  byId("progress").textContent = `${done} of ${share.length} marked.${unsaved}${risk} ${note}`;
}

// Each question's form serves its chosen answer, which is at first the top one.
function fillForm(article) {
  const form = formOf(article);
  const mark = markOf(article);
  form.answer = article;
  form.querySelector(".whose").replaceChildren(
    ...all("h3 .name, h3 .alias", article).map((label) => label.cloneNode(true)),
  );
  all(".item input", form).forEach((box, item) => (box.checked = mark.ticks.includes(item)));
  form.points.value = mark.points ?? "";
  form.comment.value = mark.comment;
}

function choose(article, scroll = true) {
  if (!article) return;
  current?.classList.remove("current");
  current = article;
  article.classList.add("current");
  fillForm(article);
  remember("place", nameOf(article));
  if (scroll) {
    article.focus({ preventScroll: true });
    // Answers are laid out only as they near the screen, which moves those below them.
    const settle = (frames) => {
      if (article !== current) return;
      article.scrollIntoView();
      if (frames) requestAnimationFrame(() => settle(frames - 1));
    };
    settle(5);
  }
}

function record(form) {
  const article = form.answer;
  remember(nameOf(article), {
    student: article.dataset.student,
    part: sectionOf(article).dataset.part,
    basis: article.dataset.basis,
    points: form.points.value.trim() || null,
    ticks: all(".item input", form).flatMap((box, item) => (box.checked ? [item] : [])),
    comment: form.comment.value,
    replaces: JSON.parse(article.dataset.merged).replaces,
    marker: byId("marker").value.trim(),
    time: Math.max(Date.now(), (recall(nameOf(article))?.time ?? 0) + 1),
  });
  remember("unsaved", true);
  showMark(article);
  showProgress();
}

function addUpTicks(form) {
  const ticked = all(".item input:checked", form).map((box) => Number(box.value));
  form.points.value = Number(ticked.reduce((sum, points) => sum + points, 0).toFixed(6));
}

function giveAll(full, points) {
  const form = formOf(current);
  all(".item input", form).forEach((box) => (box.checked = full));
  form.points.value = points;
  record(form);
}

function save() {
  const marker = byId("marker").value.trim();
  if (!marker) {
    byId("marker").focus();
    return showProgress("Type your name, and save again.");
  }
  // All of this browser's marks, even for answers that are no longer on the page.
  const marks = storedNames()
    .map(recall)
    .filter((item) => item?.basis)
    .map((mark) => ({ ...mark, marker: mark.marker || marker }));
  const saved = { version: Number(version), assignment, browser: recall("browser"), marks };
  // Each save has a name of its own, so that none is copied over another.
  const time = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
  const link = document.createElement("a");
  link.download = `${assignment}_marks_${marker.replace(/[^\p{L}\d]+/gu, "_")}_${time}.json`;
  link.href = URL.createObjectURL(new Blob([JSON.stringify(saved, null, 1)]));
  link.click();
  remember("unsaved", false);
  showProgress(`Saved ${link.download}.`);
}

function move(step, wanted = () => true) {
  const share = step > 0 ? inShare() : inShare().reverse();
  choose(share.slice(share.indexOf(current) + 1).find(wanted));
}

function applySettings() {
  const anonymous = byId("anonymous").checked;
  const slices = Math.max(1, Math.floor(byId("slices").value));
  const slice = Math.min(slices, Math.max(1, Math.floor(byId("slice").value)));
  const skipped = all("#share [type=checkbox]:not(:checked)").map((box) => box.value);
  remember("settings", { marker: byId("marker").value, anonymous, slice, slices, skipped });
  if (anonymous !== document.body.classList.contains("anonymous")) {
    // The roster's order would give the names away.
    const byStamp = (a, b) => a.dataset.stamp.localeCompare(b.dataset.stamp);
    const order = anonymous ? [...rosterOrder].sort(byStamp) : rosterOrder;
    order.forEach((article) => article.parentNode.append(article));
    document.body.classList.toggle("anonymous", anonymous);
  }
  // By place on the roster, so that a late file moves nobody to another marker.
  for (const article of rosterOrder) {
    article.hidden = article.dataset.place % slices !== slice - 1;
  }
  for (const section of all("section")) {
    const first = section.querySelector("article:not([hidden])");
    section.hidden = !first || skipped.includes(section.dataset.part);
    if (first) fillForm(first);
  }
  const share = inShare();
  current?.classList.remove("current");
  current = share.includes(current) ? current : null;
  choose(current ?? share[0], false);
  showProgress();
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  u: () => move(1, (article) => !isMarked(article)),
  f: () => giveAll(true, mostOf(current)),
  0: () => giveAll(false, 0),
  x: () => giveAll(false, ""),
  p: () => formOf(current).points.select(),
  c: () => formOf(current).comment.focus(),
  s: save,
};

document.addEventListener("keydown", (event) => {
  if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isTyping(event.target)) {
    const done = event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"));
    if (done) {
      event.preventDefault();
      current.focus({ preventScroll: true });
    }
    return;
  }
  const box = /^[1-9]$/.test(event.key) && all(".item input", formOf(current))[event.key - 1];
  const action = box ? () => box.click() : KEYS[event.key];
  if (action) {
    event.preventDefault();
    // Never mark an answer that has been scrolled out of sight.
    const { top, bottom } = current.getBoundingClientRect();
    const inSight = bottom > 0 && top < innerHeight;
    if (inSight || "jkus".includes(event.key)) action();
    else choose(current);
  }
});

for (const form of all("form")) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("focusin", () => form.answer === current || choose(form.answer, false));
  form.addEventListener("input", ({ target }) => {
    if (target.type === "checkbox") addUpTicks(form);
    record(form);
  });
}
document.addEventListener("click", ({ target }) => choose(target.closest("article"), false));
all("#share, nav").forEach((each) => each.addEventListener("input", applySettings));
byId("save").addEventListener("click", save);
addEventListener("storage", () => {
  rosterOrder.forEach(showMark);
  all("form").forEach((form) => form.answer && fillForm(form.answer));
  showProgress();
});
addEventListener("beforeunload", (event) => {
  if (unstored.size && recall("unsaved")) event.preventDefault();
});

if (!recall("browser")) remember("browser", crypto.getRandomValues(new Uint32Array(2)).join("-"));
const settings = recall("settings");
if (settings) {
  for (const id of ["marker", "slice", "slices"]) byId(id).value = settings[id];
  byId("anonymous").checked = settings.anonymous;
  all("#share [type=checkbox]").forEach((box) => (box.checked = !settings.skipped.includes(box.value)));
}
history.scrollRestoration = "manual";
const place = recall("place");
rosterOrder.forEach(showMark);
applySettings();
const resumed = inShare().find((article) => nameOf(article) === place);
if (resumed !== current) choose(resumed);
