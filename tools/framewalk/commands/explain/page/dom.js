// Building the page. Names and source only ever become text nodes, never markup.

/** @param {string} id */
const byId = (id) => document.getElementById(id);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} [classes] @param {...(Node | string)} children
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/** @template {Element} Made @param {string} role @param {Made} made */
function withRole(role, made) {
  made.setAttribute("role", role);
  return made;
}

/** @param {Element} target @param {string} name @param {boolean} state */
function setState(target, name, state) {
  target.setAttribute(`aria-${name}`, String(state));
}

/**
 * A row of cells, each given as its class and its contents.
 * @param {string} classes @param {Record<string, Node | string | (Node | string)[]>} cells
 */
function tableRow(classes, cells) {
  const made = Object.entries(cells).map(([name, contents]) =>
    withRole("cell", element("span", name, ...[contents].flat())));
  return withRole("row", element("div", classes, ...made));
}

/**
 * Gives `parent` one child for each item. A child whose key is still wanted is kept, not built again.
 * @param {Element} parent @param {Item[]} items
 */
function update(parent, items) {
  const wanted = new Set(items.map(({ key }) => key));
  for (const child of [...parent.children])
    if (!wanted.has(child.key)) child.remove();
  let next = parent.firstElementChild;
  const dropNext = () => {
    const dropped = next;
    next = next.nextElementSibling;
    dropped.remove();
  };
  for (const { key, build } of items) {
    // Keys may repeat. One that is in the way of the child that fits has moved, or gone.
    if (next?.key !== key && next?.nextElementSibling?.key === key) dropNext();
    if (next?.key === key) next = next.nextElementSibling;
    else parent.insertBefore(Object.assign(build(), { key }), next);
  }
  while (next) dropNext();
}

/**
 * Scrolls a pane as little as will show `child`, with some of its neighbours.
 * @param {Element} pane @param {Element | undefined} child @param {number} rowsAround
 */
function reveal(pane, child, rowsAround) {
  if (!(child instanceof HTMLElement)) return;
  const room = Math.max(0, pane.clientHeight - child.offsetHeight);
  const margin = Math.min(rowsAround * child.offsetHeight, room / 2);
  const lowest = child.offsetTop + child.offsetHeight + margin - pane.clientHeight;
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, lowest), child.offsetTop - margin);
}

/**
 * Moves the mark of the current line or instruction.
 * @param {Element} pane @param {Element | undefined} child
 */
function markCurrent(pane, child) {
  pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
  child?.setAttribute("aria-current", "step");
}

function changeMark() {
  const mark = withRole("img", element("span", "", "●"));
  mark.setAttribute("aria-label", "just changed");
  return mark;
}
