"use strict";
// A frame is [the men as in a FEN, the move that led to it]. Text from the games never passes through this script.

const GAMES = JSON.parse(document.getElementById("positions").textContent);
const SIDE = 45;
const KINDS = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const GRAPH = { width: 360, height: 60 };
const byId = (id) => document.getElementById(id);
const view = { game: 1, ply: 0, flipped: false, line: null, step: 0 };
const game = () => GAMES[view.game - 1];
const article = () => byId(`g${view.game}`);

// Drawing

function shape(name, attributes, text = "") {
  const element = document.createElementNS(byId("board").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

function corner(square, flipped) {
  const file = square.charCodeAt(0) - 97;
  const rank = square[1] - 1;
  return { x: SIDE * (flipped ? 7 - file : file), y: SIDE * (flipped ? rank : 7 - rank) };
}

function* squaresOf(men) {
  const letters = men.replace(/\d/g, (gap) => ".".repeat(gap)).replaceAll("/", "");
  for (let index = 0; index < 64; index++) {
    const [file, row] = [index % 8, Math.floor(index / 8)];
    yield { square: "abcdefgh"[file] + (8 - row), man: letters[index], light: (file + row) % 2 === 0 };
  }
}

function arrow(move, role, flipped) {
  const [from, to] = [corner(move.slice(0, 2), flipped), corner(move.slice(2, 4), flipped)];
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - 4;
  const neck = tip - 16;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return shape("polygon", {
    class: `arrow ${role}`,
    points: `10,-3.5 ${neck},-3.5 ${neck},-10 ${tip},0 ${neck},10 ${neck},3.5 10,3.5`,
    transform: `translate(${from.x + SIDE / 2} ${from.y + SIDE / 2}) rotate(${angle})`,
  });
}

function drawBoard(svg, [men, move], flipped, arrows = {}, crux = []) {
  const parts = [];
  for (const { square, man, light } of squaresOf(men)) {
    const { x, y } = corner(square, flipped);
    const box = { x, y, width: SIDE, height: SIDE };
    parts.push(shape("rect", { ...box, class: light ? "light" : "dark" }));
    if ([move.slice(0, 2), move.slice(2, 4)].includes(square)) parts.push(shape("rect", { ...box, class: "moved" }));
    if (x === 0) parts.push(shape("text", { x: 1.5, y: y + 8.5, class: "coordinate" }, square[1]));
    if (y === 7 * SIDE) parts.push(shape("text", { x: x + 38.5, y: y + 43, class: "coordinate" }, square[0]));
    if (crux.includes(square)) parts.push(shape("circle", { cx: x + SIDE / 2, cy: y + SIDE / 2, r: 21, class: "crux" }));
    if (man !== ".") {
      const href = `#${man < "a" ? "white" : "black"}-${KINDS[man.toLowerCase()]}`;
      parts.push(shape("use", { href, x, y, "data-square": square }));
    }
  }
  for (const [role, shown] of Object.entries(arrows)) if (shown) parts.push(arrow(shown, role, flipped));
  svg.replaceChildren(...parts);
}

function drawGraph(svg, { chances, notes }, cursor) {
  const { width, height } = GRAPH;
  const x = (ply) => (width * ply) / Math.max(1, chances.length - 1);
  const y = (ply) => 3 + (height - 6) * (1 - chances[ply]);
  const outline = chances.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  const marked = Object.entries(notes).filter(([, note]) => note.kind);
  svg.replaceChildren(
    shape("rect", { width, height, class: "blacks" }),
    shape("polygon", { points: `0,${height} ${outline} ${width},${y(chances.length - 1)} ${width},${height}`, class: "whites" }),
    shape("line", { x2: width, y1: height / 2, y2: height / 2, class: "level" }),
    ...(cursor === undefined ? [] : [shape("line", { x1: x(cursor), x2: x(cursor), y2: height, class: "cursor" })]),
    ...marked.map(([ply, note]) => shape("circle", { cx: x(ply), cy: y(ply), r: 2.6, class: note.kind })),
  );
}

// A diagram shows the choice that the player had.
function drawDiagrams(within) {
  for (const svg of within.querySelectorAll(".diagram:empty")) {
    const { frames, notes, flipped } = GAMES[svg.dataset.game - 1];
    const { better, crux } = notes[svg.dataset.ply];
    drawBoard(svg, frames[svg.dataset.ply - 1], flipped, { played: frames[svg.dataset.ply][1], better: better[0]?.[1] }, crux);
  }
}

function draw() {
  const { frames, notes, scores } = game();
  const note = notes[view.ply];
  if (view.line) {
    const line = note[view.line];
    const role = view.line === "better" ? "better" : "reply";
    drawBoard(byId("board"), line[view.step], view.flipped, { [role]: line[view.step + 1]?.[1] });
  } else {
    const arrows = note?.kind ? { played: frames[view.ply][1], better: note.better[0]?.[1], reply: note.reply[0]?.[1] } : {};
    drawBoard(byId("board"), frames[view.ply], view.flipped, arrows, note?.crux);
  }
  drawGraph(byId("graph"), game(), view.ply);
  byId("score").value = view.line ? `${view.step + 1} of ${note[view.line].length}` : scores[view.ply];
  markPlace();
}

function markPlace() {
  for (const old of document.querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
  const move = article().querySelector(`.move[data-ply="${view.ply}"]`);
  const note = article().querySelector(`.note[data-ply="${view.ply}"]`);
  move?.setAttribute("aria-current", "step");
  note?.querySelector(`.line[data-line="${view.line}"]`)?.setAttribute("aria-current", "step");
  byId("current").replaceChildren(...[move, note].filter(Boolean).map((part) => part.cloneNode(true)));
  // On a phone the note is under the board, which must stay in sight.
  if (!byId("current").offsetParent) move?.scrollIntoView({ block: "nearest" });
}

// Moving about

function goTo(ply, line = null) {
  Object.assign(view, { ply: Math.max(0, Math.min(ply, game().frames.length - 1)), line, step: 0 });
  draw();
}

function step(by) {
  if (!view.line) return goTo(view.ply + by);
  view.step += by;
  return game().notes[view.ply][view.line][view.step] ? draw() : goTo(view.ply);
}

function goToNote(direction) {
  const plies = Object.keys(game().notes).map(Number).filter((ply) => (ply - view.ply) * direction > 0);
  if (plies.length) goTo(plies.at(direction > 0 ? 0 : -1));
}

function flip() {
  view.flipped = !view.flipped;
  draw();
}

function open() {
  const [, number, ply] = location.hash.match(/^#g(\d+)(?:-(\d+))?$/) ?? [];
  const known = Boolean(GAMES[number - 1]);
  const showsCard = Boolean(byId("card")) && !known;
  view.game = known ? Number(number) : 1;
  view.flipped = game().flipped;
  for (const other of document.querySelectorAll("article")) other.hidden = other !== article();
  document.querySelector("main").hidden = showsCard;
  if (byId("card")) byId("card").hidden = !showsCard;
  if (byId("chooser")) byId("chooser").value = showsCard ? "card" : article().id;
  for (const pane of [window, byId("games")]) pane.scrollTo(0, 0);
  if (showsCard) drawDiagrams(byId("card"));
  else goTo(Number(ply ?? 0));
}

function follow(target) {
  const place = target.closest(".move, .note");
  if (!place) return;
  const line = target.closest(".line")?.dataset.line;
  if (line && line === view.line && Number(place.dataset.ply) === view.ply) step(1);
  else goTo(Number(place.dataset.ply), line);
  if (byId("current").offsetParent && !byId("current").contains(place)) byId("board").scrollIntoView({ block: "nearest" });
}

function share(event) {
  const box = event.currentTarget.getBoundingClientRect();
  return (event.clientX - box.left) / box.width;
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  Escape: () => goTo(view.ply),
  n: () => goToNote(1),
  p: () => goToNote(-1),
  b: () => game().notes[view.ply]?.better.length && goTo(view.ply, "better"),
  f: flip,
};
const CLICKS = {
  first: KEYS.Home,
  back: KEYS.ArrowLeft,
  forward: KEYS.ArrowRight,
  last: KEYS.End,
  "next-note": KEYS.n,
  flip,
  theme: switchTheme,
  board: (event) => step(share(event) < 0.5 ? -1 : 1),
  graph: (event) => goTo(Math.round(share(event) * (game().frames.length - 1))),
  games: (event) => follow(event.target),
  current: (event) => follow(event.target),
};

for (const [id, act] of Object.entries(CLICKS)) byId(id).addEventListener("click", act);
byId("chooser")?.addEventListener("change", ({ target }) => {
  location.hash = target.value;
  target.blur();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches?.(".line")) return follow(event.target);
  const act = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!act || event.altKey || event.ctrlKey || event.metaKey || event.target === byId("chooser")) return;
  if (document.querySelector("main").hidden) return;
  event.preventDefault();
  act();
});
window.addEventListener("hashchange", open);
window.addEventListener("beforeprint", () => {
  drawDiagrams(document);
  document.querySelectorAll(".printed-graph").forEach((svg, index) => drawGraph(svg, GAMES[index]));
});
open();
