// What is in view, and how large.

/** A projector, a laptop, an old projector, and a phone on its side. */
export const SCREENS = [[1280, 720], [1366, 650], [800, 600], [800, 360]].map(([width, height]) => ({ width, height }));

/** Runs in the page: describes each of `elements` that the window, or a box round it, cuts off. */
export function findCutOff(elements) {
  const parentOf = (element) => element.parentElement ?? element.getRootNode().host;
  const isCut = (element) => {
    const box = element.getBoundingClientRect();
    const frames = [{ left: 0, top: 0, right: innerWidth, bottom: innerHeight }];
    for (let above = parentOf(element); above && above !== document.body; above = parentOf(above)) {
      if (getComputedStyle(above).overflow !== "visible") frames.push(above.getBoundingClientRect());
    }
    const within = (frame) => ["left", "top"].every((side) => box[side] > frame[side] - 1) && ["right", "bottom"].every((side) => box[side] < frame[side] + 1);
    return box.width === 0 || box.height === 0 || !frames.every(within);
  };
  if (elements.length === 0) return ["there is no such element"];
  return elements.filter(isCut).map((element) => `${elements.indexOf(element)}: ${element.localName}.${element.getAttribute("class")} ${element.textContent.slice(0, 40)}`);
}

/** Those of a locator's elements that are hidden or not wholly in view. */
export const outOfView = (locator) => locator.evaluateAll(findCutOff);

/** Runs in the page: the size in pixels of the smallest text on show, and that text. */
export function findSmallestText() {
  let smallest = [Infinity, ""];
  const search = (node) => {
    for (const child of [...node.childNodes, ...(node.shadowRoot?.children ?? [])]) {
      if (child instanceof Element) search(child);
      if (!(child instanceof Text) || !child.data.trim() || !node.checkVisibility()) continue;
      const size = parseFloat(getComputedStyle(node).fontSize) * (node.getScreenCTM?.().a ?? 1);
      if (size < smallest[0]) smallest = [size, child.data];
    }
  };
  search(document.body);
  return smallest;
}

/** Waits for a change of size to have been laid out and painted. */
export const settled = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))));

/** Runs in the page: the ordinary words that a narrow box breaks over two lines. */
export function findBrokenWords() {
  const broken = new Set();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const text = walker.currentNode;
    if (text.parentElement.closest("code, pre")) continue;
    for (const word of text.data.matchAll(/(?<!\S)[\p{sc=Latn}]{2,14}(?!\S)/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (new Set([...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => top)).size > 1) broken.add(word[0]);
    }
  }
  return [...broken];
}

/** Runs in the page: the letters of each of `elements` that no box within it, or its own, cuts off or hides under an ellipsis. */
export function findLegibleText(elements) {
  const range = document.createRange();
  const isLegible = (text, at, top) => {
    range.setStart(text, at);
    range.setEnd(text, at + 1);
    const { right } = range.getBoundingClientRect();
    for (let box = text.parentElement; box !== top.parentElement; box = box.parentElement) {
      const { overflow, textOverflow, fontSize } = getComputedStyle(box);
      const ellipsis = textOverflow === "ellipsis" && box.scrollWidth > box.clientWidth ? parseFloat(fontSize) : 0;
      if (overflow !== "visible" && right > box.getBoundingClientRect().right - ellipsis + 1) return false;
    }
    return true;
  };
  return elements.map((element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let legible = "";
    while (walker.nextNode()) {
      const text = walker.currentNode;
      legible += text.data.replace(/./gs, (letter, at) => (letter !== " " && isLegible(text, at, element) ? letter : ""));
    }
    return legible;
  });
}
