// The buttons and the keys.

const SCROLL_PIXELS = 40;

const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const stepBox = /** @type {HTMLInputElement} */ (byId("number"));
const help = /** @type {HTMLDialogElement} */ (byId("help"));

/** @param {Page} page */
function showControls(page) {
  const { run, index } = page.leader;
  const number = run.outline[index].number;
  Object.assign(slider, { max: run.last, value: index });
  slider.setAttribute("aria-valuetext", `step ${number}`);
  Object.assign(stepBox, { min: run.outline[0].number, max: run.outline[run.last].number, value: number });
  setState(byId("fault-back"), "disabled", page.leader.fault(-1) < 0);
  setState(byId("fault-forward"), "disabled", page.leader.fault(1) < 0);
  byId("copy").textContent = "Copy link";
}

/**
 * The arrow keys that scroll: those of a pane with the focus, if it can scroll that way.
 * @param {KeyboardEvent} event @param {Page} page
 */
function onScrollKey(event, page) {
  const target = /** @type {Element} */ (event.target);
  const pane = target.closest?.(".scroll, .chains, input, select");
  const stack = page.leader.stack.pane;
  const distance = { ArrowUp: -SCROLL_PIXELS, ArrowDown: SCROLL_PIXELS, PageUp: -stack.clientHeight, PageDown: stack.clientHeight }[event.key];
  if (distance && !pane) {
    event.preventDefault();
    stack.scrollTop += distance;
  }
  return /^Arrow(Left|Right)$/.test(event.key) && pane?.matches(".chains") && pane.scrollWidth > pane.clientWidth;
}

/** @param {KeyboardEvent} event @param {Page} page */
function onKey(event, page) {
  if (event.ctrlKey || event.altKey || event.metaKey || help.open) return;
  if (event.target === stepBox) {
    if (event.key === "Escape") showControls(page);
    if (event.key === "Enter" || event.key === "Escape") stepBox.blur();
    return;
  }
  // Letters choose from the list of files.
  if (onScrollKey(event, page) || (event.target === byId("file") && event.key.length === 1)) return;
  const action = {
    arrowleft: () => byId(event.shiftKey ? "line-back" : "back").click(),
    arrowright: () => byId(event.shiftKey ? "line-forward" : "forward").click(),
    home: () => byId("first").click(),
    end: () => byId("last").click(),
    p: () => page.goToFault(-1),
    n: () => page.goToFault(1),
    w: () => page.choose(page.leader, (page.leader.walker + 1) % page.leader.run.walkers.length),
    i: () => page.swap(),
    r: () => page.toggleRegisters(),
    "?": () => help.showModal(),
  }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {Page} page */
function listenToSteps(page) {
  let isDragging = false;
  // One drag is one jump.
  slider.oninput = () => {
    if (isDragging) page.go(slider.valueAsNumber);
    else page.jump(slider.valueAsNumber);
    isDragging = true;
  };
  slider.onchange = () => (isDragging = false);
  stepBox.onchange = () => {
    if (stepBox.value) page.jump(page.leader.run.indexOf(stepBox.valueAsNumber));
    else showControls(page);
  };
  for (const [id, action] of Object.entries({
    first: () => page.jump(0),
    last: () => page.jump(page.leader.run.last),
    back: () => page.go(page.leader.index - 1),
    forward: () => page.go(page.leader.index + 1),
    "line-back": () => page.stepLine(-1),
    "line-forward": () => page.stepLine(1),
    "fault-back": () => page.goToFault(-1),
    "fault-forward": () => page.goToFault(1),
  })) byId(id).onclick = action;
}

/** @param {Page} page */
function listen(page) {
  const tabs = [...byId("tabs").querySelectorAll("button")];
  for (const tab of tabs)
    tab.onclick = () => {
      document.body.dataset.view = tab.value;
      for (const each of tabs) setState(each, "pressed", each === tab);
      page.source.open(page.source.file);
      page.leader.reveal();
    };
  listenToSteps(page);
  byId("copy").onclick = () => page.link.copy();
  byId("help-open").onclick = () => help.showModal();
  addEventListener("keydown", (event) => onKey(event, page));
  addEventListener("hashchange", () => page.link.follow());
  // A phone's keyboard resizes the window, while the step box is in use.
  addEventListener("resize", () => document.activeElement === stepBox || page.show(false));
}
