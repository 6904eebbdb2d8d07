// Gives each interactive figure its controls at once, so that the Tab key finds them,
// and replaces its still picture with the drawing when it nears the viewport.
(() => {
  const vegaAddress = new URL("vega.js", document.currentScript.src);
  const HEADER = 52; // pixels that the theme's bar covers
  const LOWEST_PANEL = 100;
  let vegaLoaded;

  // A script element, because a page opened from disk may neither fetch nor import.
  const loadVega = () =>
    (vegaLoaded ??= new Promise((onload, onerror) =>
      document.head.append(make("script", { src: vegaAddress, onload, onerror })),
    ).catch((error) => {
      vegaLoaded = undefined; // so that the next call tries again
      throw error;
    }));

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function makeSlider({ label, values, start }, id) {
    // After Back the browser would otherwise move the slider, and tell no one.
    const autocomplete = "off";
    const input = make("input", { type: "range", id, max: values.length - 1, autocomplete });
    const shown = make("span", { className: "interactive-value", ariaHidden: "true" });
    const moveTo = (position) => {
      input.value = position;
      input.ariaValueText = shown.textContent = values[position];
    };
    moveTo(start);
    input.addEventListener("input", () => moveTo(input.value));
    const parts = [make("label", { htmlFor: id }, label), input, shown];
    return { input, moveTo, parts };
  }

  function prepare(script, number) {
    const spec = JSON.parse(script.textContent);
    const holder = script.closest(".output");
    const still = holder.previousElementSibling;
    const image = still.querySelector("img") ?? still;
    const { controls } = spec.usermeta;
    const sliders = controls.map((c, place) => makeSlider(c, `slider-${number}-${place}`));
    const play = make("button", { type: "button" });
    const chart = make("div", { className: "interactive-chart" });
    const status = make("p", { className: "visually-hidden", role: "status" });
    const [first, ...others] = sliders.map((slider) => slider.parts);
    const parts = [...first, play, ...others.flat()];
    const panel = make("div", { className: "interactive-controls" }, ...parts);
    const figure = make("div", { className: "interactive" });
    still.classList.add("interactive-still");
    holder.replaceWith(figure);
    const retry = make("button", { type: "button" }, "Try again");
    const failure = make("p", { className: "interactive-failure", role: "alert", hidden: true });
    failure.append("The moving figure did not load, so this is a still picture. ", retry);
    figure.append(still, chart, failure, panel, status);

    let view;
    let playing = false;
    function update() {
      play.textContent = playing ? "Pause" : "Play";
      play.ariaLabel = `${play.textContent}: ${controls[0].label}`;
      if (!view) return;
      sliders.forEach(({ input }, place) => view.signal(`slider${place}`, +input.value));
      view.signal("playing", playing).runAsync().then(announce);
    }
    function announce() {
      if (!playing) status.textContent = view.signal("notes").join(". ");
    }
    function setPlaying(value) {
      playing = value;
      update();
    }
    update();
    play.addEventListener("click", () => setPlaying(!playing));
    sliders[0].input.addEventListener("input", () => (playing = false));
    panel.addEventListener("input", update);

    // Lowers the panels until they fit the screen together with their sliders.
    async function fit() {
      const narrow = figure.clientWidth < 600;
      let high = narrow ? 200 : 250;
      await view.signal("room", figure.clientWidth).signal("high", high).runAsync();
      const tooTall = () => figure.offsetHeight > document.documentElement.clientHeight - HEADER;
      while (narrow && high > LOWEST_PANEL && tooTall()) {
        await view.signal("high", (high -= 10)).runAsync();
      }
    }

    async function draw() {
      image.loading = "eager"; // once hidden it would never load, and print needs it
      delete spec.title; // the controls show the same values
      spec.signals.forEach((signal) => delete signal.bind);
      spec.signals = spec.signals.map((s) => (s.name === "high" ? { name: "high", value: 250 } : s));
      delete spec.$schema; // the bundle's Vega is newer, and would remark on it
      const options = { mode: "vega", renderer: "svg", actions: false, defaultStyle: false };
      ({ view } = await vegaEmbed(chart, spec, options));
      // Vega describes its container in general terms; the alt text is better.
      Object.assign(chart, { role: "img", ariaLabel: image.alt });
      chart.removeAttribute("aria-roledescription");
      chart.querySelector("svg").ariaHidden = "true";
      view.addSignalListener("slider0", (_, position) => {
        if (playing) sliders[0].moveTo(position);
      });
      figure.classList.add("interactive-drawn");
      await fit();
      let width = figure.clientWidth;
      new ResizeObserver(() => {
        if (!figure.clientWidth || figure.clientWidth === width) return;
        width = figure.clientWidth;
        requestAnimationFrame(fit); // a change of size may not be made from in here
      }).observe(figure);
      update();
    }

    let drawing;
    function showFailure(failed) {
      failure.hidden = !failed;
      for (const control of panel.querySelectorAll("input, button")) control.disabled = failed;
    }
    async function start() {
      try {
        await loadVega();
      } catch {
        sliders.forEach((slider, place) => slider.moveTo(controls[place].start));
        setPlaying(false);
        return showFailure(true);
      }
      const retried = document.activeElement === retry;
      showFailure(false);
      if (retried) sliders[0].input.focus();
      drawing ??= draw();
    }
    retry.addEventListener("click", start);
    const watch = (entries) => {
      if (entries.at(-1).isIntersecting) start();
      else if (playing) setPlaying(false);
    };
    new IntersectionObserver(watch, { rootMargin: "600px" }).observe(figure);
  }

  document.querySelectorAll("script.interactive-spec").forEach(prepare);
})();
