// Uses the page as a reader would, and writes down what it sees.
(async () => {
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const man = (square) => one(`#board [data-square="${square}"]`);
  const move = () => one("article .move[aria-current]").textContent.replace(/^3\.\.\. /, "").replace(/^1\.\.\. /, "");
  const paper = () => getComputedStyle(document.body).backgroundColor;
  const seen = { errors };

  seen["diagrams on the card"] = all("#card .diagram:not(:empty)").length;
  await new Promise((opened) => {
    window.addEventListener("hashchange", opened);
    one("#card a").click();
  });
  seen["an example opens"] = move();
  seen.arrows = all("#board .arrow").map((arrow) => arrow.getAttribute("class"));
  seen["g5 after the blunder"] = man("g5").getAttribute("href");
  press("ArrowRight");
  seen["g5 after the right arrow key"] = man("g5").getAttribute("href");
  press("Home");
  seen["men at the start"] = all("#board use").length;
  one('article:not([hidden]) .move[data-ply="2"]').click();
  seen["a click on a move"] = move();
  one("#next-note").click();
  seen["the next note"] = move();
  one('article:not([hidden]) .line[data-line="reply"]').click();
  seen["g5 in the refutation"] = man("g5").getAttribute("href");
  press("Escape");
  seen["g5 back in the game"] = man("g5").getAttribute("href");
  const clientX = one("#graph").getBoundingClientRect().right - 1;
  one("#graph").dispatchEvent(new MouseEvent("click", { clientX }));
  seen["a click on the graph"] = move();

  const [x, color] = [man("a1").getAttribute("x"), paper()];
  press("f");
  one("#theme").click();
  seen["flipping moves a1"] = man("a1").getAttribute("x") !== x;
  seen["the theme changes the paper"] = paper() !== color;
  window.dispatchEvent(new Event("beforeprint"));
  seen["diagrams for print"] = all("article .note.blunder .diagram:not(:empty)").length;

  // A headless window cannot be made as narrow as a phone, but a frame can.
  const phone = Object.assign(document.createElement("iframe"), { width: 340, height: 700 });
  document.body.append(phone);
  phone.contentDocument.body.append(...all("style, header, main").map((part) => part.cloneNode(true)));
  const { scrollWidth, clientWidth } = phone.contentDocument.documentElement;
  seen["too wide for a phone"] = scrollWidth > clientWidth;
  seen.hacked = Boolean(window.hacked);
  document.body.append(Object.assign(document.createElement("pre"), { id: "seen", textContent: JSON.stringify(seen) }));
})();
