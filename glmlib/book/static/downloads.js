// Opened from disk, a browser shows a notebook's JSON and will not save or fetch it.
// It will run a script, so the build leaves a copy of each source in that form.
document.querySelector("a.btn-download-source-button")?.addEventListener("click", (event) => {
  const link = event.currentTarget;
  link.download = decodeURIComponent(link.pathname.split("/").pop());
  if (location.protocol !== "file:") return;
  event.preventDefault();
  window.saveSource = (text) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
  };
  document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
});
