const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const steps = data.trace.steps;
const isMatrix = data.table.heads.length > 0;
const [ACROSS, DOWN, MARGIN, MILLISECONDS_A_STEP] = [13, 26, 12, 250];
let current = 0;
let timer = null;

function add(parent, tag, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text ?? "";
  return element;
}

function addShape(tag, attributes) {
  const shape = byId("tree").appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

// Returns each row's cells, its name first.
function buildTable() {
  const addRow = (section, name, cells) => {
    const row = add(section, "tr");
    return [add(row, "th", name), ...cells.map((cell) => add(row, "td", cell))];
  };
  const heads = isMatrix ? [addRow(add(byId("table"), "thead"), "", data.table.heads)] : [];
  const body = add(byId("table"), "tbody");
  return heads.concat(data.table.rows.map(([name, cells]) => addRow(body, name, cells)));
}

// Leaves stand side by side, and a parent stands over the middle of its children.
function buildTree() {
  const path = [];
  let leaves = 0;
  const nodes = steps.map((step, index) => {
    path[step.depth] = index;
    const isLeaf = index + 1 === steps.length || steps[index + 1].depth <= step.depth;
    const x = MARGIN + ACROSS * (isLeaf ? leaves++ : leaves);
    return { parent: step.depth > 0 ? path[step.depth - 1] : null, x, y: MARGIN + DOWN * step.depth };
  });
  for (const node of [...nodes].reverse()) {
    if (node.first !== undefined) node.x = (node.first + node.last) / 2;
    if (node.parent === null) continue;
    nodes[node.parent].last ??= node.x;
    nodes[node.parent].first = node.x;
  }
  for (const node of nodes.filter((node) => node.parent !== null)) {
    node.line = addShape("line", { x1: node.x, y1: node.y, x2: nodes[node.parent].x, y2: nodes[node.parent].y });
  }
  nodes.forEach((node, index) => {
    node.dot = addShape("circle", { cx: node.x, cy: node.y, r: 4.5 });
    node.dot.addEventListener("click", () => show(index));
  });
  byId("tree").setAttribute("width", 2 * MARGIN + ACROSS * leaves);
  byId("tree").setAttribute("height", MARGIN + nodes.reduce((lowest, node) => Math.max(lowest, node.y), 0));
  return nodes;
}

const verdictClass = (step) => ({ "dead end": "dead", solution: "solution" })[step.verdict] ?? "";

function showTable(states) {
  rows.forEach(([name, ...cells], row) => {
    const state = states[row];
    const isWholeRow = isMatrix && row > 0;
    name.className = isWholeRow ? state : (state.match(/[sw]/)?.[0] ?? "");
    cells.forEach((cell, column) => {
      const isCovered = isWholeRow && state === "o" && states[0][column] === "x";
      cell.className = isCovered ? "x" : isWholeRow ? state : state[column];
    });
  });
}

function showTree() {
  const path = new Set();
  for (let index = current; index !== null; index = nodes[index].parent) path.add(index);
  nodes.forEach((node, index) => {
    const later = index > current ? "later" : "";
    node.dot.setAttribute("class", `${verdictClass(steps[index])} ${index === current ? "current" : later}`);
    node.line?.setAttribute("class", path.has(index) ? "path" : later);
  });
  const frame = byId("tree-frame");
  frame.scrollTo(nodes[current].x - frame.clientWidth / 2, nodes[current].y - frame.clientHeight / 2);
}

function show(index) {
  current = Math.max(0, Math.min(index, steps.length - 1));
  const step = steps[current];
  const [board, states] = data.frames[current].map((lines) => lines.map((line) => data.lines[line]));
  byId("board").innerHTML = board.join("\n");
  byId("board-panel").hidden = board.length === 0;
  byId("step").textContent = [step.choice, step.effect, step.verdict].filter(Boolean).join("  ·  ");
  byId("step").className = verdictClass(step);
  byId("counter").textContent = `step ${current} of ${steps.length - 1}`;
  byId("slider").value = current;
  showTable(states);
  showTree();
}

function togglePlay() {
  if (timer === null && current === steps.length - 1) show(0);
  const advance = () => (current < steps.length - 1 ? show(current + 1) : togglePlay());
  timer = timer === null ? setInterval(advance, MILLISECONDS_A_STEP) : (clearInterval(timer), null);
  byId("play").textContent = timer === null ? "Play" : "Pause";
}

function nextSolution() {
  const found = steps.findIndex((step, index) => index > current && step.verdict === "solution");
  if (found >= 0) show(found);
}

const actions = [
  ["first", "Home", () => show(0)],
  ["back", "ArrowLeft", () => show(current - 1)],
  ["next", "ArrowRight", () => show(current + 1)],
  ["play", " ", togglePlay],
  ["solution", "s", nextSolution],
  [null, "End", () => show(steps.length - 1)],
];
for (const [button, key, act] of actions) {
  byId(button)?.addEventListener("click", act);
  document.addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== key.toLowerCase() || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}

document.title = byId("title").textContent = data.title;
byId("summary").textContent = `${data.trace.method}; ${data.summary}`;
byId("table-title").textContent = data.table.title;
byId("left-out").textContent = data.table.leftOut > 0 ? `${data.table.leftOut} more rows are not shown` : "";
byId("slider").max = steps.length - 1;
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
const rows = buildTable();
const nodes = buildTree();
if (steps.length > 0) show(Number(location.hash.slice(1)) || 0);
