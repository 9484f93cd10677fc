// Building the page. Names and source only ever become text nodes, never markup.

const byId = (id) => document.getElementById(id);

function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

function withRole(role, made) {
  made.setAttribute("role", role);
  return made;
}

// A row of cells, each given as its class and its contents.
function tableRow(classes, cells) {
  const made = Object.entries(cells).map(([name, contents]) =>
    withRole("cell", element("span", name, ...[contents].flat())));
  return withRole("row", element("div", classes, ...made));
}

// Gives `parent` one child for each item. A child whose key is still wanted is kept, not built again.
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

// Scrolls a pane as little as will show `child`, with some of its neighbours.
function reveal(pane, child, rowsAround) {
  const margin = Math.min(rowsAround * child.offsetHeight, (pane.clientHeight - child.offsetHeight) / 2);
  const lowest = child.offsetTop + child.offsetHeight + margin - pane.clientHeight;
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, lowest), child.offsetTop - margin);
}

// Moves the mark of the current line or instruction.
function markCurrent(pane, child) {
  pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
  child?.setAttribute("aria-current", "step");
}
